"""The profiler: the prediction against each input, a page at a time, with a control under each plot."""

import math
from functools import cached_property

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QLabel, QLineEdit, QSizePolicy, QSlider, QWidget

from wdgui.gui.controls.building import hbox, refill, timer, vbox
from wdgui.gui.controls.labels import Text, localised, tip, with_points
from wdgui.gui.controls.predictions import texts_for
from wdgui.gui.plotting.view import PlotView
from wdgui.gui.state.workers import LatestJob, Workers
from wdgui.plots.description import Plot
from wdgui.plots.labels import elided
from wdgui.plots.runs.catalogue import target_plots
from wdgui.plots.runs.input_space import InputRange, InputSpace
from wdgui.plots.runs.profile import Profile
from wdgui.words import with_unit

PAGE, SLIDER_STEPS = 6, 200
OUTSIDE = "<br><b>These values lie away from the training rows.</b>"


class ProfileCell(QWidget):
    """One input's plot, name and control."""

    value_set = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.name, self.box, self.choice = Text(bold=True), QLineEdit(), QComboBox()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.name.setWordWrap(False)
        self.box.setFixedWidth(92)
        self.choice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._room = vbox(None)
        self.setLayout(vbox(self.name, (self._room, 1), hbox(self.slider, self.box, self.choice), spacing=1))
        self.slider.valueChanged.connect(self._slid)
        self.box.editingFinished.connect(self._typed)
        self.choice.currentIndexChanged.connect(self._set)

    @cached_property
    def plot(self) -> PlotView:
        self._room.addWidget(view := PlotView(compact=True, labelled=False), 1)
        view.setMinimumSize(130, 80)
        return view

    def draw(self, plot: Plot) -> None:
        self.plot.draw(plot)
        self.plot.setAccessibleName(f"Prediction against {self._varied.input.name}")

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
        for view in self.findChildren(PlotView):
            view.draw(Plot())
        self._put(value)

    def _put(self, value: float) -> None:
        self._value, varied = value, self._varied
        with QSignalBlocker(self.slider), QSignalBlocker(self.choice):
            position, ends = varied.axis.positions(value), varied.axis.positions(varied.stops[[0, -1]])
            self.slider.setValue(round(float(np.interp(position, ends, (0, self.slider.maximum())))))
            self.choice.setCurrentIndex(int(value) if varied.input.labels else -1)
        digits = 5 + int(math.log10(max(1, np.abs(varied.stops).max() / (np.ptp(varied.stops) or math.inf))))
        self.box.setText(varied.names[int(value)] if varied.names else localised(f"{value:.{digits}g}"))
        self.box.setCursorPosition(0)

    def _set(self, value: float) -> None:
        self._put(value)
        self.value_set.emit(value)

    def _slid(self, step: int) -> None:
        low, high = self._varied.stops[[0, -1]]
        value = self._varied.axis.spaced(low, high, self.slider.maximum() + 1)[step]
        size = value if self._varied.axis.log else high - low
        decimals = 0 if self._varied.names else 3 - math.floor(math.log10(size or 1))
        self._set(float(np.clip(round(value, decimals), low, high)))

    def _typed(self) -> None:
        if self.box.isModified():
            try:
                value = float(with_points(self.box.text()).replace("−", "-"))
            except ValueError:
                value = math.nan
            has_a_place = abs(value) < 1e150 and np.isfinite(self._varied.axis.positions(value))
            self._set(value if has_a_place else self._value)


class Profiler(QWidget):
    def __init__(self, workers: Workers) -> None:
        super().__init__()
        self.cells = [ProfileCell() for _ in range(PAGE)]
        self.reading = QLabel(wordWrap=True, textFormat=Qt.TextFormat.RichText, alignment=Qt.AlignmentFlag.AlignTop)
        self.reading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.reading.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 4)
        self.values: list[float] = []
        self._space: InputSpace | None = None
        self._wanted: list[int] = []
        self._work, self._waiting, self._behind = LatestJob(workers), False, False
        self.undrawn: list[tuple[ProfileCell, Plot]] = []
        self._timer, self._grid = timer(self, 0, self._draw_one, once=True), QGridLayout()
        self.setLayout(layout := vbox(self.reading))
        layout.addLayout(self._grid, 1)
        for number, cell in enumerate(self.cells):
            self._grid.addWidget(cell, *divmod(number, 3))
            cell.value_set.connect(lambda value, number=number: self._value_set(number, value))
        self.take(None, [])

    def take(self, space: InputSpace | None, wanted: list[int]) -> None:
        """Show these inputs. Their values are kept from page to page."""
        if space is not self._space:
            self.values = [varied.start for varied in space.ranges] if space else []
            self.reading.clear()
        self._space, self._wanted, self._waiting, self.undrawn = space, wanted, False, []
        self._work.drop()
        columns = 3 if len(wanted) > 4 else 2 if len(wanted) > 1 else 1
        for number, cell in enumerate(self.cells):
            self._grid.removeWidget(cell)
            cell.setVisible(number < len(wanted))
            if space and number < len(wanted):
                self._grid.addWidget(cell, *divmod(number, columns))
                cell.take(space.ranges[wanted[number]], self.values[wanted[number]], space.run.model.features.lags > 0)
        for place in range(3):
            self._grid.setColumnStretch(place, int(place < columns))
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

    def _answered(self, profiles: list[Profile]) -> None:
        assert self._space is not None
        target = self._space.target
        plots = target_plots(self._space.run.history).profiles(profiles, target)
        self.undrawn = list(zip(self.cells, plots, strict=False))
        first = profiles[0]
        words = texts_for(first.run).markup(first, target)
        self.reading.setText(words + OUTSIDE if first.predicted.outside[first.current] else words)
        self._timer.start()

    def _draw_one(self) -> None:
        if not self.undrawn:
            return
        cell, plot = self.undrawn.pop(0)
        cell.draw(plot)
        self._timer.start()
        self._waiting = bool(self.undrawn)
        if self._behind and not self._waiting:
            self._ask()
