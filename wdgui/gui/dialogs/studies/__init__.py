"""The windows of the studies and of a sweep."""
