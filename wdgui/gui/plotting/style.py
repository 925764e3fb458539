"""The fonts of a plot, and the colours of all but its series. Both follow the application's."""

from enum import Enum

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPalette
from PySide6.QtWidgets import QApplication

from wdgui.plots.labels import broken


class Ink(Enum):
    """The opacity of the theme's text over its background."""

    GRID, AXIS, MUTED, TEXT = 18, 90, 185, 255

    @property
    def colour(self) -> QColor:
        colour = QApplication.palette().color(QPalette.ColorRole.Text)
        colour.setAlpha(self.value)
        return colour


def small_font() -> QFont:
    font = QApplication.font()
    font.setPointSizeF(0.9 * font.pointSizeF())
    return font


def title_font(compact: bool) -> QFont:
    font = small_font() if compact else QApplication.font()
    font.setBold(True)
    return font


def fitted_lines(text: str, metrics: QFontMetricsF, room: float) -> list[str]:
    """Return the lines of a text. One that is too long is broken in two, and if need be cut in the middle."""
    lines = broken(text, lambda line: metrics.horizontalAdvance(line) <= room)
    return [metrics.elidedText(line, Qt.TextElideMode.ElideMiddle, room) for line in lines]
