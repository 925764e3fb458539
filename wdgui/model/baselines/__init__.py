"""Linear and logistic regression: the baselines beside every error, and the weights of a linear member."""
