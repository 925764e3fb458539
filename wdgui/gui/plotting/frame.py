"""What surrounds a plot's data: its title, legend, axes and grid, and the room that each gets."""

from html import escape

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QLineF, QRect, QRectF, QSize
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QApplication

from wdgui.gui.plotting.axis import AxisItem
from wdgui.gui.plotting.legend import Legend
from wdgui.gui.plotting.style import Ink, fitted_lines, small_font, title_font
from wdgui.gui.plotting.zoom import ZoomBox
from wdgui.plots.description import Axis, Heatmap, Plot
from wdgui.plots.labels import one_line

LEAST_DATA_HEIGHT = 150  # pixels, as all lengths here
MARGIN, COMPACT_MARGIN, UNDER_HEADING = 8, 3, 7
USUAL_AXIS_WIDTH, MENU_WIDTH, AFTER_TITLE = 60, 24, 20
UNLIMITED = 1e6  # the room for a text until the plot is arranged


class PlotFrame(pg.PlotWidget):
    """It is arranged before each frame is painted, so that none shows the parts of one plot in the places of another.

    A `compact` one has small letters and margins. One that is not `labelled` has no legend, and no labels on its axes.
    """

    def __init__(self, compact: bool, labelled: bool) -> None:
        axes = {side: AxisItem(side, labelled) for side in ("bottom", "left", "right")}
        super().__init__(viewBox=ZoomBox(), axisItems=axes, enableMenu=False)
        self.x_axis, self.y_axis, self.right_axis = axes.values()
        self.description, self.zoom = Plot(), self.plotItem.vb
        self.compact, self._labelled, self._margin = compact, labelled, COMPACT_MARGIN if compact else MARGIN
        self.legend, self._title_item = Legend(self.plotItem), self.plotItem.titleLabel
        self._placeholder = pg.LabelItem(parent=self.zoom)
        self._placeholder.anchor((0.5, 0.5), (0.5, 0.5))
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)  # partial ones leave specks
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # the background holds the grid
        self.plotItem.hideButtons()
        self.plotItem.layout.removeItem(self._title_item)
        self._title_item.setMaximumHeight(-1)
        del self._title_item.opts["size"]
        self._title_item.item.document().setDocumentMargin(0)
        self._title_item.item.setFont(title_font(compact))
        self._title_metrics = QFontMetricsF(title_font(compact))
        self._title_item.show()
        for axis in axes.values():
            axis.label.setFont(small_font() if compact else QApplication.font())
        self.apply_theme()

    def describe(self, plot: Plot) -> None:
        if plot.title != self.description.title:
            _write(self._title_item, plot.title, UNLIMITED, Ink.TEXT)
        self.description = plot
        for item, axis in ((self.x_axis, plot.x), (self.y_axis, plot.y), (self.right_axis, plot.right)):
            earlier, item.axis = item.axis, axis or Axis()
            if item.axis.caption != earlier.caption:
                item.write_label(UNLIMITED)
            if item.isVisible() != (needed := bool(axis and plot.series)):
                self.plotItem.showAxis(item.orientation, needed)
        if plot.right:
            self.right_axis.span(*plot.y.extent(series.y for series in plot.series if not series.on_right))
        self.legend.take([series for series in plot.series if series.legend and self._labelled])
        self.updateGeometry()
        self.viewport().update()

    def minimumSizeHint(self) -> QSize:
        """Ask for the data's least height, and for a line of each text around them; two for a legend of several."""
        lines = bool(self.description.title) + min((len(self.legend.entries) + 1) // 2, 2)
        around = lines * (self.legend.row_height + 1) + UNDER_HEADING + self.x_axis.thickness() + 2 * self._margin
        return QSize(130 if self.compact else 200, LEAST_DATA_HEIGHT + around)

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def height_for(self, width: int) -> int:
        """Return the height at which the data have their least, and the legend is whole."""
        room, title = width - 2 * self._margin, self._title_height()
        rows = 0 if self._fits_beside_title(room) else self.legend.rows_within(room)
        heading = title + rows * self.legend.row_height + UNDER_HEADING
        return LEAST_DATA_HEIGHT + round(heading) + self.x_axis.thickness() + 2 * self._margin

    def _title_height(self) -> float:
        return self._title_item.itemRect().height() + 2 if self.description.title else 0

    def _fits_beside_title(self, room: float) -> bool:
        taken = self._title_metrics.horizontalAdvance(self.description.title) + AFTER_TITLE + MENU_WIDTH
        return bool(self.description.title) and self.legend.length() <= room - taken

    def data_area(self) -> QRect:
        return self.mapFromScene(self.zoom.sceneBoundingRect()).boundingRect()

    def paintEvent(self, event: QPaintEvent) -> None:
        earlier = self.zoom.size()
        self._arrange()
        if self.zoom.size() != earlier:  # the margins around the data, and so the ticks, depend on it
            self._arrange()
        super().paintEvent(event)

    def _arrange(self) -> None:
        """The heights come first, since the upright ticks, and so the widths, follow from them."""
        plot, margin = self.description, self._margin
        width, height = self.width() - 2 * margin, self.height() - 2 * margin
        self.x_axis.write_label(width)
        height -= (below := self.x_axis.take_room())
        height -= (above := self._arrange_heading(width, height))
        tall = min(height, width - USUAL_AXIS_WIDTH) if plot.square else height
        self.scene().prepareForPaint()
        for axis in (self.y_axis, self.right_axis):
            axis.write_label(tall + below)
            axis.choose_ticks(tall)
            width -= axis.take_room()
        side = min(tall, width - margin)
        self._set_margins(above, *((height - side, width - margin - side) if plot.square else (0, 0)))
        self.x_axis.choose_ticks(self.zoom.width())
        for axis in (self.x_axis, self.y_axis, self.right_axis):
            axis.resizeEvent()

    def _arrange_heading(self, width: float, height: float) -> float:
        """Write the title and the legend, which takes no room that the data need. Return their height."""
        plot, margin = self.description, self._margin
        _write(self._title_item, plot.title, width - MENU_WIDTH, Ink.TEXT)
        _write(self._placeholder, "" if plot.series else plot.placeholder, width - margin, Ink.MUTED)
        self._title_item.setPos(margin, margin)
        title = self._title_height()
        if self._fits_beside_title(width):
            self.legend.setPos(margin + self._title_item.itemRect().width() + AFTER_TITLE, margin)
            self.legend.flow(self.legend.length(), 1)
            return round(title) + UNDER_HEADING
        rows = int(height - title - UNDER_HEADING - LEAST_DATA_HEIGHT) // self.legend.row_height
        self.legend.setPos(margin, margin + title)
        return round(title + self.legend.flow(width, max(rows, 1))) + UNDER_HEADING

    def _set_margins(self, above: float, below: float, beside: float) -> None:
        margin, layout = self._margin, self.plotItem.layout
        margins = margin + beside // 2, margin + above, 2 * margin + beside - beside // 2, margin + below
        if margins != layout.getContentsMargins():
            layout.setContentsMargins(*margins)
        self.plotItem.resize(self.width(), self.height())  # the earlier margins may have kept it larger
        layout.activate()
        self.scene().prepareForPaint()

    def drawBackground(self, painter: QPainter, area: QRectF | QRect) -> None:
        super().drawBackground(painter, area)
        box, series = self.zoom.sceneBoundingRect(), self.description.series
        if series and not any(isinstance(each, Heatmap) for each in series):
            painter.setPen(Ink.GRID.colour)
            for x in self.x_axis.grid_lines():
                painter.drawLine(QLineF(x, box.top(), x, box.bottom()))
            for y in self.y_axis.grid_lines():
                painter.drawLine(QLineF(box.left(), y, box.right(), y))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and "_placeholder" in vars(self) and not self.closed:
            self.apply_theme()

    def apply_theme(self) -> None:
        self.setBackground(QApplication.palette().color(QPalette.ColorRole.Base))
        for axis in (self.x_axis, self.y_axis, self.right_axis):
            axis.setTextPen(Ink.TEXT.colour)


def _write(label: pg.LabelItem, text: str, room: float, ink: Ink) -> None:
    markup = "<br>".join(map(escape, fitted_lines(one_line(text), QFontMetricsF(label.item.font()), room)))
    if (markup, ink.colour) != (label.text, label.opts["color"]):
        label.setText(markup, color=ink.colour)
        label.resize(0, 0)  # to the least that holds it
