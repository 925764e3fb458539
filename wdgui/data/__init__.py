"""From a file to the rows that a network trains on: readers, features, splits and generators."""
