"""Everything that opens users' files: sources in, tables out, and the model file."""
