"""The widget that draws any plot. The pointer reads its values, picks its rows and zooms it."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QEnterEvent, QKeyEvent, QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QMenu, QToolButton

from wdgui.gui.controls.building import configured, timer
from wdgui.gui.plotting.axis import AxisItem
from wdgui.gui.plotting.figure_dialog import FigureDialog
from wdgui.gui.plotting.frame import PlotFrame
from wdgui.gui.plotting.items import ITEMS, update
from wdgui.gui.plotting.readout import Readout, nearest, reading
from wdgui.gui.plotting.saving import Saver
from wdgui.plots.description import Area, Handle, Line, Plot, Points, Series
from wdgui.plots.scales import can_rescale, rescaled

NOTICE_MS = 4000


class PlotView(PlotFrame):
    """`items_drawn` holds the item of each series of the `description`, by key.

    A `compact` view cannot be zoomed.
    """

    clicked = Signal(float, float)  # at these values of the axes
    row_picked = Signal(object, int)  # the `run` of a series of points, and one of its `rows`
    rows_boxed = Signal(object)  # indices among the plot's `selectable` points
    dragged = Signal(float)  # where its Handle was let go

    def __init__(self, name: str = "", compact: bool = False, labelled: bool = True) -> None:
        super().__init__(compact, labelled)
        self.items_drawn: dict[str, Any] = {}
        self._name = name
        self._subject: object = None
        self._given, self._logarithmic = Plot(), dict[str, bool]()  # the scales that the user has chosen, by side
        self.readout = Readout(self)
        self.setAccessibleName(name)
        self.plotItem.setMouseEnabled(not compact, not compact)
        self.zoom.moved.connect(self.readout.hide)
        self.zoom.toggled.connect(self._offer_way_back)
        self.zoom.boxed.connect(self._select)
        self.scene().sigMouseClicked.connect(self._click)
        self.describe(self.description)

    def draw(self, plot: Plot, subject: object = None) -> None:
        """Show a plot, reusing the items of the last. A zoom lasts while the `subject` and the axes' labels do."""
        self._given, plot = plot, rescaled(plot, **self._logarithmic)
        last = self.description
        self.zoom.describe(plot.x, plot.y, subject)
        self._subject = subject
        self.describe(plot)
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
        self.zoom.may_box = plot.selectable is not None
        self.setAccessibleName(self._name or plot.title or self.accessibleName())

    def _upright_axis(self, series: Series) -> AxisItem:
        return self.right_axis if series.on_right else self.y_axis

    def apply_theme(self) -> None:
        super().apply_theme()
        if self.description.series:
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

    def _offer_way_back(self, zoomed_in: bool) -> None:
        self.way_back.adjustSize()
        self.way_back.move(self.data_area().topLeft() + QPoint(4, 0))
        self.way_back.setVisible(zoomed_in)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Home:
            self.zoom.go_back()
        elif event.matches(QKeySequence.StandardKey.Copy) and self.items_drawn:
            self.saver.copy(self.as_zoomed())
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.compact:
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
        self.readout.say([legend, *values], pointer, self.data_area())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self.read_out(event.position().toPoint())

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.readout.hide()
        self.menu_button.hide()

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
        for text, act in (
            ("Edit as a figure…", lambda: FigureDialog(self, self.as_zoomed()).show()),
            ("Copy figure", lambda: self.saver.copy(self.as_zoomed())),
            ("Save as SVG, PDF or PNG…", lambda: self.saver.save_figure(self.as_zoomed())),
            ("Save its numbers as CSV…", lambda: self.saver.save_numbers(self.description)),
        ):
            menu.addAction(text, act).setEnabled(drawn)
        menu.addSeparator()
        menu.addActions(self.actions())
        menu.addAction("Show all", self.zoom.go_back).setEnabled(self.zoom.zoomed_in)
        for side in "xy":
            action = menu.addAction(f"Logarithmic {side} axis")
            action.setCheckable(True)
            action.setChecked(getattr(self.description, side).log)
            action.setEnabled(can_rescale(self._given, side) and not self.compact)
            action.toggled.connect(partial(self._rescale, side))
        return menu

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu().popup(event.globalPos())

    @cached_property
    def menu_button(self) -> QToolButton:
        """It shows under the pointer, for those who would not try the right button."""
        button = configured(QToolButton(self), text="⋯", autoRaise=True, focusPolicy=Qt.FocusPolicy.NoFocus)
        configured(button, toolTip="Edit, copy or save this plot", accessibleName="Menu of the plot")
        button.setFixedSize(button.sizeHint())
        button.clicked.connect(lambda: self.menu().popup(button.mapToGlobal(button.rect().bottomLeft())))
        return button

    def enterEvent(self, event: QEnterEvent) -> None:
        super().enterEvent(event)
        self.menu_button.move(self.width() - self.menu_button.width() - 2, 2)
        self.menu_button.setVisible(bool(self.items_drawn))

    @cached_property
    def saver(self) -> Saver:
        saver = Saver(self)
        saver.said.connect(self._notify)
        return saver

    @cached_property
    def notice(self) -> Readout:
        return Readout(self)

    @cached_property
    def _notice_timer(self) -> QTimer:
        return timer(self, NOTICE_MS, self.notice.hide, once=True)

    def _notify(self, text: str) -> None:
        self.notice.say([text], self.data_area().bottomLeft(), self.data_area())
        self._notice_timer.start()
