"""Auto on simulated measurements with awkward traits: its RMSE against the truth, over that of the best rival.

The rivals are scikit-learn's Gaussian process, forest and boosting, and Auto with help by hand. Each gets that help:
the wild readings removed, or the logarithm taken.
"""

import argparse
import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from accuracy import predict
from problems import TABLES

import wdgui
from wdgui.settings.model import PLAIN_LEAST_SQUARES

ROWS, FRESH_ROWS, SEEDS = 400, 4000, 3
PEERS = ("process", "forest", "boosting")


def surface(x: np.ndarray) -> np.ndarray:
    return np.tanh(3 * x[:, 0] * x[:, 1]) + np.exp(-4 * x[:, 2] ** 2) + 0.5 * x[:, 0]


def peaks(x: np.ndarray) -> np.ndarray:
    lines = ((3, -0.5, 0.015), (2, 0.2, 0.01), (1, 0.6, 0.02))
    return 0.2 * x[:, 0] + sum(height / (1 + ((x[:, 0] - centre) / width) ** 2) for height, centre, width in lines)


@dataclass(frozen=True)
class Trait:
    inputs: int
    truth: Callable[[np.ndarray], np.ndarray]
    wild: float = 0.0  # the share of readings that are far off
    proportional: bool = False
    stated: bool = False  # the uncertainties vary thirtyfold from row to row, and are known


TRAITS = {
    "wild readings": Trait(3, surface, wild=0.03),
    "proportional noise": Trait(3, lambda x: 10 ** surface(x), proportional=True),
    "known uncertainties": Trait(3, surface, stated=True),
    "oscillation": Trait(1, lambda x: np.exp(-1 - x[:, 0]) * np.cos(12 * np.pi * x[:, 0])),
    "narrow peaks": Trait(1, peaks),
    "steps": Trait(2, lambda x: 1.0 * (x[:, 0] > 0.2) + 0.5 * (x[:, 0] > -0.5) + 0.3 * x[:, 1]),
}


def measure(trait: Trait, rng: np.random.Generator) -> dict[str, float]:
    x, fresh = (rng.uniform(-1, 1, (rows, trait.inputs)) for rows in (ROWS, FRESH_ROWS))
    truth, noise = trait.truth(x), 0.01 * 30 ** rng.random(ROWS) if trait.stated else np.full(ROWS, 0.03)
    y = truth + noise * rng.normal(size=ROWS) * (truth if trait.proportional else 1)
    sound = rng.random(ROWS) >= trait.wild
    y += ~sound * rng.choice([-1, 1], ROWS) * rng.uniform(1, 4, ROWS)
    columns = {f"x{index}": column for index, column in enumerate(x.T)} | {"y": y}
    given = {"uncertainty": "u"} if trait.stated else {}
    predicted = {
        "auto": wdgui.fit(columns | ({"u": noise} if given else {}), "y", test_share=0, **given).predict(fresh)
    }

    sound &= noise < 0.1  # by hand, the least certain rows are dropped
    forth, back = (np.log, np.exp) if trait.proportional else (np.positive, np.positive)
    if trait.wild or trait.proportional or trait.stated:
        helped = {name: values[sound] for name, values in (columns | {"y": forth(y)}).items()}
        predicted["by hand"] = back(wdgui.fit(helped, "y", test_share=0, **PLAIN_LEAST_SQUARES).predict(fresh))
    predicted |= {peer: back(predict(peer, x[sound], forth(y[sound]), fresh)) for peer in PEERS}
    return {name: np.sqrt(np.mean((values - trait.truth(fresh)) ** 2)) for name, values in predicted.items()}


def gauge() -> None:
    folder = TABLES.parent / "cases" / "defaults"
    if folder.is_dir():
        run, new = wdgui.fit(folder / "gauge.csv", "p_ref"), pd.read_csv(folder / "gauge_new.csv")
        true = new["p_ref (mbar)"]
        errors = (100 * abs(run.predict(new) / true - 1)).groupby(np.floor(np.log10(true))).median()
        print("A pressure gauge, median error in per cent by decade:", errors.round(2).to_dict())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--traits", nargs="+", default=list(TRAITS), choices=TRAITS)
    parser.add_argument("--seeds", type=int, default=SEEDS)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")  # the peers' convergence warnings
    means = {}
    for name in arguments.traits:
        errors = pd.DataFrame(measure(TRAITS[name], np.random.default_rng(seed)) for seed in range(arguments.seeds))
        means[name] = np.exp(np.log(errors).mean())
    table = pd.DataFrame(means).T
    table["auto / best"] = table["auto"] / table.drop(columns="auto").min(axis=1)
    print(f"RMSE against the truth, geometric means of {arguments.seeds} seeds\n{table.round(4).to_string()}")
    gauge()


if __name__ == "__main__":
    main()
