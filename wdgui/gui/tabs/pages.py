"""A tab of plots, which shows those that apply to the runs; and the controls of the Outputs tab."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QSpinBox, QStackedWidget, QWidget

from wdgui.gui.controls.building import configured, hbox, holding, label_for, vbox
from wdgui.gui.controls.labels import Text
from wdgui.gui.plotting.view import PlotView
from wdgui.gui.tabs.plot_grid import GridEntry, PlotGrid
from wdgui.plots.runs.catalogue import PLOTS, applies, describe
from wdgui.plots.runs.shown import POINTS_A_CLASS, Shown

MOST_POINTS_A_CLASS = 100_000
USUAL_HEIGHT = 226  # the least pixels of a plot whose legend fits beside its title
EXPLANATION = (
    "Each point is a held-out row, coloured by its class: its pair of true values, marked +. The overlap is the "
    "share of these rows, drawn or not, that are predicted nearer to another class than to their own."
)


class PlotSlot(QStackedWidget):
    """Room for one plot: the first of those named that applies to the run in focus, or else to one overlaid."""

    built = Signal(str, object)  # the name of a plot, and its new view
    drawn = Signal()

    def __init__(self, names: tuple[str, ...]) -> None:
        super().__init__()
        self._names, self.name = names, names[-1]
        self.views: dict[str, PlotView] = {}  # each is built when it is first needed

    @property
    def view(self) -> PlotView:
        if self.name not in self.views:
            self.views[self.name] = view = PlotView()
            self.addWidget(view)
            self.built.emit(self.name, view)
        self.setCurrentWidget(self.views[self.name])
        return self.views[self.name]

    def choose(self, shown: Sequence[Shown], taken: Collection[str]) -> None:
        """Pass over the plots that are `taken` by other places."""
        names = [name for name in self._names if name not in taken]
        chosen = next((name for run in shown for name in names if applies(name, run)), None)
        self.setVisible(chosen is not None)
        if chosen not in (None, self.name):
            if self.name in self.views:
                self.draw([])
            self.name = chosen or self.name

    def draw(self, shown: Sequence[Shown]) -> None:
        self.view.draw(describe(self.name, shown), [(run.name, run.corner) for run in shown])
        self.drawn.emit()

    def height_for(self, width: int) -> int:
        view = self.views.get(self.name)
        return view.height_for(width) if view and view.items_drawn else USUAL_HEIGHT


class PlotPage(QWidget):
    """Its plots zoom together along the axes that they share."""

    built = Signal(str, object)  # the name of a plot, and its new view

    def __init__(self, rows: list[list[tuple[str, ...]]]) -> None:
        super().__init__()
        self.rows = [[PlotSlot(names) for names in line] for line in rows]
        self.details, self.note = Text(), Text()  # above the plots, and in their place
        self.details.setContentsMargins(12, 8, 12, 4)
        self.note.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.grid = PlotGrid()
        # The grid hides a slot's holder, so that a slot is itself hidden only where no plot applies.
        self._holders = {place: holding(vbox(place)) for place in self.places}
        for holder in self._holders.values():
            holder.setParent(self.grid)
            holder.hide()
        self._layout = vbox(self.details, (self.grid, 1), (self.note, 1), spacing=2)
        self.setLayout(self._layout)
        for place in self.places:
            place.built.connect(self._adopt)
            place.drawn.connect(self.grid.place)
        self._fill_grid()

    @property
    def places(self) -> list[PlotSlot]:
        return [place for line in self.rows for place in line]

    def _adopt(self, name: str, view: PlotView) -> None:
        view.zoom.moved.connect(lambda: self._zoom_like(view))
        view.addAction(self.grid.singly)
        self.built.emit(name, view)

    def _zoom_like(self, leader: PlotView) -> None:
        for view in (view for place in self.places for view in place.views.values() if view is not leader):
            if view.items_drawn:
                view.zoom.follow(leader.zoom)

    def add_controls(self, controls: QWidget) -> None:
        self._layout.addWidget(controls)

    def arrange(self, shown: Sequence[Shown], otherwise: str) -> None:
        """Show the plots that apply. Where none does, say `otherwise`."""
        for number, place in enumerate(self.places):
            place.choose(shown, {earlier.name for earlier in self.places[:number] if not earlier.isHidden()})
        self._fill_grid()
        self.note.say(otherwise if self.grid.isHidden() else "")

    def _fill_grid(self) -> None:
        def entry(place: PlotSlot) -> GridEntry:
            return GridEntry(self._holders[place], PLOTS[place.name].brief, PLOTS[place.name].shape, place.height_for)

        self.grid.take([[entry(place) for place in row if not place.isHidden()] for row in self.rows])
        self.grid.setVisible(not all(place.isHidden() for place in self.places))


class OutputControls(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.limit = configured(
            QSpinBox(), minimum=1, maximum=MOST_POINTS_A_CLASS, value=POINTS_A_CLASS, keyboardTracking=False
        )
        self.limit.setStepType(QSpinBox.StepType.AdaptiveDecimalStepType)
        self.zoom = QCheckBox("Zoom to the four classes that are largest in both targets")
        label = label_for(self.limit, "Points per class")
        self.setLayout(hbox(hbox(label, self.limit, spacing=6), self.zoom, (None, 1), margins=(8, 2, 8, 4), spacing=18))
        self.limit.valueChanged.connect(self.changed)
        self.zoom.toggled.connect(self.changed)

    def apply(self, shown: Shown) -> Shown:
        return replace(shown, points_a_class=self.limit.value(), corner=self.zoom.isChecked())
