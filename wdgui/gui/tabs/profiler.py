"""The profiler: each target against each input, a page at a time, with a control under each plot."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QLabel, QLineEdit, QSizePolicy, QSlider, QWidget

from wdgui.gui.controls.building import hbox, refill, timer, vbox
from wdgui.gui.controls.labels import Text, localised, tip
from wdgui.gui.controls.predictions import texts_for
from wdgui.gui.plotting.view import PlotView
from wdgui.gui.state.workers import LatestJob, Workers
from wdgui.gui.tabs.contours import typed_value
from wdgui.plots.description import Plot
from wdgui.plots.labels import elided
from wdgui.plots.runs.catalogue import target_plots
from wdgui.plots.runs.input_space import InputRange, InputSpace
from wdgui.plots.runs.profile import Profile
from wdgui.words import with_unit

PAGE, COLUMNS, SLIDER_STEPS = 6, 3, 200
MOST_TARGETS = 4  # in view at once
OUTSIDE = "<br><b>These values lie away from the training rows.</b>"


class ProfileCell(QWidget):
    """One input's plots, name and control."""

    value_set = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.name, self.box, self.choice = Text(bold=True), QLineEdit(), QComboBox()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.name.setWordWrap(False)
        self.box.setFixedWidth(92)
        self.choice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.plots: list[PlotView] = []  # one for each target, made when first needed
        self._room = vbox(None, spacing=1)
        self.setLayout(vbox(self.name, (self._room, 1), hbox(self.slider, self.box, self.choice), spacing=1))
        self.slider.valueChanged.connect(self._slid)
        self.box.editingFinished.connect(self._typed)
        self.choice.currentIndexChanged.connect(self._set)

    @property
    def plot(self) -> PlotView:
        return self.plots[0]

    def draw(self, plots: list[Plot]) -> None:
        while len(self.plots) < len(plots):
            self.plots.append(view := PlotView(compact=True, labelled=False))
            self._room.addWidget(view, 1)
            view.setMinimumSize(130, 70)
        for number, view in enumerate(self.plots):
            view.setVisible(number < len(plots))
        for view, plot in zip(self.plots, plots, strict=False):
            view.draw(plot)
            view.setAccessibleName(f"{plot.y.label} against {self._varied.input.name}")

    def take(self, varied: InputRange, value: float, lagged: bool) -> None:
        self._varied, label = varied, with_unit(varied.input.name, "" if varied.names else varied.input.unit)
        self.name.say(elided(f"{label}, latest" if lagged else label, 26))
        self.name.setToolTip(tip(f"{label}: the earlier values move with the latest." if lagged else label))
        for control in (self.slider, self.box, self.choice):
            control.setAccessibleName(label)
            control.setVisible((control is self.choice) == bool(varied.input.labels))
        self.box.setReadOnly(bool(varied.names))
        refill(self.choice, varied.input.labels)
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, len(varied.names) - 1 if varied.names else SLIDER_STEPS)
        for view in self.plots:
            view.draw(Plot())
        self.put(value)

    def put(self, value: float) -> None:
        self._value, varied = value, self._varied
        with QSignalBlocker(self.slider), QSignalBlocker(self.choice):
            position, ends = varied.axis.positions(value), varied.axis.positions(varied.stops[[0, -1]])
            self.slider.setValue(round(float(np.interp(position, ends, (0, self.slider.maximum())))))
            self.choice.setCurrentIndex(int(value) if varied.input.labels else -1)
        digits = 5 + int(math.log10(max(1, np.abs(varied.stops).max() / (np.ptp(varied.stops) or math.inf))))
        self.box.setText(varied.names[int(value)] if varied.names else localised(f"{value:.{digits}g}"))
        self.box.setCursorPosition(0)

    def _set(self, value: float) -> None:
        self.put(value)
        self.value_set.emit(value)

    def _slid(self, step: int) -> None:
        low, high = self._varied.stops[[0, -1]]
        value = self._varied.axis.spaced(low, high, self.slider.maximum() + 1)[step]
        size = value if self._varied.axis.log else high - low
        decimals = 0 if self._varied.names else 3 - math.floor(math.log10(size or 1))
        self._set(float(np.clip(round(value, decimals), low, high)))

    def _typed(self) -> None:
        if self.box.isModified():
            value = typed_value(self.box.text())
            has_a_place = abs(value) < 1e150 and np.isfinite(self._varied.axis.positions(value))
            self._set(value if has_a_place else self._value)


class Profiler(QWidget):
    moved = Signal(object)  # the values of all inputs

    def __init__(self, workers: Workers) -> None:
        super().__init__()
        self.cells = [ProfileCell() for _ in range(PAGE)]
        self.reading = QLabel(wordWrap=True, textFormat=Qt.TextFormat.RichText, alignment=Qt.AlignmentFlag.AlignTop)
        self.reading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.values: list[float] = []
        self._space: InputSpace | None = None
        self._wanted: list[int] = []
        self._targets = range(1)
        self._work, self._waiting, self._behind = LatestJob(workers), False, False
        self.undrawn: list[tuple[ProfileCell, list[Plot]]] = []
        self._timer, self._grid = timer(self, 0, self._draw_one, once=True), QGridLayout()
        self.setLayout(layout := vbox(self.reading))
        layout.addLayout(self._grid, 1)
        for number, cell in enumerate(self.cells):
            self._grid.addWidget(cell, *divmod(number, COLUMNS))
            cell.value_set.connect(lambda value, number=number: self._value_set(number, value))
        self.take(None, [])

    def take(self, space: InputSpace | None, wanted: list[int], target: int = 0) -> None:
        """Show these inputs, and the targets around this one. The inputs' values are kept from page to page."""
        count = len(space.run.model.features.targets) if space else 1
        first = max(min(target // MOST_TARGETS * MOST_TARGETS, count - MOST_TARGETS), 0)
        self._targets = range(count)[first : first + MOST_TARGETS]
        self.reading.setFixedHeight((len(self._targets) + 1) * self.fontMetrics().lineSpacing() + 4)
        if space is not self._space:
            self.values = [varied.start for varied in space.ranges] if space else []
            self.reading.clear()
        self._space, self._wanted, self._waiting, self.undrawn = space, wanted, False, []
        self._work.drop()
        columns = COLUMNS if len(wanted) > 4 else len(wanted) if count > 1 else min(len(wanted), 2)
        for number, cell in enumerate(self.cells):
            self._grid.removeWidget(cell)
            cell.setVisible(number < len(wanted))
            if space and number < len(wanted):
                self._grid.addWidget(cell, *divmod(number, columns))
                cell.take(space.ranges[wanted[number]], self.values[wanted[number]], space.run.model.features.lags > 0)
        for place in range(COLUMNS):
            self._grid.setColumnStretch(place, int(place < columns))
        self._ask()

    def move_to(self, values: dict[int, float]) -> None:
        """Set the inputs at these places, whichever page they are on."""
        for place, value in values.items():
            self.values[place] = value
        for cell, place in zip(self.cells, self._wanted, strict=False):
            cell.put(self.values[place])
        self._ask()

    def _value_set(self, number: int, value: float) -> None:
        self.values[self._wanted[number]] = value
        self._ask()

    def _ask(self) -> None:
        """Keep one request under way, so that a moving slider is followed and nothing queues up behind it."""
        self._behind = self._waiting
        if (space := self._space) and not self._waiting:
            values, wanted, self._waiting = tuple(self.values), self._wanted, True
            self._work.ask(lambda _: space.profiles(values, wanted), self._answered)
            self.moved.emit(values)

    def _answered(self, profiles: list[Profile]) -> None:
        first, rows = profiles[0], []
        for target in self._targets:
            title = first.run.model.features.targets[target] if self._targets[1:] else ""
            rows.append(
                [replace(each, title=title) for each in target_plots(first.run.history).profiles(profiles, target)]
            )
        self.undrawn = list(zip(self.cells, map(list, zip(*rows, strict=True)), strict=False))
        words = "<br>".join(texts_for(first.run).markup(first, target) for target in self._targets)
        self.reading.setText(words + OUTSIDE if first.predicted.outside[first.current] else words)
        self._timer.start()

    def _draw_one(self) -> None:
        if not self.undrawn:
            return
        cell, plots = self.undrawn.pop(0)
        cell.draw(plots)
        self._timer.start()
        self._waiting = bool(self.undrawn)
        if self._behind and not self._waiting:
            self._ask()
