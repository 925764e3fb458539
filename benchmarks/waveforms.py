"""Default test RMSE on real pulses and spectra, over that of cross-validated partial least squares."""

import time

import numpy as np
from problems import TABLES
from sklearn.cross_decomposition import PLSRegression
from sklearn.model_selection import GridSearchCV, KFold

import wdgui
from wdgui.text.choice import choice_of

FILES = {
    "pulses/germanium_th228.npz": "energy_kev",
    "pulses/germanium_th228.csv": "energy_kev",
    "tables/tecator.csv": "fat",
}
OTHER_SPLITS = 4


def ratio(table, target: str) -> float:
    started = time.perf_counter()
    run = wdgui.fit(table, target)
    seconds = time.perf_counter() - started
    x, y, test = run.dataset.inputs, run.dataset.targets[:, 0], run.dataset.test
    folds, grid = KFold(5, shuffle=True, random_state=0), {"n_components": range(1, 26)}
    peer = GridSearchCV(PLSRegression(scale=False), grid, cv=folds, scoring="neg_mean_squared_error")
    theirs = np.sqrt(np.mean((peer.fit(x[~test], y[~test]).predict(x[test]) - y[test]) ** 2))
    ours = run.evaluation.scores[0].rmse
    print(f"  {ours:.3g} against {theirs:.3g}, in {seconds:.0f} s. {choice_of(run).split('. ')[0]}", flush=True)
    return ours / theirs


def main() -> None:
    for name, target in FILES.items():
        print(name)
        table = wdgui.read(TABLES.parent / name)
        orders = (np.random.default_rng(seed).permutation(len(table)) for seed in range(OTHER_SPLITS))
        shuffled = [{column.name: column.values[order] for column in table.columns} for order in orders]
        own, *others = (ratio(each, target) for each in (table, *shuffled))
        mean = np.exp(np.log(others).mean())
        print(f"  default split {own:.2f}; others {np.round(others, 2)}, geometric mean {mean:.2f}")


if __name__ == "__main__":
    main()
