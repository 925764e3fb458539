"""One output against the other, coloured by class: Figures 2 and 3 of Vega et al."""

from collections.abc import Sequence
from html import escape
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QApplication

from wdgui.model.overlap import Classes
from wdgui.plots.cloud import Cloud
from wdgui.plots.fit import RowsPlot
from wdgui.plots.plot import BLUE, GREEN, ORANGE, PURPLE, RED, SKY, Shown, with_unit
from wdgui.run.record import Run

POINTS_A_CLASS = 100
COLOURS = (BLUE, GREEN, RED, PURPLE, ORANGE, SKY)  # in two rows of three; the zoom gets the four most unlike

_sorted: WeakKeyDictionary[Run, Classes] = WeakKeyDictionary()


def classes_of(run: Run) -> Classes:
    """Return the classes of a run's held-out rows, which are sorted once."""
    if run not in _sorted:
        evaluation = run.evaluation
        _sorted[run] = Classes.of(run.dataset.targets, evaluation.predicted, np.flatnonzero(evaluation.scored))
    return _sorted[run]


class ClassPlot(RowsPlot):
    """Draws the held-out rows of a run with two targets or, without one, the classes and names that are `given`."""

    heading = "Output against output"
    limit, zoomed = POINTS_A_CLASS, False
    given: tuple[Classes, Sequence[str]] | None = None

    def set_view(self, limit: int = POINTS_A_CLASS, zoomed: bool = False) -> None:
        """Draw at most `limit` points a class: of all classes, or of the four that are largest in both targets."""
        if zoomed != self.zoomed:
            self.forget_zoom()
        self.limit, self.zoomed = limit, zoomed
        self.draw(self._shown)

    def draw(self, shown: Sequence[Shown]) -> None:
        self.plotItem.titleLabel.setText(escape(self.heading))
        super().draw(shown)

    def compose(self, shown: Sequence[Shown]) -> None:
        if (run := shown[0].run) and len(scores := run.evaluation.scores) == 2:
            self._compose(classes_of(run), [with_unit(score.target, score.unit) for score in scores], run)
        elif self.given:
            self._compose(*self.given, None)

    def _compose(self, classes: Classes, names: Sequence[str], run: Run | None) -> None:
        self.name_axes(f"Predicted {names[0]}", f"Predicted {names[1]}")
        drawn = classes.among(self.zoomed) & (classes.turns < self.limit) & np.isfinite(classes.predicted).all(axis=1)
        self._rows, self._run = classes.rows[drawn], run
        new = "rows" not in self.items_drawn
        cloud = self.item("rows", "", Cloud)
        if new:
            cloud.picked.connect(lambda index: self.row_picked.emit(self._run, int(self._rows[index])))
        across, down = (classes.cells.max(axis=0) - classes.cells).T
        shades = across % 3 + 3 * (down % 2)  # unlike those of all eight neighbours
        size = 5 if len(self._rows) <= 2000 else 3 if len(self._rows) <= 20_000 else 2
        cloud.take(classes.predicted[drawn], shades[classes.labels[drawn]], COLOURS, size)
        if classes.exact:
            x, y = (classes.positions[classes.corner] if self.zoomed else classes.positions).T
            ink = QApplication.palette().color(QPalette.ColorRole.Text)
            marks = self.points("true", x, y, ink, size=14 if len(x) <= 50 else 7, symbol="+")
            marks.setZValue(1)
        if np.isfinite(overlap := classes.overlap(self.zoomed)):
            kind = "overlap" if classes.exact else "overlap of quartiles"
            self.plotItem.titleLabel.setText(f"{escape(self.heading)}: {kind} {overlap:.1%}")
