"""Tables that are generated from a formula, for the examples and the studies."""
