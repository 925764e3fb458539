"""Putting a run to work: Predict, Export and Report."""
