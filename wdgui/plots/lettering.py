"""The words of a figure. They are placed once, and then painted or written as SVG text."""

from dataclasses import dataclass
from html import escape

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter

from wdgui.plots.axes import one_line

FAMILIES = ("Helvetica", "Arial", "Liberation Sans", "Nimbus Sans")  # of equal widths, so the layout holds anywhere
ANCHORS = {0.0: "start", 0.5: "middle", 1.0: "end"}
BASELINE = 0.35  # of the size, below the middle of a line


@dataclass(frozen=True)
class Label:
    """One line, centred on `y`, with the share `anchor` of its width before `x`. A `turned` one reads upwards."""

    text: str
    x: float
    y: float
    size: int
    anchor: float
    room: float = 1e4  # a wider text loses its middle
    bold: bool = False
    turned: bool = False

    @property
    def fitted(self) -> str:
        metrics = QFontMetricsF(_font(self.size, self.bold))
        return metrics.elidedText(one_line(self.text), Qt.TextElideMode.ElideMiddle, self.room + 1)

    def paint(self, painter: QPainter) -> None:
        text = self.fitted
        painter.save()
        painter.setFont(_font(self.size, self.bold))
        painter.setPen(Qt.GlobalColor.black)
        painter.translate(self.x, self.y)
        painter.rotate(-90 * self.turned)
        painter.drawText(QPointF(-self.anchor * width_of(text, self.size, self.bold), BASELINE * self.size), text)
        painter.restore()

    def as_svg(self) -> str:
        """Qt would cut the line into a piece for each font, and those overlap where a viewer has other fonts."""
        place = f"translate({self.x:.1f} {self.y:.1f})" + " rotate(-90)" * self.turned
        look = f'font-family="{", ".join(FAMILIES)}, sans-serif" font-size="{self.size}"'
        look += ' font-weight="bold"' * self.bold
        anchoring = f'y="{BASELINE * self.size:.1f}" text-anchor="{ANCHORS[self.anchor]}"'
        return f'<text transform="{place}" {anchoring} {look}>{escape(self.fitted)}</text>\n'


def width_of(text: str, size: int, bold: bool = False) -> float:
    return QFontMetricsF(_font(size, bold)).horizontalAdvance(one_line(text))


def _font(size: int, bold: bool) -> QFont:
    font = QFont(FAMILIES)
    font.setPixelSize(size)
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font
