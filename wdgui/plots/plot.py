"""What all plots share: what they are given, their look, and items that are reused from draw to draw."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape, unescape
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QPalette
from PySide6.QtWidgets import QApplication, QMenu

from wdgui.data.table import Table
from wdgui.data.writers.csv_file import write_csv
from wdgui.plots.axes import one_line
from wdgui.plots.figure import Figure
from wdgui.plots.legend import Legend
from wdgui.plots.marks import extent, marks_of, pixel
from wdgui.plots.saving import FIGURE_FILTERS, TABLE_FILTERS, ask_and_save, save_figure
from wdgui.plots.view import View
from wdgui.run.history import History
from wdgui.run.record import Run

# Okabe and Ito's colours, which stay apart for colour-blind eyes, on light and on dark.
BLUE, ORANGE, GREEN, PURPLE, SKY, RED = "#1a82c4", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"
RUN_COLOURS = (BLUE, ORANGE, GREEN, PURPLE, SKY, RED)
GREY = "#8c8c8c"
RUN_SYMBOLS = dict(zip(RUN_COLOURS, ("o", "s", "t", "d", "t1", "star"), strict=True))


@dataclass(frozen=True)
class Shown:
    """A run to draw. One that is still training has only a history. `target` counts from 0."""

    name: str
    colour: str
    history: History
    run: Run | None = None
    target: int = 0


def with_unit(label: str, unit: str) -> str:
    return f"{label} ({unit})" if unit and unit not in label else label


def signed(value: float, decimals: int = 2) -> str:
    return f"{value:.{decimals}f}".replace("-", "−")


def faded(colour: str, alpha: int) -> QColor:
    result = QColor(colour)
    result.setAlpha(alpha)
    return result


class Plot(View):
    """A subclass fills in `compose`. `items_drawn` holds what is on the plot, by key."""

    heading = ""
    awaiting = ""  # shown while there is nothing to draw
    needs = ""  # the part of a History that it draws, where only some methods leave one
    legend_shown = True  # in the window; a saved figure always has it

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(self.heading)
        self.setMinimumSize(240, 150)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)  # partial ones leave specks
        self._shown: Sequence[Shown] = ()
        self._legend = Legend()
        self.plotItem.layout.removeItem(self.plotItem.getAxis("top"))
        self.plotItem.layout.addItem(self._legend, 1, 0, 1, 3)
        self._message = pg.LabelItem(parent=self.plotItem.vb)
        self._message.anchor((0.5, 0.5), (0.5, 0.5))
        self.plotItem.layout.setContentsMargins(4, 2, 18, 4)
        self._apply_theme()

    def compose(self, shown: Sequence[Shown]) -> None:
        raise NotImplementedError

    @classmethod
    def applies_to(cls, run: Shown) -> bool:
        return not cls.needs or getattr(run.history, cls.needs) is not None

    def draw(self, shown: Sequence[Shown]) -> None:
        """Draw these runs. The first is the one in focus, and the others are overlaid."""
        if [s.name for s in shown] != [s.name for s in self._shown]:
            self.forget_zoom()
        self._shown, self._entries = shown, {}
        if shown:
            self.compose(shown)
        for key in self.items_drawn.keys() - self._entries.keys():
            self.plotItem.removeItem(self.items_drawn.pop(key))
        entries = [(self.items_drawn[key], one_line(text)) for key, text in self._entries.items() if text]
        self._legend.take(entries if self.legend_shown else [])
        self._message.setVisible(not self.items_drawn)
        for side in ("left", "bottom"):
            self.plotItem.getAxis(side).setVisible(bool(self.items_drawn))

    def show_all(self) -> None:
        super().show_all()
        self.draw(self._shown)  # some plots set their own ranges

    def name_axes(self, bottom: str, left: str, log: str = "") -> None:
        """Label the axes. Along those in `log` ("x", "y"), the data are given as base-10 logarithms."""
        self.plotItem.getAxis("bottom").describe(bottom, "x" in log)
        self.plotItem.getAxis("left").describe(left, "y" in log)

    def line(self, key: str, x: Any, y: Any, colour: Any, legend: str = "", dashed: bool = False, **more: Any) -> None:
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        width = more.pop("width", 2)  # thin, solid lines are the long ones, and Qt is quick only at one pixel
        pen = pg.mkPen(colour, width=1 if width == 1 and not dashed else width * pixel(), style=style)
        x, y = np.asarray(x, float), np.asarray(y, float)
        self.item(key, legend, pg.PlotCurveItem).setData(x, y, pen=pen, antialias=True, connect="finite", **more)

    def points(self, key: str, x: Any, y: Any, colour: Any, legend: str = "", size: int = 6, **more: Any) -> Any:
        item = self.item(key, legend, pg.ScatterPlotItem)
        item.setData(x=x, y=y, size=size, pen=None, brush=colour, **{"symbol": "o", **more})
        return item

    def guide(self, key: str, position: Any, angle: float, colour: Any = GREY) -> None:
        """Draw a dashed line right across the plot."""
        item = self.item(key, "", pg.InfiniteLine)
        item.setPos(position)
        item.setAngle(angle)
        item.setPen(pg.mkPen(colour, width=pixel(), style=Qt.PenStyle.DashLine))

    def item(self, key: str, legend: str, kind: Callable[[], Any]) -> Any:
        if key not in self.items_drawn:
            self.items_drawn[key] = kind()
            self.plotItem.addItem(self.items_drawn[key])
        self._entries[key] = legend
        return self.items_drawn[key]

    def figure(self) -> Figure:
        """Return what is drawn, over the range that the user has zoomed to, if any."""
        view, title = self.plotItem.vb, self.plotItem.titleLabel
        marks = [
            mark
            for key, item in sorted(self.items_drawn.items(), key=lambda pair: pair[1].zValue())
            for mark in marks_of(item, self._entries[key] or key, self._entries[key])
        ]
        across, up = (
            extent(marks, side) if automatic else limits
            for side, automatic, limits in zip("xy", view.autoRangeEnabled(), view.viewRange(), strict=True)
        )
        bottom = self.plotItem.getAxis("bottom").scale_over(*across)
        left = self.plotItem.getAxis("left").scale_over(*(up[::-1] if view.yInverted() else up))
        return Figure(unescape(title.text) if title.isVisible() else "", tuple(marks), bottom, left)

    def numbers(self) -> Table:
        return self.figure().numbers()

    def menu(self) -> QMenu:
        """Make the context menu. A subclass may add to it."""
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Show all", self.go_back).setEnabled(self.zoomed_in)
        for label, save in (("Save as SVG, PDF or PNG…", self._save), ("Save its numbers as CSV…", self._save_numbers)):
            menu.addAction(label, save).setEnabled(bool(self.items_drawn))
        return menu

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu().popup(event.globalPos())

    def _save(self) -> None:
        figure = self.figure()
        ask_and_save(self, FIGURE_FILTERS, lambda path: save_figure(figure, path), self.heading)

    def _save_numbers(self) -> None:
        numbers = self.numbers()
        ask_and_save(self, TABLE_FILTERS, lambda path: write_csv(numbers, path), self.heading)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and "_message" in vars(self):
            self._apply_theme()

    def _apply_theme(self) -> None:
        palette = QApplication.palette()
        paper, ink = palette.color(QPalette.ColorRole.Base), palette.color(QPalette.ColorRole.Text)
        self.setBackground(paper)
        self.plotItem.setTitle(escape(self.heading), color=ink.name(), bold=True, size="10pt")
        for side in ("left", "bottom"):
            self.plotItem.getAxis(side).setPen(GREY)
            self.plotItem.getAxis(side).setTextPen(ink)
        self._message.setText(self.awaiting, color=GREY)
        self.draw(self._shown)
