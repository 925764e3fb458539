"""The plots of rows as the window has them: with rows marked, the residuals against any input, and the fitted band."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal

from wdgui.data.choosing.rows import excluded_rows
from wdgui.data.dataset import Dataset
from wdgui.data.places import natural_axis
from wdgui.data.waveforms import spread_rows
from wdgui.plots.fit import MOST_POINTS, AgreementPlot, CoursePlot, ResidualPlot, RowsPlot, parts
from wdgui.plots.importance import shortened
from wdgui.plots.plot import GREEN, ORANGE, RED, Shown, faded, with_unit
from wdgui.plots.profile import Profile, draw_band
from wdgui.run.record import Run

PREDICTION, ORDER = -2, -1  # what residuals are drawn against, beside the places of the inputs
MOST_NAMED = 8

_axes: WeakKeyDictionary[Dataset, tuple[int, tuple[str, np.ndarray]]] = WeakKeyDictionary()  # the latest of each


def with_excluded(run: Run) -> Run:
    """Return the run for display, with the rows that it left out predicted and put after its own."""
    dataset, evaluation = run.dataset, run.evaluation
    if not run.settings.dataset.exclude:
        return run
    rows = np.setdiff1d(excluded_rows(dataset.table, dataset.features, run.settings.dataset.exclude), dataset.rows)
    out = replace(dataset, rows=rows[spread_rows(len(rows), MOST_POINTS)])
    if not len(rows):
        return run
    predicted = run.model.predict_values(out.inputs)
    known = np.isfinite(predicted + out.targets).all(axis=1)
    more = (0, int(known.sum()))
    dataset = replace(dataset, rows=np.append(dataset.rows, out.rows[known]), test=np.pad(dataset.test, more))
    predicted, scored = np.vstack([evaluation.predicted, predicted[known]]), np.pad(evaluation.scored, more)
    return replace(run, dataset=dataset, evaluation=replace(evaluation, predicted=predicted, scored=scored))


@dataclass(frozen=True, eq=False)
class Marks:
    """Places in `whole`, which is `with_excluded(run)`."""

    run: Run
    whole: Run
    excluded: np.ndarray  # from the next run
    restored: np.ndarray  # left out of this run, but not of the next
    selected: np.ndarray


class MarkedPlot(RowsPlot):
    """Dragging with Shift held gives the places of the rows in the box."""

    rows_boxed = Signal(object)
    marks: Marks | None = None

    def __init__(self) -> None:
        super().__init__()
        self._pan = self.plotItem.vb.mouseDragEvent
        self.plotItem.vb.mouseDragEvent = self._drag

    def coordinates(self, marks: Marks, target: int) -> tuple[np.ndarray, np.ndarray]:
        """Return where every row of `marks.whole` lies."""
        raise NotImplementedError

    def compose(self, shown: Sequence[Shown]) -> None:
        super().compose(shown)
        marks = self.marks
        if not marks or marks.run is not shown[0].run or marks.run.classes:
            return
        if not (len(marks.excluded) or len(marks.restored) or len(marks.selected)):
            return
        x, y = self.coordinates(marks, shown[0].target)
        excluded, restored, selected = (
            places[np.isfinite(x[places])] for places in (marks.excluded, marks.restored, marks.selected)
        )
        for key, places, colour, symbol in (("excluded", excluded, RED, "x"), ("brought back", restored, GREEN, "+")):
            if len(places):
                new, places = key not in self.items_drawn, places[spread_rows(len(places), MOST_POINTS)]
                item = self.points(key, x[places], y[places], colour, key, size=11, data=places, symbol=symbol)
                item.setZValue(2)
                if new:
                    item.sigClicked.connect(self._pick_marked)
        if len(selected):
            ring = self.points("selected", x[selected], y[selected], faded(ORANGE, 0), size=15)
            ring.setPen(ORANGE, width=2)
            ring.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def _pick_marked(self, item: Any, spots: Any, event: Any = None) -> None:
        if self.marks:
            self.row_picked.emit(self.marks.whole, int(spots[0].data()))

    def _drag(self, event: Any, axis: int | None = None) -> None:
        view = self.plotItem.vb
        boxing = view.rbScaleBox.isVisible() or (
            event.isStart() and event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        )
        if axis is not None or not boxing:
            self._pan(event, axis)
            return
        event.accept()
        view.updateScaleBox(event.buttonDownPos(), event.pos())
        if event.isFinish():
            view.rbScaleBox.hide()
            box = QRectF(view.mapToView(event.buttonDownPos()), view.mapToView(event.pos())).normalized()
            if self.marks and self._shown and self._shown[0].run is self.marks.run:
                x, y = self.coordinates(self.marks, self._shown[0].target)
                inside = (box.left() <= x) & (x <= box.right()) & (box.top() <= y) & (y <= box.bottom())
                self.rows_boxed.emit(np.flatnonzero(inside))


class MarkedAgreement(MarkedPlot, AgreementPlot):
    def coordinates(self, marks: Marks, target: int) -> tuple[np.ndarray, np.ndarray]:
        return marks.whole.dataset.targets[:, target], marks.whole.evaluation.predicted[:, target]


class MarkedCourse(MarkedPlot, CoursePlot):
    curve: Profile | None = None

    def compose_rows(self, shown: Sequence[Shown], target: str, unit: str) -> None:
        super().compose_rows(shown, target, unit)
        if (curve := self.curve) and curve.run is shown[0].run:
            self.line("predicted", curve.positions, curve.predicted.values[:, shown[0].target], RED, "fitted curve")
            draw_band(self, curve, shown[0].target, RED, "95% interval")

    def coordinates(self, marks: Marks, target: int) -> tuple[np.ndarray, np.ndarray]:
        own, whole = (natural_axis(run.dataset)[2] for run in (marks.run, marks.whole))
        return _aligned(whole, own), marks.whole.dataset.targets[:, target]


class MarkedResiduals(MarkedPlot, ResidualPlot):
    against = PREDICTION

    def compose_rows(self, shown: Sequence[Shown], target: str, unit: str) -> None:
        focus, axis = shown[0].run, self.plotItem.getAxis("bottom")
        assert focus is not None
        axis.setTicks(None)
        features = focus.dataset.features
        if self.against == PREDICTION or self.against >= len(features.inputs):
            super().compose_rows(shown, target, unit)
            return
        alike = [
            s
            for s in shown
            if s.run and (s.run.dataset.table, s.run.dataset.features) == (focus.dataset.table, features)
        ]
        for part in parts(alike):
            label, positions = _axis(part.run.dataset, self.against)
            self.rows(part, positions[part.rows], part.measured - part.predicted)
        self.name_axes(label, with_unit("Measured − predicted", unit))
        self.guide("zero", 0, 0)
        for labels in (each.labels for each in features.categories if each.place == self.against):
            axis.setTicks([list(enumerate(shortened(each, 8) for each in labels))[:: -(-len(labels) // MOST_NAMED)]])
            axis.stand_for(labels)

    def coordinates(self, marks: Marks, target: int) -> tuple[np.ndarray, np.ndarray]:
        dataset, predicted = marks.whole.dataset, marks.whole.evaluation.predicted[:, target]
        positions = predicted if self.against == PREDICTION else _axis(dataset, self.against)[1]
        if self.against == ORDER:
            positions = _aligned(positions, _axis(marks.run.dataset, ORDER)[1])
        return positions, dataset.targets[:, target] - predicted


def _aligned(whole: np.ndarray, own: np.ndarray) -> np.ndarray:
    """Dates count from the first row, which may be among the excluded."""
    return whole + np.nan_to_num(own[0] - whole[0])


def _axis(dataset: Dataset, against: int) -> tuple[str, np.ndarray]:
    if dataset not in _axes or _axes[dataset][0] != against:
        _axes[dataset] = against, _read_axis(dataset, against)
    return _axes[dataset][1]


def _read_axis(dataset: Dataset, against: int) -> tuple[str, np.ndarray]:
    """Return the label and the values of the time or the row number, or of one input at its latest lag."""
    features = dataset.features
    if against == ORDER:
        name, unit, values = natural_axis(replace(dataset, features=replace(features, inputs=())))
        return with_unit(name, unit), values
    name, unit = features.inputs[against], features.input_units[against]
    categories = tuple(replace(each, place=0) for each in features.categories if each.place == against)
    lone = replace(
        features, inputs=(name,), input_units=(unit,), categories=categories, waveforms=(), lags=min(features.lags, 1)
    )
    label = with_unit(f"Latest {name}" if features.lags else name, unit)
    return label, replace(dataset, features=lone).inputs[:, 0]
