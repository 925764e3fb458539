"""From a table to the rows that are learned from: each column's role, the usable rows, and the split."""
