"""What predicting needs of a run. A `Run` is all of it, and calls on this package in turn."""

from typing import Protocol

from wdgui.data.dataset import Dataset
from wdgui.model.committee import Model
from wdgui.model.evaluation import Evaluation
from wdgui.model.extent import Extent
from wdgui.model.intervals import Calibration


class Intervals(Protocol):
    @property
    def calibration(self) -> Calibration | None: ...
    @property
    def note(self) -> str: ...
    def coverage(self) -> tuple[float, ...]: ...


class Trained(Protocol):
    @property
    def dataset(self) -> Dataset: ...
    @property
    def model(self) -> Model: ...
    @property
    def evaluation(self) -> Evaluation: ...
    @property
    def calibrated(self) -> Intervals: ...
    @property
    def extent(self) -> Extent: ...
