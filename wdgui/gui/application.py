"""Starting Qt."""

import signal
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon, QImage
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from wdgui.data.examples import RESOURCES
from wdgui.gui import theme
from wdgui.gui.dialogs.fault import FaultDialog
from wdgui.gui.plotting.view import PlotView
from wdgui.gui.shell.precompiler import Precompiler
from wdgui.gui.shell.window import Window
from wdgui.plots.runs.catalogue import describe
from wdgui.plots.runs.shown import Shown
from wdgui.run.record import Run

# Painting leaves and re-enters Python hundreds of times, and each time waits this long for a busy worker.
SWITCH_SECONDS = 0.0002


def application() -> QApplication:
    existing = QApplication.instance()
    app = existing if isinstance(existing, QApplication) else QApplication(sys.argv[:1])
    app.setApplicationName("wdgui")
    app.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
    sys.setswitchinterval(SWITCH_SECONDS)
    return app


def open_window(file: str | None = None, example: str | None = None) -> Window:
    """Show the window, and only then start to load the data and TensorFlow."""
    app = application()
    window = Window()
    FaultDialog(window).listen()
    if not window.isMaximized():
        window.resize(window.size().boundedTo(window.screen().availableSize()))
    window.show()
    app.processEvents()
    if file:
        window.open(Path(file))
    elif example:
        window.workspace.open_example(example)
    QTimer.singleShot(400, window, window.workspace.workers.warm_up)
    Precompiler(window, window.workspace)
    return window


def run_window(file: str | None, example: str | None) -> int:
    window = open_window(file, example)
    signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, window, window.close))
    return application().exec()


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
