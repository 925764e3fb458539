"""A tab of plots, which shows those that apply to the runs."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from wdgui.gui.labels import Text
from wdgui.plots.plot import Plot, Shown

Kinds = type[Plot] | tuple[type[Plot], ...]


class Place(QStackedWidget):
    """Room for one plot: the first of its kinds that applies to the run in focus, or else to one overlaid."""

    built = Signal(object)

    def __init__(self, kinds: Kinds) -> None:
        super().__init__()
        self._kinds = kinds if isinstance(kinds, tuple) else (kinds,)
        self._kind = self._kinds[-1]
        self.plots: dict[type[Plot], Plot] = {}  # each is built when it is first needed

    @property
    def plot(self) -> Plot:
        if self._kind not in self.plots:
            self.plots[self._kind] = plot = self._kind()
            self.addWidget(plot)
            self.built.emit(plot)
        self.setCurrentWidget(self.plots[self._kind])
        return self.plots[self._kind]

    def choose(self, shown: Sequence[Shown]) -> None:
        chosen = next((kind for run in shown for kind in self._kinds if kind.applies_to(run)), None)
        self.setVisible(chosen is not None)
        if chosen not in (None, self._kind):
            if self._kind in self.plots:
                self.plot.draw([])
            self._kind = chosen or self._kind


class Page(QWidget):
    """Its plots zoom together along the axes that they share."""

    built = Signal(object)

    def __init__(self, rows: list[list[Kinds]]) -> None:
        super().__init__()
        self.rows = [[Place(kinds) for kinds in row] for row in rows]
        self.note = Text()
        self.note.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._layout = layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        for row in self.rows:
            layout.addLayout(line := QHBoxLayout(), 1)
            for place in row:
                line.addWidget(place, 1)
                place.built.connect(self._adopt)
        layout.addWidget(self.note, 1)

    @property
    def places(self) -> list[Place]:
        return [place for row in self.rows for place in row]

    def _adopt(self, plot: Plot) -> None:
        plot.zoom_changed.connect(lambda: self._zoom_like(plot))
        self.built.emit(plot)

    def _zoom_like(self, leader: Plot) -> None:
        for plot in (plot for place in self.places for plot in place.plots.values() if plot is not leader):
            plot.follow(leader)

    def add_controls(self, controls: QWidget) -> None:
        self._layout.addWidget(controls)

    def arrange(self, shown: Sequence[Shown], otherwise: str) -> None:
        """Show the plots that apply. Where none does, say `otherwise`."""
        for place in self.places:
            place.choose(shown)
        for index, row in enumerate(self.rows):
            self._layout.setStretch(index, int(not all(place.isHidden() for place in row)))
        self.note.say(otherwise if all(place.isHidden() for place in self.places) else "")
