"""Starting Qt."""

import gc
import signal
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from wdgui.data.examples import RESOURCES

if TYPE_CHECKING:
    from wdgui.gui.shell.window import Window

# Painting leaves and re-enters Python hundreds of times, and each time waits this long for a busy worker.
SWITCH_SECONDS = 0.0002
BETWEEN_STEPS_MS = 60


def application() -> QApplication:
    existing = QApplication.instance()
    app = existing if isinstance(existing, QApplication) else QApplication(sys.argv[:1])
    app.setApplicationName("wdgui")
    app.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
    sys.setswitchinterval(SWITCH_SECONDS)
    return app


def open_window(file: str | None = None, example: str | None = None) -> "Window":
    """Show the first screen, and only then load the data, the rest of the window and TensorFlow."""
    gc.disable()  # what is imported and built here lives as long as the program
    from wdgui.gui.dialogs.fault import FaultDialog
    from wdgui.gui.shell.precompiler import Precompiler
    from wdgui.gui.shell.window import Window

    app = application()
    window = Window()
    FaultDialog(window).listen()
    if not window.isMaximized():
        window.resize(window.size().boundedTo(window.screen().availableSize()))
    window.show()
    gc.freeze()
    app.processEvents()
    if file:
        window.open(Path(file))
    elif example:
        window.workspace.open_example(example)
    parts = (lambda: window.workbench, lambda: (window.results.data.pulses, window.results.data.relation.plot))
    _in_turn(window, partial(import_module, "pyqtgraph"), *parts, window.workspace.workers.warm_up)
    Precompiler(window, window.workspace)
    return window


def _in_turn(window: "Window", *steps: Callable[[], object]) -> None:
    """Give each step of loading a turn of the event loop to itself."""

    def take_step() -> None:
        steps[0]()
        gc.freeze()
        _in_turn(window, *steps[1:])

    if steps:
        QTimer.singleShot(BETWEEN_STEPS_MS, window, take_step)


def run_window(file: str | None, example: str | None) -> int:
    window = open_window(file, example)
    signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, window, window.close))
    return application().exec()
