"""What each experiment comes to. Errors are mean squared, over each target's variance, averaged over the targets."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from wdgui.analysis.overlap import Classes
from wdgui.data.bragg import CLASSES, SAMPLES, bragg
from wdgui.run.history import Curve, History, Minima
from wdgui.run.record import Run
from wdgui.studies.bragg.cases import (
    CASES,
    SLIDES_ROWS,
    BraggPreset,
    Case,
    Experiment,
    MapPoint,
    PublishedPreset,
    QuickPreset,
)
from wdgui.text.choice import choice_of

FEWEST_ENTRIES = 5
BLOCK = 20_000  # curves predicted at a time
FRESH_SEED = 1_000_003  # beyond those of the training curves


@dataclass(frozen=True)
class Minimum:
    """The lowest point of a validation curve, and the mean and standard deviation of its entries around there."""

    epoch: int
    weight_norm: float
    mean: float
    spread: float
    first: int
    last: int
    entries: int

    @classmethod
    def of(cls, curve: Curve, preset: BraggPreset) -> "Minimum":
        """A curve is thinned, so the window widens until it holds a few entries."""
        best = int(np.argmin(curve.validation))
        distance = np.abs(curve.epochs - curve.epochs[best])
        reach = max(preset.window(int(curve.epochs[best])), np.sort(distance)[:FEWEST_ENTRIES].max())
        epochs, errors = curve.epochs[distance <= reach], curve.validation[distance <= reach]
        average = (float(errors.mean()), float(errors.std(ddof=1)), int(epochs[0]), int(epochs[-1]), len(epochs))
        return cls(int(curve.epochs[best]), float(curve.weight_norm[best]), *average)


@dataclass(frozen=True, eq=False)
class ExperimentResult:
    """It keeps no curves, so that its data are freed before the next, and a session holds it in little room."""

    experiment: Experiment
    history: History
    minimum: Minimum  # of the mean curve over the networks
    lowest: np.ndarray  # each network's error at its own minimum
    bayes_error: float  # on the curves that validate
    classes: Classes  # the first network's outputs on curves that it has not learned from
    lambda_: float  # at the kept weights
    choice: str
    seconds: float

    @classmethod
    def of(cls, experiment: Experiment, preset: BraggPreset, run: Run, bayes_error: float) -> "ExperimentResult":
        held_out, targets = run.training.held_out, run.dataset.targets
        predicted = [
            _predict(run, network, run.dataset.inputs, np.flatnonzero(rows)) for network, rows in enumerate(held_out)
        ]
        squares = [(each - targets[rows]) ** 2 for each, rows in zip(predicted, held_out, strict=True)]
        lowest = np.array([np.mean(each / CLASSES.var(axis=0)) for each in squares])
        # A curve is in the units that the targets were scaled to. This factor is exact at the kept weights.
        factor, curve = lowest.mean() / run.training.validation_error, run.history.curves[-1]
        curve = replace(curve, training=factor * curve.training, validation=factor * curve.validation)
        minimum = Minimum.of(curve, preset)
        mark = Minima(np.array([minimum.epoch]), np.array([minimum.weight_norm]))
        return cls(
            experiment,
            replace(run.history, curves=(curve,), minima=mark, error_unit="SD"),
            minimum,
            lowest,
            bayes_error,
            _compact(_classes(run, experiment.point, predicted[0])),
            run.training.lambda_,
            choice_of(run),
            run.seconds,
        )

    @property
    def at_the_end(self) -> bool:
        """Tell whether the window reaches the last epoch, so that no rise of the error was seen."""
        return self.minimum.last == self.history.curves[-1].epochs[-1]

    @property
    def overtraining(self) -> float:
        """Return the last validation error of the mean curve over its lowest."""
        errors = self.history.curves[-1].validation
        return float(errors[-1] / errors.min())


@dataclass(frozen=True, eq=False)
class BraggStudy:
    preset: QuickPreset | PublishedPreset
    results: tuple[ExperimentResult, ...] = ()

    @property
    def name(self) -> str:
        return f"bragg ({self.preset.name}, {self.preset.size_in_words})"

    @property
    def complete(self) -> bool:
        return len(self.results) == len(self.preset.experiments)

    def result(self, experiment: Experiment) -> ExperimentResult | None:
        return next((each for each in self.results if each.experiment == experiment), None)

    def cases(self, point: MapPoint | None = None) -> dict[Case, ExperimentResult]:
        """Return the finished ones of the three cases, at any point of the map or at the slides'."""
        found = {case: self.result(case.at(point or self.preset.home)) for case in CASES}
        return {case: result for case, result in found.items() if result}


def _classes(run: Run, point: MapPoint, on_validation: np.ndarray) -> Classes:
    """A small point has too few validation curves to show a class, so it gets fresh ones, 100 a class."""
    if point.rows >= SLIDES_ROWS:
        return Classes.of(run.dataset.targets[run.training.held_out[0]], on_validation)
    curves, truth = fresh_curves(point.noise)
    return Classes.of(truth, _predict(run, 0, curves, np.arange(len(curves))))


@cache
def fresh_curves(noise: float) -> list[np.ndarray]:
    """Return curves that take no part in any training, and their targets."""
    table = bragg(SLIDES_ROWS, noise, FRESH_SEED)
    return np.hsplit(np.column_stack([column.values for column in table.columns]), [len(SAMPLES)])


def _compact(classes: Classes) -> Classes:
    kinds = {"rows": np.int32, "predicted": np.float32, "labels": np.int16, "turns": np.int16}
    return replace(classes, **{name: getattr(classes, name).astype(kind) for name, kind in kinds.items()})


def _predict(run: Run, network: int, inputs: np.ndarray, rows: np.ndarray) -> np.ndarray:
    committee = run.model.committee
    model = replace(run.model, members=(replace(committee, weights=committee.weights[[network]]),))
    blocks = np.split(rows, range(BLOCK, len(rows), BLOCK))
    return np.vstack([model.predict_values(inputs[block]) for block in blocks])
