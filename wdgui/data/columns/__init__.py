"""What a column's values stand for: labels, classes, times, and codes for no reading."""
