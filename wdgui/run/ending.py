"""How a method ended, as data: why its networks stopped, and how it came by λ. `text/choice.py` puts it in words."""

from dataclasses import dataclass
from enum import StrEnum, auto

from wdgui.settings import WaveformSettings


class StopReason(StrEnum):
    CONVERGED = auto()
    EARLY_STOP = auto()
    CEILING = auto()
    USER = auto()
    OUTRANKED = auto()  # by others in a search
    DIVERGED = auto()
    INTERRUPTED = auto()  # by a crash


@dataclass(frozen=True)
class Stop:
    reason: StopReason
    networks: int = 1


Stops = tuple[Stop, ...]
BY_USER, INTERRUPTED = (Stop(StopReason.USER),), (Stop(StopReason.INTERRUPTED),)


def cut_short(stops: Stops) -> bool:
    """Tell whether a Stop or a crash ended the training."""
    return any(stop.reason in (StopReason.USER, StopReason.INTERRUPTED) for stop in stops)


@dataclass(frozen=True)
class Fixed:
    """The user gave λ."""


@dataclass(frozen=True)
class EarlyStopped:
    """No decay. It is `premature` where the user stopped another method before that had applied any."""

    premature: bool = False


@dataclass(frozen=True)
class Estimated:
    """λ̂₁. There are `stops` only if some of the networks that gave it did not stop early."""

    stops: Stops = ()


@dataclass(frozen=True)
class Traced:
    """The lowest point of the history's trace."""


@dataclass(frozen=True)
class Reestimated:
    """By the evidence. `gamma` is None if training ended before that was computed."""

    gamma: float | None = None


@dataclass(frozen=True)
class Scheduled:
    first: float = 0.0
    last: float = 0.0
    lowered: bool = False
    averaged: bool = False  # over several networks


class Rivalry(StrEnum):
    """How the networks compare with the linear or logistic fit in cross-validation."""

    BOTH_POOR = auto()  # neither clearly beats a constant
    EQUAL = auto()
    NETWORKS_BETTER = auto()


@dataclass(frozen=True)
class StepTrial:
    """Auto's trial of waveform steps. It is `undecided` if the plain curves were kept for want of a clear gain."""

    tried: int
    chosen: WaveformSettings
    undecided: bool = False


@dataclass(frozen=True)
class CrossValidated:
    """Auto's choice. `line_error` is the validation error of the best simple model over that of the best networks."""

    rivalry: Rivalry = Rivalry.NETWORKS_BETTER
    line_error: float = 1.0
    line_share: float = 0.0
    line_name: str = ""  # if it is not the linear or logistic fit
    others: int = 0  # further candidates in the blend
    sample_rows: int = 0  # if not all rows were searched
    faded: int = 0  # inputs without effect
    rescaled: bool = False  # whether each input had a decay of its own (automatic relevance determination)
    wide_share: float = 0.0  # of the wide networks in the blend
    wide_lambda: float = 0.0  # the decoupled decay of those with the largest share


Choice = Fixed | EarlyStopped | Estimated | Traced | Reestimated | Scheduled | CrossValidated
