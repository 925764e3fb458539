"""A tab of plots, which shows those that apply to the runs."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from wdgui.gui.labels import Text
from wdgui.plots.plot import Plot, Shown

Kinds = type[Plot] | tuple[type[Plot], ...]


class Place(QStackedWidget):
    """Room for one plot: the first of its kinds that applies to the run in focus, or else to one overlaid."""

    def __init__(self, kinds: Kinds) -> None:
        super().__init__()
        self.plots = [kind() for kind in (kinds if isinstance(kinds, tuple) else (kinds,))]
        for plot in self.plots:
            self.addWidget(plot)
        self.setCurrentWidget(self.plots[-1])

    @property
    def plot(self) -> Plot:
        return self.plots[self.currentIndex()]

    def choose(self, shown: Sequence[Shown]) -> None:
        chosen = next((plot for run in shown for plot in self.plots if plot.applies_to(run)), None)
        self.setVisible(chosen is not None)
        if chosen not in (None, self.plot):
            self.plot.draw([])
            self.setCurrentWidget(chosen)


class Page(QWidget):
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
        layout.addWidget(self.note, 1)

    @property
    def places(self) -> list[Place]:
        return [place for row in self.rows for place in row]

    def add_controls(self, controls: QWidget) -> None:
        self._layout.addWidget(controls)

    def arrange(self, shown: Sequence[Shown], otherwise: str) -> None:
        """Show the plots that apply. Where none does, say `otherwise`."""
        for place in self.places:
            place.choose(shown)
        for index, row in enumerate(self.rows):
            self._layout.setStretch(index, int(not all(place.isHidden() for place in row)))
        self.note.say(otherwise if all(place.isHidden() for place in self.places) else "")
