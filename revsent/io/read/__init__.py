"""From a user's source to reviews. `sources` opens it, and each step hands on to the next:

bytes     streams, compression, encoding
a Table   plain; delimited (quoting, headers, row_checks); records (json_values, json_lists);
          excel; parquet
columns   columns, by their names (names) and their first rows (samples)
Reviews   labelled, for the commands that need every row and its class
"""
