"""A fitted committee of networks, and how well it predicts. NumPy only."""
