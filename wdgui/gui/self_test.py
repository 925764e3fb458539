"""The self-test's check of drawing."""

import sys

from PySide6.QtGui import QImage
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from wdgui.data.examples import RESOURCES
from wdgui.gui import theme
from wdgui.gui.plotting.view import PlotView
from wdgui.plots.runs.catalogue import describe
from wdgui.plots.runs.shown import Shown
from wdgui.run.record import Run


def draws(run: Run) -> bool:
    """Tell whether the theme and the icons are there, and a run's plots put ink on the page that empty plots do not."""
    if QApplication.instance() is None:  # there may be no display
        QApplication(["wdgui", *(["-platform", "offscreen"] if sys.platform == "linux" else [])])
    theme.apply(theme.LIGHT)
    if not QSvgRenderer(str(RESOURCES / "icons/train.svg")).isValid():
        return False
    for name in ("errors", "agreement"):
        plot = PlotView()
        plot.draw(describe(name, [Shown.of(run)]))
        image = plot.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
        pixels = memoryview(image.constBits()).cast("I")
        plot.close()
        if sum((pixel & 255) > (pixel >> 16 & 255) + 60 for pixel in pixels) < 100:  # blue pixels
            return False
    return True
