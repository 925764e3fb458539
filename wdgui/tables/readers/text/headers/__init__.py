"""The names of a table's columns: `rules` propose them for its `top`, with the help of `splitting` and `scoring`."""
