"""Vega, Carrillo Calvet and Jiménez Andrade, "Regularization methods vs large training sets", repeated."""
