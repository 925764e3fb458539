"""The grid search that Auto is raced against, apart so that a script of it imports nothing else."""

import numpy as np
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPRegressor


def grid_search(inputs: int):
    network = MLPRegressor(activation="tanh", solver="lbfgs", max_iter=1000, tol=1e-7, random_state=0)
    grid = {"hidden_layer_sizes": [(4,), (16,)], "alpha": np.logspace(-4, 2, 7)}
    return GridSearchCV(network, grid, cv=5, n_jobs=-1, scoring="neg_mean_squared_error")
