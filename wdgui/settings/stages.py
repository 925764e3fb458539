"""The plan of a λ decay: its stages, as text and as numbers, and what is taken where the user gives none."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from wdgui.errors import UserError


class Stage(NamedTuple):
    """From epoch `first` until the next stage, a check comes `every` so many epochs and may multiply λ by `ratio`."""

    first: int
    every: int
    ratio: float


SLIDES = "slides"  # Vega, Carrillo Calvet and Jiménez Andrade, "Regularization methods vs large training sets"
SLIDES_STAGES = (
    Stage(2_000, 1_000, 0.984034),
    Stage(20_000, 10_000, 0.984034),
    Stage(200_000, 100_000, 0.984034),
    Stage(2_500_000, 100_000, 0.998392),
)
# Their λ is a shrinkage in each update, which is 2η times ours.
SLIDES_RATE = 0.3
SLIDES_START, SLIDES_FLOOR = (round(theirs / (2 * SLIDES_RATE), 16) for theirs in (2.5e-9, 1e-9))

SCALED_STAGES = ((0.02, 0.005, 0.7), (0.2, 0.01, 0.7))  # with epochs as shares of the horizon
FLOOR_SHARE = 1e-3  # of the starting λ
FIRST_CHECK, CHECKS = 0.1, 100  # of the default schedule: a share of the horizon, and their count in all of it
LEARNING_EPOCHS = 100  # before the first check, where the horizon has room for them
FIRST_MULTIPLE, LAST_MULTIPLE, LATENESS = 2.0, 0.02, 8  # the multiple passes 1 at four fifths of the horizon
NEAR_FLOOR = 1.001  # published ratios are rounded: 569 steps of 0.998392 end 0.06% short
MOST_STAGES, LAST_EPOCH = 20, 10**9


@dataclass(frozen=True)
class StagePlan:
    stages: tuple[Stage, ...]
    start: float
    floor: float

    @classmethod
    def of(cls, stages: str, start: float, floor: float | None, horizon: int) -> "StagePlan":
        """Fill in what the settings leave open. `horizon` is the epoch budget."""
        if floor is None:
            floor = min(SLIDES_FLOOR, start) if stages == SLIDES else start * FLOOR_SHARE
        return cls(read_stages(stages) or scaled_stages(horizon), max(start, floor), floor)

    def fastest(self, epochs: np.ndarray) -> np.ndarray:
        """Return λ after each of these epochs, if every check lowers it."""
        lambda_ = np.full(len(epochs), self.start)
        ends = [stage.first - 1 for stage in self.stages[1:]] + [LAST_EPOCH]
        for (first, every, ratio), end in zip(self.stages, ends, strict=True):
            lambda_ *= ratio ** np.maximum((np.minimum(epochs, end) - first) // every + 1, 0)
        return floored(np, lambda_, self.floor)


class NoisePlan(NamedTuple):
    """The default schedule, in which λ is a multiple of an estimate from the noise, renewed at each check.

    Until a network overtrains there is next to no decay: what it has not yet learned would be taken for noise.
    The estimate is right only to a factor, so at the end λ falls far below it, and the validation error chooses.
    """

    first: Any  # the earliest epoch at which decay may begin
    every: Any
    horizon: Any
    floor: Any

    @classmethod
    def of(cls, horizon: int, floor: float | None) -> "NoisePlan":
        first = max(math.ceil(FIRST_CHECK * horizon), min(LEARNING_EPOCHS, horizon // 2), 2)
        return cls(first, math.ceil(horizon / CHECKS), horizon, floor or 0.0)

    def multiple(self, xp: Any, epoch: Any) -> Any:
        """Return λ over its estimate. `xp` is NumPy or TensorFlow."""
        done = xp.minimum(epoch / self.horizon, 1)
        return FIRST_MULTIPLE * xp.exp(math.log(LAST_MULTIPLE / FIRST_MULTIPLE) * done**LATENESS)


def floored(xp: Any, lambda_: Any, floor: Any) -> Any:
    """Keep λ from passing the floor. `xp` is NumPy or TensorFlow."""
    return xp.where(lambda_ < floor * NEAR_FLOOR, floor, lambda_)


def given_start(stages: str, lambda_: float | None) -> float | None:
    """Return the starting λ, or None where it has to be estimated."""
    return SLIDES_START if lambda_ is None and stages == SLIDES else lambda_


def check_ends(start: float | None, floor: float | None) -> None:
    if start == 0:
        raise UserError("A schedule cannot lower a λ of 0; give a larger one, or leave it out.", "lambda_")
    if start is not None and floor is not None and floor > start:
        raise UserError(f"The floor, {floor:g}, lies above the starting λ, {start:g}; lower it.", "floor")


def scaled_stages(horizon: int) -> tuple[Stage, ...]:
    """Return the default stages for an epoch budget. Of those that would begin together, the last stays."""
    stages = [Stage(math.ceil(at * horizon), math.ceil(gap * horizon), ratio) for at, gap, ratio in SCALED_STAGES]
    return tuple({stage.first: stage for stage in stages}.values())


def late_stages(stages: str, ceiling: int) -> str:
    """Say which of the given stages cannot act before the epoch ceiling; or return ""."""
    given = read_stages(stages)
    number = next((number for number, stage in enumerate(given, 1) if stage.first >= ceiling), 0)
    if not number:
        return ""
    late = f"Stage {number} begins at epoch {given[number - 1].first:,}, but training ends at epoch {ceiling:,}"
    lost = "λ will never be lowered" if number == 1 else "it will not run"
    lost = "it and the later ones will not run" if 1 < number < len(given) else lost
    return f"{late}, so {lost}. To change that, raise Epoch ceiling (--epochs)."


def read_stages(value: Any) -> tuple[Stage, ...]:
    """Read "slides", text such as "100,50,0.9; 1000,200,0.95", or rows of three numbers."""
    if _names_slides(value):
        return SLIDES_STAGES
    if isinstance(value, str):
        value = [row.replace(",", " ").split() for row in value.split(";") if row.strip()]
    stages = tuple(_read_stage(row, number) for number, row in enumerate(_items(value), 1))
    if len(stages) > MOST_STAGES:
        raise UserError(f"A schedule has at most {MOST_STAGES} stages, not {len(stages)}.", "stages")
    for number in range(1, len(stages)):
        if stages[number].first <= stages[number - 1].first:
            raise UserError(f"Stage {number + 1} must begin at a later epoch than stage {number}.", "stages")
    return stages


def stages_text(value: Any) -> str:
    """Check what `read_stages` takes, and return it as the setting holds it."""
    return SLIDES if _names_slides(value) else "; ".join(",".join(map(str, stage)) for stage in read_stages(value))


def _names_slides(value: Any) -> bool:
    return isinstance(value, str) and value.strip().lower() == SLIDES


def _items(value: Any) -> list[Any]:
    return list(value) if np.iterable(value) and not isinstance(value, str) else [value]


def _read_stage(row: Any, number: int) -> Stage:
    try:
        first, every, ratio = map(float, _items(row))
    except (TypeError, ValueError, OverflowError):
        first = every = ratio = math.nan
    if not (all(1 <= epochs <= LAST_EPOCH and epochs.is_integer() for epochs in (first, every)) and 0 < ratio <= 1):
        raise UserError(
            f"Stage {number} must be a first epoch, the epochs between checks, and a ratio above 0 and up to 1, "
            f'such as 100,50,0.9, not "{",".join(map(str, _items(row)))}".',
            "stages",
        )
    return Stage(int(first), int(every), ratio)
