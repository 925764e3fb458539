"""The profiler: each target against each input, a page at a time, with a control under each plot."""

import math

import numpy as np
from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QLabel, QLineEdit, QSizePolicy, QSlider, QWidget

from wdgui.gui.controls.building import hbox, refill, timer, vbox
from wdgui.gui.controls.labels import Text, localised, tip, typed_value
from wdgui.gui.controls.predictions import texts_for
from wdgui.gui.plotting.view import PlotView
from wdgui.gui.state.workers import LatestJob, Workers
from wdgui.gui.theme import GAP
from wdgui.plots.description import Plot
from wdgui.plots.labels import one_line
from wdgui.plots.runs.catalogue import target_plots
from wdgui.plots.runs.input_space import InputRange, InputSpace
from wdgui.plots.runs.profile import Profile
from wdgui.words import with_unit

PAGE, COLUMNS, SLIDER_STEPS = 6, 3, 200
MOST_TARGETS = 4  # whose values are written at once
PLOT_HEIGHT, CONTROLS_HEIGHT, CELL_WIDTH = 184, 48, 170  # the least pixels of a cell's parts
BOX_WIDTH, BOX_PADDING = 70, 20
OUTSIDE = " &emsp; <b>These values lie away from the training rows.</b>"


class ProfileCell(QWidget):
    """One input's plots, name and control."""

    value_set = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.name, self.box, self.choice = Text(bold=True), QLineEdit(), QComboBox()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.name.setWordWrap(False)
        self._heading = ""
        self.choice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.plots: list[PlotView] = []  # one for each target, made when first needed
        self._room = vbox(spacing=0)
        self.setLayout(vbox(self.name, (self._room, 1), hbox(self.slider, self.box, self.choice), spacing=1))
        self.slider.valueChanged.connect(self._slid)
        self.box.editingFinished.connect(self._typed)
        self.choice.currentIndexChanged.connect(self._set)

    @property
    def plot(self) -> PlotView:
        return self.plots[0]

    def draw(self, plots: list[Plot], first_in_row: bool) -> None:
        """Only the first cell of a row says what its plots show."""
        while len(self.plots) < len(plots):
            self.plots.append(view := PlotView(compact=True, labelled=False))
            self._room.addWidget(view, 1)
        for number, view in enumerate(self.plots):
            view.setVisible(number < len(plots))
        for view, plot in zip(self.plots, plots, strict=False):
            view.y_axis.labelled = first_in_row
            view.draw(plot)
            view.setAccessibleName(f"{plot.y.label} against {self._varied.input.name}")

    def take(self, varied: InputRange, value: float, lagged: bool) -> None:
        self._varied, label = varied, with_unit(varied.input.name, "" if varied.names else varied.input.unit)
        self._heading = one_line(f"{label}, latest" if lagged else label)
        self._write_heading()
        self.name.setToolTip(tip(f"{label}: the earlier values move with the latest." if lagged else label))
        for control in (self.slider, self.box, self.choice):
            control.setAccessibleName(label)
            control.setVisible((control is self.choice) == bool(varied.input.labels))
        self.box.setReadOnly(bool(varied.names))
        self.box.setFixedWidth(max([BOX_WIDTH, *map(self._room_for, varied.names)]))
        refill(self.choice, varied.input.labels)
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, len(varied.names) - 1 if varied.names else SLIDER_STEPS)
        for view in self.plots:
            view.draw(Plot())
        self.put(value)

    def _room_for(self, text: str) -> int:
        return self.box.fontMetrics().horizontalAdvance(text) + BOX_PADDING

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._write_heading()

    def _write_heading(self) -> None:
        self.name.say(self.name.fontMetrics().elidedText(self._heading, Qt.TextElideMode.ElideMiddle, self.width() - 4))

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


def _around(target: int, count: int, most: int) -> range:
    """Return at most so many of `count` targets, with this one among them."""
    first = max(min(target // most * most, count - most), 0)
    return range(count)[first : first + most]


class Profiler(QWidget):
    """Shows as many inputs and targets as there is room for."""

    moved = Signal(object)  # the values of all inputs
    room_changed = Signal()  # so that `page_size` or the targets in view may be others

    def __init__(self, workers: Workers, *controls: QWidget) -> None:
        """The `controls` stand beside the reading."""
        super().__init__()
        self.cells = [ProfileCell() for _ in range(PAGE)]
        self.reading = QLabel(wordWrap=True, textFormat=Qt.TextFormat.RichText, alignment=Qt.AlignmentFlag.AlignTop)
        self.reading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.values: list[float] = []
        self._space: InputSpace | None = None
        self._wanted: list[int] = []
        self._targets = self._plotted = range(1)  # whose values are written, and whose curves are drawn
        self._columns, self._room = COLUMNS, (0, 0, 0)
        self._work, self._waiting, self._behind = LatestJob(workers), False, False
        self.undrawn: list[tuple[ProfileCell, list[Plot]]] = []
        self._timer, self._grid = timer(self, 0, self._draw_one, once=True), QGridLayout()
        self.setLayout(layout := vbox(hbox((self.reading, 1), *controls), spacing=2))
        layout.addLayout(self._grid, 1)
        self._grid.setHorizontalSpacing(GAP)
        layout.setSizeConstraint(layout.SizeConstraint.SetNoConstraint)
        for number, cell in enumerate(self.cells):
            self._grid.addWidget(cell, *divmod(number, COLUMNS))
            cell.value_set.connect(lambda value, number=number: self._value_set(number, value))
        self.take(None, [])

    def minimumSizeHint(self) -> QSize:
        return QSize(2 * CELL_WIDTH, self.reading.height() + PLOT_HEIGHT + CONTROLS_HEIGHT)

    def _measured(self) -> tuple[int, int, int]:
        """Return how many cells fit across, how many of one plot fit down, and how many plots fit in one cell."""
        height = self.height() - self.reading.height()
        across = int(np.clip(self.width() // CELL_WIDTH, 1, COLUMNS))
        down = int(np.clip(height // (PLOT_HEIGHT + CONTROLS_HEIGHT), 1, PAGE // COLUMNS))
        return across, down, int(np.clip((height - CONTROLS_HEIGHT) // PLOT_HEIGHT, 1, MOST_TARGETS))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """The reading grows with its text, but does not shrink, or the plots would jump as a slider moves."""
        if self.isVisible() and self.reading.text():
            self.reading.setFixedHeight(max(self.reading.height(), self.reading.heightForWidth(self.reading.width())))
        if (room := self._measured()) != self._room:
            self._room = room
            self.room_changed.emit()

    def page_size(self, targets: int) -> int:
        across, down, _ = self._measured()
        return across * (down if targets == 1 else 1)

    def take(self, space: InputSpace | None, wanted: list[int], target: int = 0) -> None:
        """Show these inputs, and the targets around this one. The inputs' values are kept from page to page."""
        count, (across, down, stacked) = len(space.run.model.features.targets) if space else 1, self._measured()
        self._targets, self._plotted = _around(target, count, MOST_TARGETS), _around(target, count, stacked)
        if space is not self._space:
            self.reading.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 4)
            self.values = [varied.start for varied in space.ranges] if space else []
            self.reading.clear()
        self._space, self._wanted, self._waiting, self.undrawn = space, wanted, False, []
        self._work.drop()
        is_square = down > 1 and count == 1 and len(wanted) in (3, 4)
        self._columns = columns = min(2 if is_square else len(wanted), across)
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
        first = profiles[0]
        rows = [target_plots(first.run.history).profiles(profiles, target) for target in self._plotted]
        self.undrawn = list(zip(self.cells, map(list, zip(*rows, strict=True)), strict=False))
        words = "<br>".join(texts_for(first.run).markup(first, target) for target in self._targets)
        self.reading.setText(words + OUTSIDE if first.predicted.outside[first.current] else words)
        self._fit()
        self._timer.start()

    def _draw_one(self) -> None:
        if not self.undrawn:
            return
        cell, plots = self.undrawn.pop(0)
        cell.draw(plots, self.cells.index(cell) % self._columns == 0)
        self._timer.start()
        self._waiting = bool(self.undrawn)
        if self._behind and not self._waiting:
            self._ask()
