"""The default schedule over the Bragg study's map, against early stopping and the best fixed λ in hindsight.

All methods train the same networks on the same halves. Each network is then tested on curves that none has seen.
The fixed λ are five half decades, from a thirtieth to three times (noise / 0.1)² / curves.
With --tables, the same is asked of ordinary small tables, with the default committee and optimizer.
"""

import argparse
import json
import math
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from problems import PROBLEMS, split

import wdgui
from wdgui.data.bragg import CLASSES
from wdgui.run.record import Run
from wdgui.settings.model import PLAIN_LEAST_SQUARES
from wdgui.studies.bragg.cases import DECAY, LOW_NOISE, NOISE, STOPPING, Experiment, MapPoint, QuickPreset
from wdgui.studies.bragg.job import CurveSource
from wdgui.studies.bragg.results import fresh_curves
from wdgui.studies.confidence import ratio
from wdgui.training.job import finish, train

OFFSETS = (-1.5, -1.0, -0.5, 0.0, 0.5)  # of log λ
NETWORKS = {NOISE: 4, LOW_NOISE: 16}  # at low noise they differ by a tenth, so four cannot show 5%
TABLE_ROWS, TABLE_GRID = 300, (-7, -6, -5, -4, -3.5, -3, -2.5, -2, -1.5)
TABLES = ("concrete", "airfoil", "yacht", "power_plant", "nist_hahn1", "friedman", "ripple", "arm", "ringing")


def tested(run: Run, noise: float) -> dict:
    (curves, truth), committee = fresh_curves(noise), run.model.committee
    singles = (replace(run.model, members=(replace(committee, weights=each[None]),)) for each in committee.weights)
    errors = [np.mean((model.predict_values(curves) - truth) ** 2 / CLASSES.var(axis=0)) for model in singles]
    return {"errors": errors, "lambda": run.training.lambda_}


class Trials:
    """Trains each method once at a point. What is in the file `kept` is not repeated."""

    def __init__(self, preset: QuickPreset, kept: Path | None) -> None:
        self.curves, self.kept = CurveSource(preset), kept
        self.found = json.loads(kept.read_text()) if kept and kept.exists() else {}

    def result(self, point: MapPoint, method: str, log_lambda: float | None = None) -> dict:
        key = f"{point.label}: {method} {log_lambda}"
        if key not in self.found:
            experiment = Experiment(point, method)
            settings = replace(self.curves.preset, networks=NETWORKS[point.noise]).settings(experiment)
            if log_lambda is not None:
                settings = replace(settings, regularization=replace(settings.regularization, lambda_=10**log_lambda))
            self.keep(key, tested(finish(train(self.curves.dataset(experiment), settings)), point.noise))
        return self.found[key]

    def keep(self, key: str, result: dict) -> None:
        self.found[key] = result
        if self.kept:
            self.kept.write_text(json.dumps(self.found))

    def errors(self, point: MapPoint, method: str, log_lambda: float | None = None) -> np.ndarray:
        return np.array(self.result(point, method, log_lambda)["errors"])

    def best_fixed(self, point: MapPoint) -> float:
        usual = round(2 * math.log10((point.noise / 0.1) ** 2 / point.rows)) / 2
        return min((usual + offset for offset in OFFSETS), key=lambda each: self.errors(point, "fixed", each).mean())


def table_error(problem: str, number: int, **settings) -> float:
    x, y, test_x, test_y = split(PROBLEMS[problem], number)
    columns = {f"x{index}": column for index, column in enumerate(x[:TABLE_ROWS].T)} | {"y": y[:TABLE_ROWS]}
    run = wdgui.fit(columns, "y", test_share=0, split="random", **PLAIN_LEAST_SQUARES, **settings)
    return np.mean((run.model.predict_values(test_x)[:, 0] - test_y) ** 2)


def on_tables(splits: int) -> None:
    """Print test errors over that of the best fixed λ, as geometric means over the splits."""

    def error(problem: str, **settings) -> float:
        return np.exp(np.mean([np.log(table_error(problem, number, **settings)) for number in range(splits)]))

    print("| Table | Default schedule | Schedule on a stall | Early stopping |\n| --- | --- | --- | --- |")
    methods, ratios = ({"method": DECAY}, {"method": DECAY, "trigger": "stall"}, {"method": STOPPING}), []
    for problem in TABLES:
        best = min(error(problem, method="fixed", lambda_=10.0**each) for each in TABLE_GRID)
        ratios.append([error(problem, **settings) / best for settings in methods])
        print(f"| {problem} | {' | '.join(f'{each:.2f}' for each in ratios[-1])} |", flush=True)
    print(f"| Geometric mean | {' | '.join(f'{each:.2f}' for each in np.exp(np.log(ratios).mean(axis=0)))} |")


def on_the_map(trials: Trials, points: list[MapPoint]) -> None:
    print("| Noise | Curves | Schedule's test error | Best fixed log λ | Over the best fixed λ | Over early stopping |")
    print("| --- " * 6 + "|")
    for point in sorted(points, key=lambda each: each.rows):
        own, best = trials.errors(point, DECAY), trials.best_fixed(point)
        rivals = trials.errors(point, "fixed", best), trials.errors(point, STOPPING)
        ratios = " | ".join(ratio(own, rival).written(3) for rival in rivals)
        print(f"| {point.noise:g} | {point.rows:,} | {own.mean():.3g} | {best:g} | {ratios} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="*", help="Only these sizes of the map.")
    parser.add_argument("--keep", type=Path, metavar="FILE.json", help="Keep each result here, and go on from it.")
    parser.add_argument("--tables", type=int, metavar="SPLITS", help="Try small tables instead, on so many splits.")
    arguments, preset = parser.parse_args(), QuickPreset()
    if arguments.tables:
        on_tables(arguments.tables)
    else:
        points = [point for point in preset.points if point.rows in (arguments.rows or [point.rows])]
        on_the_map(Trials(preset, arguments.keep), points)
    print(f"{time.process_time():.0f} processor seconds")


if __name__ == "__main__":
    main()
