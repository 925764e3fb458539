"""The widget that draws any plot. The pointer reads its values, picks its rows and zooms it."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from html import escape
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFontMetrics, QKeyEvent, QMouseEvent, QPalette, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QMenu, QToolButton

from wdgui.gui.controls.building import configured
from wdgui.gui.plotting.axis import AxisItem
from wdgui.gui.plotting.items import ITEMS, qt_colour, update
from wdgui.gui.plotting.legend import Legend
from wdgui.gui.plotting.readout import Readout, nearest, reading
from wdgui.gui.plotting.saving import ask_to_save_figure, ask_to_save_numbers
from wdgui.gui.plotting.zoom import ZoomBox
from wdgui.plots.colours import GREY, INK, PURPLE
from wdgui.plots.description import Area, Axis, Handle, Line, Plot, Points, Series
from wdgui.plots.labels import one_line
from wdgui.plots.scales import can_rescale, rescaled

TITLE_MARGIN = 32  # pixels


class PlotView(pg.PlotWidget):
    """`items_drawn` holds the item of each series of the `description`, by key.

    A `compact` view has small letters and cannot be zoomed. One that is not `labelled` leaves its legend and its axes'
    labels to a saved figure.
    """

    clicked = Signal(float, float)  # at these values of the axes
    row_picked = Signal(object, int)  # the `run` of a series of points, and one of its `rows`
    rows_boxed = Signal(object)  # indices among the plot's `selectable` points
    dragged = Signal(float)  # where its Handle was let go

    def __init__(self, name: str = "", compact: bool = False, labelled: bool = True) -> None:
        axes = {side: AxisItem(side, labelled) for side in ("bottom", "left", "right")}
        super().__init__(viewBox=ZoomBox(), axisItems=axes, enableMenu=False)
        self.x_axis, self.y_axis, self.right_axis = axes.values()
        self.description, self.zoom = Plot(), self.plotItem.vb
        self.items_drawn: dict[str, Any] = {}
        self._name, self._compact, self._labelled = name, compact, labelled
        self._subject: object = None
        self._given, self._logarithmic = Plot(), dict[str, bool]()  # the scales that the user has chosen, by side
        self.readout, self.legend = Readout(self), Legend()
        self._placeholder = pg.LabelItem(parent=self.zoom)
        self._lay_out()
        self.zoom.moved.connect(self.readout.hide)
        self.zoom.toggled.connect(lambda zoomed_in: self.way_back.setVisible(zoomed_in))
        self.zoom.boxed.connect(self._select)
        self.scene().sigMouseClicked.connect(self._click)
        self._apply_theme()

    def _lay_out(self) -> None:
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)  # partial ones leave specks
        self.plotItem.hideButtons()
        self.plotItem.layout.removeItem(self.plotItem.getAxis("top"))
        self.plotItem.layout.removeItem(self.plotItem.titleLabel)
        for row, item in enumerate((self.plotItem.titleLabel, self.legend)):
            self.plotItem.layout.addItem(item, row, 0, 1, 3)
        self.plotItem.layout.setContentsMargins(4, 6 if self._compact else 2, 18, 0 if self._compact else 4)
        self._placeholder.anchor((0.5, 0.5), (0.5, 0.5))
        if self._compact:
            self.plotItem.setMouseEnabled(False, False)
            small = self.font()
            small.setPointSizeF(0.9 * small.pointSizeF())
            for axis in (self.x_axis, self.y_axis):
                axis.setTickFont(small)
        else:
            self.setMinimumSize(240, 150)

    def draw(self, plot: Plot, subject: object = None) -> None:
        """Show a plot, reusing the items of the last. A zoom lasts while the `subject` and the axes' labels do."""
        self._given, plot = plot, rescaled(plot, **self._logarithmic)
        last, self.description = self.description, plot
        self.zoom.describe(plot.x, plot.y, subject)
        self._subject = subject
        self._describe_axes(plot)
        kinds = {series.key: type(series) for series in plot.series}
        for series in last.series:
            if kinds.get(series.key) is not type(series):
                self.plotItem.removeItem(self.items_drawn.pop(series.key))
        for order, series in enumerate(plot.series):
            if series.key not in self.items_drawn:
                self.items_drawn[series.key] = ITEMS[type(series)]()
                self.plotItem.addItem(self.items_drawn[series.key])
                if isinstance(series, Handle):
                    self.items_drawn[series.key].sigPositionChangeFinished.connect(self._let_go)
            item, up = self.items_drawn[series.key], self._upright_axis(series)
            item.setZValue(-1 if isinstance(series, Area) else order)
            update(item, series, plot.x.positions(series.x), (up.axis.positions(series.y) - up.shift) / up.stretch)
        self.legend.take([series for series in plot.series if series.legend and self._labelled])
        self.zoom.may_box = plot.selectable is not None
        self._placeholder.setVisible(not plot.series)
        if (plot.title, plot.placeholder) != (last.title, last.placeholder):
            self._write_texts()

    def _describe_axes(self, plot: Plot) -> None:
        for item, axis in ((self.x_axis, plot.x), (self.y_axis, plot.y), (self.right_axis, plot.right)):
            item.describe(axis or Axis())
            if item.isVisible() != (needed := bool(axis and plot.series)):
                self.plotItem.showAxis(item.orientation, needed)
        if plot.right:
            self.right_axis.span(*plot.y.extent(series.y for series in plot.series if not series.on_right))

    def _upright_axis(self, series: Series) -> AxisItem:
        return self.right_axis if series.on_right else self.y_axis

    def _write_texts(self) -> None:
        """The title is cut to fit, since pyqtgraph would widen the plot beyond the view for it."""
        plot, font = self.description, self.font()
        font.setPointSize(8 if self._compact else 10)
        font.setBold(True)
        room = self.width() - TITLE_MARGIN
        title = QFontMetrics(font).elidedText(one_line(plot.title), Qt.TextElideMode.ElideMiddle, room)
        self.setAccessibleName(self._name or plot.title or self.accessibleName())
        self.plotItem.setTitle(escape(title) or None, color=qt_colour(INK), bold=True, size=f"{font.pointSize()}pt")
        self._placeholder.setText(escape(plot.placeholder), color=GREY)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        if event and not self.closed and event.size().width() != event.oldSize().width():
            self._write_texts()
        super().resizeEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and "_placeholder" in vars(self):
            self._apply_theme()

    def _apply_theme(self) -> None:
        self.setBackground(QApplication.palette().color(QPalette.ColorRole.Base))
        for axis, colour in ((self.x_axis, INK), (self.y_axis, INK), (self.right_axis, PURPLE)):
            axis.setPen(GREY)
            axis.setTextPen(qt_colour(colour))
        self._write_texts()
        self.draw(self._given, self._subject)

    def _rescale(self, side: str, logarithmic: bool) -> None:
        self._logarithmic[side] = logarithmic
        self.draw(self._given, self._subject)

    def _let_go(self, handle: pg.InfiniteLine) -> None:
        self.dragged.emit(float(self.description.x.values(handle.value())))

    # Zooming

    @cached_property
    def way_back(self) -> QToolButton:
        button = configured(
            QToolButton(self), text="Show all", toolTip="Undo the zoom (Home)", focusPolicy=Qt.FocusPolicy.NoFocus
        )
        button.clicked.connect(self.zoom.go_back)
        return button

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Home:
            self.zoom.go_back()
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._compact:
            event.ignore()  # so that a panel around it scrolls
        else:
            super().wheelEvent(event)

    # Reading and picking

    def read_out(self, pointer: QPoint) -> None:
        if (place := self._place_at(self.mapToScene(pointer))) is None:
            self.readout.hide()
            return
        x, y, legend, up = place.x(), place.y(), "", self.y_axis
        if found := self._nearest(place, lambda series: isinstance(series, Line | Points)):
            series, index = found
            x, y = (float(positions[index]) for positions in self.items_drawn[series.key].getData())
            legend, up = series.legend, self._upright_axis(series)
        across, down = self.zoom.viewPixelSize()
        values = reading(self.x_axis.axis, x, across), reading(up.axis, up.stretch * y + up.shift, up.stretch * down)
        self.readout.say([legend, *values], pointer, self.mapFromScene(self.zoom.sceneBoundingRect()).boundingRect())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self.read_out(event.position().toPoint())

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.readout.hide()

    def _place_at(self, in_scene: QPointF) -> QPointF | None:
        box = self.zoom
        return box.mapSceneToView(in_scene) if self.items_drawn and box.sceneBoundingRect().contains(in_scene) else None

    def _nearest(self, place: QPointF, counts: Callable[[Series], bool]) -> tuple[Any, int] | None:
        among = {series.key: series for series in self.description.series if counts(series)}
        found = nearest({key: self.items_drawn[key] for key in among}, place, self.zoom.viewPixelSize())
        return (among[found[0]], found[1]) if found else None

    def _click(self, event: Any) -> None:
        if event.button() != Qt.MouseButton.LeftButton or (place := self._place_at(event.scenePos())) is None:
            return
        if found := self._nearest(place, lambda series: isinstance(series, Points) and series.rows is not None):
            points, index = found
            self.row_picked.emit(points.run, int(points.rows[index]))
        else:
            self.clicked.emit(float(self.description.x.values(place.x())), float(self.description.y.values(place.y())))

    def _select(self, box: QRectF) -> None:
        if points := self.description.selectable:
            x, y = self.description.x.positions(points.x), self.description.y.positions(points.y)
            inside = (box.left() <= x) & (x <= box.right()) & (box.top() <= y) & (y <= box.bottom())
            self.rows_boxed.emit(np.flatnonzero(inside))

    # Saving

    def as_zoomed(self) -> Plot:
        """Return the description, with the range in view as the limits of each axis that is not left automatic."""
        sides = (self.x_axis, 0), (self.y_axis, 1), (self.right_axis, 1)
        x, y, right = (self.zoom.limited(item.axis, item.range, index) for item, index in sides)
        return replace(self.description, x=x, y=y, right=self.description.right and right)

    def menu(self) -> QMenu:
        menu, drawn = QMenu(self), bool(self.items_drawn)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Show all", self.zoom.go_back).setEnabled(self.zoom.zoomed_in)
        for side in "xy":
            action = menu.addAction(f"Logarithmic {side} axis")
            action.setCheckable(True)
            action.setChecked(getattr(self.description, side).log)
            action.setEnabled(can_rescale(self._given, side) and not self._compact)
            action.toggled.connect(partial(self._rescale, side))
        menu.addAction("Save as SVG, PDF or PNG…", lambda: ask_to_save_figure(self, self.as_zoomed())).setEnabled(drawn)
        menu.addAction("Save its numbers as CSV…", lambda: ask_to_save_numbers(self, self.description)).setEnabled(
            drawn
        )
        return menu

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu().popup(event.globalPos())
