"""More data or more regularization? Error against the number of training rows, for any dataset."""
