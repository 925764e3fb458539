"""What `dataset.prepare` decides: which columns and rows are used, and which rows are tested on."""
