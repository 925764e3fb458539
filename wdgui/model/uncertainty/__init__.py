"""The 95% intervals, and the domain outside which a prediction is an extrapolation."""
