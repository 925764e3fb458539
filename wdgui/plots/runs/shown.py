"""A run on show, with what the user has chosen to see of it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from wdgui.plots.colours import BLUE
from wdgui.plots.runs.profile import Profile
from wdgui.run.history import History
from wdgui.run.record import Run

POINTS_A_CLASS = 100


@dataclass(frozen=True, eq=False)
class MarkedRows:
    """Places in `whole`, which is the run with the rows that it left out put after its own."""

    whole: Run
    excluded: np.ndarray  # from the next run
    restored: np.ndarray  # left out of this run, but not of the next
    selected: np.ndarray


@dataclass(frozen=True)
class Shown:
    """One that is still training has only a history. What is chosen and marked counts only for the run in focus."""

    name: str
    colour: str
    history: History
    run: Run | None = None
    target: int = 0
    marked: MarkedRows | None = None
    curve: Profile | None = None  # the model along its only input
    against: Literal["prediction", "measured", "order"] | int = "prediction"  # a number is an input's index
    waiting: bool = False  # for a worker, so that what is slow to work out is left undrawn
    points_a_class: int = POINTS_A_CLASS  # of one output against the other
    corner: bool = False  # there, only the four classes that are largest in both targets
    symbol: str = ""  # `describe` gives one to each of several runs, so that they differ by more than colour

    @classmethod
    def of(cls, run: Run, target: int = 0) -> "Shown":
        return cls(run.name, BLUE, run.history, run, target)
