"""The map of sizes and noises, the slides' three cases on it, and the two ways to train them."""

import math
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from wdgui.data.bragg import CLASSES, MOST_ROWS, TARGETS
from wdgui.errors import UserError
from wdgui.settings import ALL_SETTINGS, Settings
from wdgui.settings.model import PLAIN_LEAST_SQUARES
from wdgui.settings.stages import SLIDES, SLIDES_RATE, late_stages

HIDDEN = (9, 9, 9, 9, 9)
NOISE, LOW_NOISE = 0.1, 0.03  # at the second the classes separate, as they do in the slides
STOPPING, DECAY = "early-stopping", "schedule"
METHOD_NAMES = {STOPPING: "early stopping", DECAY: "weight decay"}
SLIDES_ROWS, MORE_DATA = 45_100, 10
FEWEST_CURVES, MOST_CURVES = len(CLASSES), MOST_ROWS // (2 * MORE_DATA)
MOMENTUM = 0.15
SLIDES_LAW = {
    "activation": "sigmoid",
    "output_activation": "sigmoid",
    "scaling": "unit",
    "optimizer": "sgd",
    "batch_size": 1,
    "learning_rate": SLIDES_RATE,
}
SLIDES_WINDOW, WINDOW_SHARE = 10_000, 0.05  # epochs on each side of the minimum; about that share of its epoch


@dataclass(frozen=True)
class Published:
    """Tables 1 and 2. The errors appear to be sums, so only their ratios can be compared."""

    error: float
    spread: float
    epoch: int
    weight_norm: float


@dataclass(frozen=True)
class MapPoint:
    rows: int  # curves to train on; as many validate
    noise: float

    @property
    def label(self) -> str:
        return f"{self.rows:,} curves, noise {self.noise:g}"


@dataclass(frozen=True)
class Experiment:
    """One method at one point of the map."""

    point: MapPoint
    method: str

    @property
    def label(self) -> str:
        return f"{METHOD_NAMES[self.method]}, {self.point.label}"


@dataclass(frozen=True)
class Case:
    number: int
    name: str
    method: str
    multiple: int  # of the smaller training set
    last_epoch: int
    published: Published

    def at(self, point: MapPoint) -> Experiment:
        """Return the case's experiment, if the smaller training set is that of `point`."""
        return Experiment(replace(point, rows=point.rows * self.multiple), self.method)


# The slides name the last epoch of case 2 only; case 1 takes the same, and case 3 ends with its window.
CASES = (
    Case(1, "early stopping", STOPPING, 1, 360_000, Published(0.8723767, 0.02778259, 196_000, 93.8343)),
    Case(2, "more data", STOPPING, MORE_DATA, 360_000, Published(0.6254337, 0.02702884, 176_000, 398.264)),
    Case(3, "weight decay", DECAY, 1, 3_340_000, Published(0.7877160, 0.02483593, 3_330_000, 51.8853)),
)
SLIDES_ORDER = sorted(CASES, key=lambda case: case.published.error)


@dataclass(frozen=True)
class BraggPreset:
    rows: int = SLIDES_ROWS  # of cases 1 and 3
    most_epochs: int | None = None
    networks: int = 1  # each with its own first weights and its own half of the curves

    name: ClassVar[str]
    takes_days: ClassVar[bool] = False  # at its full size, so it begins with a forecast

    def resized(self, rows: int | None, most_epochs: int | None) -> Self:
        if rows is not None and not FEWEST_CURVES <= rows <= MOST_CURVES:
            raise UserError(f"Curves (--rows) must be from {FEWEST_CURVES} to {MOST_CURVES:,}, not {rows:,}.")
        ceiling = self.most_epochs if most_epochs is None else ALL_SETTINGS["epochs"].parse(most_epochs)
        return replace(self, rows=rows or self.rows, most_epochs=ceiling)

    @property
    def size_in_words(self) -> str:
        return f"{self.rows} curves" + (f", {self.most_epochs} epochs" if self.most_epochs else "")

    @property
    def home(self) -> MapPoint:
        """Return the point of cases 1 and 3."""
        return MapPoint(self.rows, NOISE)

    @property
    def experiments(self) -> list[Experiment]:
        raise NotImplementedError

    @property
    def points(self) -> list[MapPoint]:
        return sorted({each.point for each in self.experiments}, key=lambda point: (-point.noise, point.rows))

    @property
    def clearest(self) -> MapPoint:
        """Return where the figures begin: with few curves and separate classes, the cases differ to the eye."""
        return min(self.points, key=lambda point: (point.rows, point.noise))

    def check_point(self, point: MapPoint) -> None:
        if point not in self.points:
            sizes = ", ".join(dict.fromkeys(str(each.rows) for each in self.points))
            noises = " and ".join(dict.fromkeys(f"{each.noise:g}" for each in self.points))
            raise UserError(f"The map has no point at {point.label}. Its sizes are {sizes}, at noise {noises}.")

    def case_of(self, experiment: Experiment) -> Case | None:
        return next((case for case in CASES if case.at(self.home) == experiment), None)

    def epochs_of(self, experiment: Experiment) -> int:
        epochs = self._full_epochs(experiment)
        return min(epochs, self.most_epochs or epochs)

    def work(self, experiment: Experiment) -> int:
        """Count the curves that a network meets in training."""
        return experiment.point.rows * self.epochs_of(experiment)

    def settings(self, experiment: Experiment) -> Settings:
        """It trains to its last epoch, past the minimum, and validates on as many curves as it trains on."""
        return Settings.of(
            **PLAIN_LEAST_SQUARES,
            split="random",  # each curve is a draw of its own, though many share a class
            target=TARGETS,
            test_share=0,
            validation_share=0.5,
            hidden=HIDDEN,
            networks=self.networks,
            method=experiment.method,
            epochs=self.epochs_of(experiment),
            tolerance=0,
            patience=10**9 if experiment.method == STOPPING else None,
            **self._law(experiment.method),
        )

    def window(self, best_epoch: int) -> float:
        """Return the epochs on each side of the minimum over which Table 1 averages."""
        return WINDOW_SHARE * best_epoch

    def describe(self) -> str:
        raise NotImplementedError

    def _full_epochs(self, experiment: Experiment) -> int:
        raise NotImplementedError

    def _law(self, method: str) -> dict[str, Any]:
        raise NotImplementedError


@dataclass(frozen=True)
class QuickPreset(BraggPreset):
    """The whole map, by Adam. Each size meets as many curves, unless that takes over `LONGEST` epochs."""

    networks: int = 4

    name = "quick"
    CURVES_MET, LONGEST = 400 * SLIDES_ROWS, 5000

    @property
    def experiments(self) -> list[Experiment]:
        sizes = [self.rows // MORE_DATA**2, self.rows // MORE_DATA, self.rows, self.rows * MORE_DATA]
        points = [MapPoint(rows, noise) for rows in sizes if rows >= FEWEST_CURVES for noise in (LOW_NOISE, NOISE)]
        # Case 2 comes last, since each later save would copy its curves.
        return [Experiment(point, method) for point in points for method in (DECAY, STOPPING)]

    def describe(self) -> str:
        epochs = {each.point.rows: self.epochs_of(each) for each in self.experiments}
        lengths = ", ".join(f"{count:,} of {rows:,}" for rows, count in epochs.items())
        return (
            f"The slides' network, but with tanh units, Adam, the default schedule and {self.networks} seeds. "
            f"Epochs: {lengths} curves."
        )

    def _full_epochs(self, experiment: Experiment) -> int:
        return min(self.LONGEST, math.ceil(self.CURVES_MET / experiment.point.rows))

    def _law(self, method: str) -> dict[str, Any]:
        return {"optimizer": "adam"}


@dataclass(frozen=True)
class PublishedPreset(BraggPreset):
    """The three cases, by the slides' own learning law."""

    name, takes_days = "published", True

    @property
    def experiments(self) -> list[Experiment]:
        return [case.at(self.home) for case in CASES]

    def window(self, best_epoch: int) -> float:
        return SLIDES_WINDOW if self == PublishedPreset() else super().window(best_epoch)

    def describe(self) -> str:
        epochs = [self.epochs_of(each) for each in self.experiments]
        protocol = (
            f"The slides' protocol on {self.rows:,} and {self.rows * MORE_DATA:,} curves: sigmoid units, an update "
            f"after each curve, η = {SLIDES_RATE}, their schedule, and {{:,}}, {{:,}} and {{:,}} epochs."
        )
        days = "It takes days, and goes on from its session after a stop." if self == PublishedPreset() else ""
        return " ".join(filter(None, (protocol.format(*epochs), days, late_stages(SLIDES, epochs[-1]))))

    def _full_epochs(self, experiment: Experiment) -> int:
        return CASES[self.experiments.index(experiment)].last_epoch

    def _law(self, method: str) -> dict[str, Any]:
        return SLIDES_LAW | ({"momentum": MOMENTUM} if method == STOPPING else {"stages": SLIDES})


PRESETS = {preset.name: preset for preset in (QuickPreset(), PublishedPreset())}
