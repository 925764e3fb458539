"""Sweeps: a run for each combination of some settings' values, on each of some tables."""
