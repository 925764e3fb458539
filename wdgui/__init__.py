"""Fit a small neural network to a table, with its weight decay chosen for you."""

__version__ = "0.1.0"
