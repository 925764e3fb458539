"""What `dataset.prepare` decides: each column's role, and which rows can be used."""
