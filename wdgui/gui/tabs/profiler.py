"""The profiler: the prediction against each input, a page at a time, with a control under each plot."""

import math
from functools import cached_property
from html import escape

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QSizePolicy,
    QSlider,
    QVBoxLayout,
    QWidget,
)

from wdgui.gui.labels import Text, localised, tip, with_points
from wdgui.gui.plotting.view import PlotView
from wdgui.gui.state.workers import LatestJob
from wdgui.gui.state.workspace import Workspace
from wdgui.plots.colours import RUN_COLOURS
from wdgui.plots.description import Plot
from wdgui.plots.labels import elided
from wdgui.plots.runs.catalogue import target_plots
from wdgui.plots.runs.input_space import InputRange, InputSpace
from wdgui.plots.runs.profile import Profile, classes_drawn
from wdgui.words import figure, with_unit

PAGE, SLIDER_STEPS = 6, 200


class ProfileCell(QWidget):
    """One input's plot, name and control."""

    turned = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.name, self.box, self.choice = Text(bold=True), QLineEdit(), QComboBox()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.name.setWordWrap(False)
        self.box.setFixedWidth(92)
        self.choice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        layout, self._room, controls = QVBoxLayout(self), QVBoxLayout(), QHBoxLayout()
        self._room.addStretch()
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(1)
        for control in (self.slider, self.box, self.choice):
            controls.addWidget(control)
        layout.addWidget(self.name)
        layout.addLayout(self._room, 1)
        layout.addLayout(controls)
        self.slider.valueChanged.connect(self._slid)
        self.box.editingFinished.connect(self._typed)
        self.choice.currentIndexChanged.connect(self._turn)

    @cached_property
    def plot(self) -> PlotView:
        self._room.addWidget(view := PlotView(compact=True, labelled=False), 1)
        view.setMinimumSize(130, 80)
        return view

    def draw(self, plot: Plot) -> None:
        self.plot.draw(plot)
        self.plot.setAccessibleName(f"Prediction against {self._dial.input.name}")

    def take(self, dial: InputRange, value: float, lagged: bool) -> None:
        self._dial, label = dial, with_unit(dial.input.name, "" if dial.names else dial.input.unit)
        self.name.say(elided(f"{label}, latest" if lagged else label, 26))
        self.name.setToolTip(tip(label + ": the earlier values move with the latest." * lagged))
        for control in (self.slider, self.box, self.choice):
            control.setAccessibleName(label)
            control.setVisible((control is self.choice) == bool(dial.input.labels))
        self.box.setReadOnly(bool(dial.names))
        with QSignalBlocker(self.slider), QSignalBlocker(self.choice):
            self.slider.setRange(0, len(dial.names) - 1 if dial.names else SLIDER_STEPS)
            self.choice.clear()
            self.choice.addItems(dial.input.labels)
        for view in self.findChildren(PlotView):
            view.draw(Plot())
        self._put(value)

    def _put(self, value: float) -> None:
        self._value, dial = value, self._dial
        with QSignalBlocker(self.slider), QSignalBlocker(self.choice):
            self.slider.setValue(round(np.interp(value, dial.stops[[0, -1]], (0, self.slider.maximum()))))
            self.choice.setCurrentIndex(int(value) if dial.input.labels else -1)
        digits = 5 + int(math.log10(max(1, np.abs(dial.stops).max() / (np.ptp(dial.stops) or math.inf))))
        self.box.setText(dial.names[int(value)] if dial.names else localised(f"{value:.{digits}g}"))
        self.box.setCursorPosition(0)

    def _turn(self, value: float) -> None:
        self._put(value)
        self.turned.emit(value)

    def _slid(self, step: int) -> None:
        low, high = self._dial.stops[[0, -1]]
        value = low + (high - low) * step / (self.slider.maximum() or 1)
        decimals = 0 if self._dial.names else 3 - math.floor(math.log10(high - low or 1))
        self._turn(float(np.clip(round(value, decimals), low, high)))

    def _typed(self) -> None:
        if self.box.isModified():
            try:
                value = float(with_points(self.box.text()).replace("−", "-"))
            except ValueError:
                value = math.nan
            self._turn(value if abs(value) < 1e150 else self._value)


class Profiler(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.cells, self.reading = [ProfileCell() for _ in range(PAGE)], QLabel(wordWrap=True)
        self.reading.setTextFormat(Qt.TextFormat.RichText)
        self.reading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.reading.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 4)
        self.reading.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.values: list[float] = []
        self._dials: InputSpace | None = None
        self._wanted: list[int] = []
        self._work, self._waiting, self._behind = LatestJob(workspace.workers), False, False
        self.undrawn: list[tuple[ProfileCell, Plot]] = []
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self._draw_one)
        layout, self._grid = QVBoxLayout(self), QGridLayout()
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.reading)
        layout.addLayout(self._grid, 1)
        for number, cell in enumerate(self.cells):
            self._grid.addWidget(cell, *divmod(number, 3))
            cell.turned.connect(lambda value, number=number: self._turned(number, value))
        self.take(None, [])

    def take(self, dials: InputSpace | None, wanted: list[int]) -> None:
        """Show these dials. Their values are kept from page to page."""
        if dials is not self._dials:
            self.values = [dial.start for dial in dials.dials] if dials else []
            self.reading.clear()
        self._dials, self._wanted, self._waiting, self.undrawn = dials, wanted, False, []
        self._work.drop()
        columns = 3 if len(wanted) > 4 else 2 if len(wanted) > 1 else 1
        for number, cell in enumerate(self.cells):
            self._grid.removeWidget(cell)
            cell.setVisible(number < len(wanted))
            if dials and number < len(wanted):
                self._grid.addWidget(cell, *divmod(number, columns))
                cell.take(dials.dials[wanted[number]], self.values[wanted[number]], dials.run.model.features.lags > 0)
        for column in range(3):
            self._grid.setColumnStretch(column, int(column < columns))
        self._ask()

    def _turned(self, number: int, value: float) -> None:
        self.values[self._wanted[number]] = value
        self._ask()

    def _ask(self) -> None:
        """Keep one request under way, so that a moving slider is followed and nothing queues up behind it."""
        self._behind = self._waiting
        if (dials := self._dials) and not self._waiting:
            values, wanted, self._waiting = tuple(self.values), self._wanted, True
            self._work.ask(lambda _: dials.profiles(values, wanted), self._answered)

    def _answered(self, profiles: list[Profile]) -> None:
        assert self._dials is not None
        target = self._dials.target
        plots = target_plots(self._dials.run.history).profiles(profiles, target)
        self.undrawn = list(zip(self.cells, plots, strict=False))
        self.reading.setText(_in_words(profiles[0], target))
        self._timer.start()

    def _draw_one(self) -> None:
        if self.undrawn:
            cell, plot = self.undrawn.pop(0)
            cell.draw(plot)
            if not self.undrawn:
                self._waiting = False
                if self._behind:
                    self._ask()
        if not self.undrawn:
            self._timer.stop()


def _in_words(profile: Profile, target: int) -> str:
    """Return the prediction where the dials stand, as markup. For classes it is the legend too."""
    run, predicted, at = profile.run, profile.predicted, profile.current
    if run.classes:
        words = " &nbsp; ".join(
            f'<span style="color:{colour}">{"━╍"[number % 2] * 2}</span>&nbsp;'
            f"{escape(elided(run.classes[index], 12))}&nbsp;"
            f"<b>{localised(f'{predicted.values[at, index]:.1%}')}</b>"
            for number, (index, colour) in enumerate(zip(classes_drawn(profile), RUN_COLOURS, strict=False))
        )
    else:
        score = run.evaluation.scores[target]
        value = f"{localised(figure(predicted.values[at, target], score.rmse))} {score.unit}".strip()
        words = f"{escape(elided(score.target, 30))} <b>{escape(value)}</b>"
        if predicted.low is not None and predicted.high is not None and np.isfinite(predicted.low[at, target]):
            low, high = (localised(figure(limit[at, target], score.rmse)) for limit in (predicted.low, predicted.high))
            words += f", 95% interval {low} to {high}"
    return words + "<br><b>These values lie away from the training rows.</b>" * bool(predicted.outside[at])
