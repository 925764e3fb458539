"""What each kind of target has to say of its results and predictions."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from wdgui.run.record import Run
from wdgui.words import Cells


@dataclass(frozen=True)
class ScoreWords(ABC):
    """A `result` is one of the run's `evaluation.results`."""

    run: Run

    measure: ClassVar[str]  # the headline score's name
    line: ClassVar[str]  # the linear baseline's
    guess: ClassVar[str]  # what predicts without any input

    @property
    def basis(self) -> str:
        return self.run.evaluation.basis

    @property
    def error_unit(self) -> str:
        """Return what follows the figure of a validation error."""
        return self.run.history.error_unit

    def targets(self, names: str) -> str:
        return names

    @abstractmethod
    def headline(self, result: Any) -> str:
        """Return, say, "error 5.12 ± 0.43 MPa". The ± is half the width of the 95% interval."""

    @abstractmethod
    def limits(self, result: Any) -> str:
        """Return the score's 95% interval, or "" where it has none."""

    @abstractmethod
    def baselines(self, result: Any) -> str: ...

    def lead(self, result: Any) -> str:
        """Say what the headline stands on, where it is not the score that `measure` names."""
        return ""

    @abstractmethod
    def more_measures(self, result: Any) -> str: ...

    @abstractmethod
    def in_a_paper(self, result: Any) -> str: ...

    @abstractmethod
    def table(self, coverage: Sequence[float]) -> list[list[str]]:
        """Return the rows of a table of all results, the headings first."""

    @abstractmethod
    def breakdown(self) -> Cells:
        """Return a table of the result for each class or level, the headings first; or no rows."""

    def json_keys(self) -> dict[str, Any]:
        """Return what the JSON holds beside the keys that every run has."""
        return {}

    @abstractmethod
    def score(self, value: float) -> str: ...

    @abstractmethod
    def scores(self, values: Sequence[float]) -> str:
        """Return, say, "an error of 5.12 MPa", for the likelihood's `scores`."""

    @abstractmethod
    def mean_row_score(self, mean: float, unit: str) -> str: ...

    @abstractmethod
    def prediction(self, values: np.ndarray, lows: np.ndarray, highs: np.ndarray) -> str:
        """Describe one row's outputs."""
