"""Sources in: a file a format, then the choice of columns."""
