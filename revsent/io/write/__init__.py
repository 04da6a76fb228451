"""Results out, as rows or as files.

For `predict`, a Layout pairs a table with the Answers to add to it, and `output` picks the writer
of its batches: delimited, json_lines or sheet_rows.
"""
