"""Figures as SVG, PDF and PNG, and the menu that saves a plot."""

import re
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Thread

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSizeF, Qt, Signal
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QWidget

from wdgui.errors import UserError
from wdgui.files import exists, is_hdf5, replacing
from wdgui.plots.axes import one_line
from wdgui.plots.figure import Figure
from wdgui.plots.painting import DOTS_AN_INCH, SIZE, Painting

FIGURE_FILTERS = {"SVG drawing (*.svg)": ".svg", "PDF drawing (*.pdf)": ".pdf", "PNG image, 300 dpi (*.png)": ".png"}
TABLE_FILTERS = {"CSV table (*.csv)": ".csv"}


def start_qt() -> None:
    """Make it possible to draw where there is no window, and perhaps no display."""
    if QApplication.instance() is None:
        QApplication(["wdgui", *(["-platform", "offscreen"] if sys.platform == "linux" else [])])


def rendered(figure: Figure, suffix: str, titled: bool = True) -> bytes:
    """Return the contents of a file that ends in `suffix`."""

    def paint_on(device: QPaintDevice) -> None:
        with QPainter(device) as painter:
            for label in Painting(figure, painter, titled).paint():
                label.paint(painter)

    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if suffix == ".svg":
        drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, SVG Tiny, cannot clip
        drawing.setOutputDevice(buffer)
        drawing.setResolution(DOTS_AN_INCH)
        drawing.setSize(SIZE)
        drawing.setViewBox(QRect(0, 0, SIZE.width(), SIZE.height()))
        drawing.setTitle(one_line(figure.title))
        drawing.setDescription("")
        with QPainter(drawing) as painter:
            words = "".join(label.as_svg() for label in Painting(figure, painter, titled).paint())
        return bytes(buffer.data().data()).replace(b"</svg>", f"{words}</svg>".encode())
    if suffix == ".pdf":
        document, inches = QPdfWriter(buffer), QSizeF(SIZE) / DOTS_AN_INCH
        document.setResolution(DOTS_AN_INCH)
        document.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
        document.setPageMargins(QMarginsF())
        document.setTitle(one_line(figure.title))
        paint_on(document)
    else:
        image = QImage(SIZE, QImage.Format.Format_ARGB32_Premultiplied)  # with alpha, text gets no coloured fringes
        paint_on(image)
        image.setDotsPerMeterX(round(DOTS_AN_INCH / 0.0254))
        image.setDotsPerMeterY(image.dotsPerMeterX())
        QImageWriter(buffer, b"png").write(image.convertToFormat(QImage.Format.Format_RGB32))
    return bytes(buffer.data().data())


def save_figure(figure: Figure, path: str | Path) -> None:
    suffix = Path(path).suffix.lower()
    if suffix not in FIGURE_FILTERS.values():
        raise UserError(f"{path} does not say what kind of figure to save; end its name in .svg, .pdf or .png.")
    if is_hdf5(path):
        raise UserError(f"{path} is an HDF5 file, which a figure must not replace; choose another name.")
    with replacing(path) as temporary:
        temporary.write_bytes(rendered(figure, suffix))


class NotSaved(QMessageBox):
    """Stays unseen unless a save in another thread ends with a message."""

    ended = Signal(str)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(QMessageBox.Icon.Warning, "Not saved", "", parent=parent)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.ended.connect(self._tell)

    def _tell(self, message: str) -> None:
        self.setText(message)
        if message:
            self.open()
        else:
            self.deleteLater()


def ask_and_save(parent: QWidget, filters: dict[str, str], save: Callable[[str], None], title: str) -> None:
    """Ask for a file, whose name gets the chosen kind's ending if it has none, and save it in another thread."""
    name = re.sub(r"\W+", "_", title.lower()).strip("_") or "plot"
    chosen, kind = QFileDialog.getSaveFileName(parent, "Save the plot", name, ";;".join(filters))

    def write(box: NotSaved) -> None:
        path, message = chosen, ""
        try:
            if Path(path).suffix.lower() not in filters.values() and exists(path := path + filters[kind]):
                raise UserError(f"{path} exists already. To replace it, choose it by its whole name.")
            save(path)
        except UserError as error:
            message = str(error)
        with suppress(RuntimeError):  # the plot's window has been closed
            box.ended.emit(message)

    if chosen:
        Thread(target=write, args=(NotSaved(parent),)).start()
