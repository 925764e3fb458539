"""The Predict dialog."""
