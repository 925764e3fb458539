"""Putting a run to work on new rows."""
