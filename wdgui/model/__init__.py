"""A fitted model: its transforms, its members and its likelihood. NumPy only."""
