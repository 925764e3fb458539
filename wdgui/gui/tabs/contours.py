"""The profiler's contour map, with the choice of its inputs and the limits that it shades."""

import math
from functools import cached_property

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from wdgui.analysis.solutions import Goal, Relation
from wdgui.gui.controls.building import configured, hbox, label_for, narrow_list, refill, vbox
from wdgui.gui.controls.labels import typed_value
from wdgui.gui.plotting.view import PlotView
from wdgui.gui.state.workers import LatestJob, Workers
from wdgui.plots.description import Plot
from wdgui.plots.runs.contours import contour_map
from wdgui.plots.runs.input_space import InputSpace

LIMITS = {Relation.ABOVE: "at least", Relation.BELOW: "at most"}


class ContourPage(QWidget):
    """Works only while it is in view."""

    values_set = Signal(object)  # a mapping from the places of two inputs to their values

    def __init__(self, workers: Workers) -> None:
        super().__init__()
        self.output, self.upright, self.across, self.limited = (narrow_list("", 4) for _ in range(4))
        self.boxes = {each: configured(QLineEdit(), placeholderText=t, accessibleName=t) for each, t in LIMITS.items()}
        self._space: InputSpace | None = None
        self._values: tuple[float, ...] = ()
        self._limits: dict[tuple[str, Relation], str] = {}
        self._work = LatestJob(workers)
        named = {"Map": self.output, "over": self.across, "and": self.upright}
        choices = hbox(*(part for text, box in named.items() for part in (label_for(box, text), (box, 1))))
        limits = hbox(label_for(self.limited, "Keep"), *((each, 1) for each in (self.limited, *self.boxes.values())))
        self._room = vbox()
        self.setLayout(vbox(choices, (self._room, 1), limits, margins=4))
        for each in named.values():
            each.currentIndexChanged.connect(self._ask)
        self.limited.currentIndexChanged.connect(self._show_limits)
        for box in self.boxes.values():
            box.textEdited.connect(self._limits_typed)

    @cached_property
    def plot(self) -> PlotView:
        self._room.addWidget(view := PlotView("Contour map"), 1)
        view.clicked.connect(self._clicked)
        return view

    def take(self, space: InputSpace, numbers: list[int]) -> None:
        """Offer the inputs at these places. Choices and limits last while their names do."""
        self._space, self._values, model = space, (), space.run.model
        items = [(space.ranges[place].input.name, place) for place in numbers]
        names, chosen = [name for name, _ in items], [self.across.currentText(), self.upright.currentText()]
        for box, name in zip((self.across, self.upright), chosen if {*chosen} <= {*names} else names, strict=False):
            refill(box, items, name)
        outputs = [name for name, _ in model.likelihood.outputs(model.features)]
        for box in (self.output, self.limited):
            refill(box, outputs, box.currentText())
        self._limits = {key: text for key, text in self._limits.items() if key[0] in outputs}
        self._show_limits()

    def follow(self, values: tuple[float, ...]) -> None:
        """Hold the other inputs at these values."""
        self._values = values
        self._ask()

    def showEvent(self, event: QShowEvent) -> None:
        self._ask()

    def _show_limits(self) -> None:
        for relation, box in self.boxes.items():
            box.setText(self._limits.get((self.limited.currentText(), relation), ""))

    def _limits_typed(self) -> None:
        self._limits |= {(self.limited.currentText(), relation): box.text() for relation, box in self.boxes.items()}
        self._ask()

    def _ask(self) -> None:
        self._work.drop()
        space, values, x, y = self._space, self._values, self.across.currentData(), self.upright.currentData()
        if not (space and values and self.isVisible()):
            return
        if x == y:
            self.plot.draw(Plot(placeholder="Choose two different inputs."))
            return
        output = self.output.currentIndex()
        goals = [Goal(*key, typed_value(text)) for key, text in self._limits.items()]
        goals = [goal for goal in goals if math.isfinite(goal.value)]
        self._work.ask(
            lambda _: contour_map(space.surface(values, x, y), output, goals), lambda plot: self.plot.draw(plot, space)
        )

    def _clicked(self, x: float, y: float) -> None:
        self.values_set.emit({self.across.currentData(): x, self.upright.currentData(): y})
