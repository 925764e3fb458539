"""A table of named columns, and the files that it is read from and written to."""
