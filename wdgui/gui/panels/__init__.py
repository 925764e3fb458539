"""The Dataset, Model and Regularization panels, generated from the declarations in `settings`."""
