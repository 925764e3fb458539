"""Working the real window from a script, while a 1 ms timer measures the turns of its event loop."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QFileDialog

from wdgui.cli.window import has_display
from wdgui.gui.application import open_window


class Driver:
    """Each step returns its turns, in seconds."""

    def __init__(self) -> None:
        if not has_display():
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        self.window = open_window()
        self.workspace = self.window.workspace

    def idle(self) -> bool:
        return not (
            self.workspace.workers.busy or self.window.output_commands.busy or self.window.sidebar.pause.isActive()
        )

    def do(self, act: Callable[[], object], until: Callable[[], object] | None = None) -> np.ndarray:
        loop, ticks = QEventLoop(), [time.perf_counter()]

        def tick() -> None:
            ticks.append(time.perf_counter())
            if (until or self.idle)():
                loop.quit()

        timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(tick)
        act()
        timer.start()
        loop.exec()
        timer.stop()
        return np.diff(ticks)

    def rest(self, seconds: float) -> np.ndarray:
        end = time.perf_counter() + seconds
        return self.do(lambda: None, lambda: time.perf_counter() > end)

    def open(self, path: Path) -> np.ndarray:
        return self.do(lambda: self.window.open(path))

    def choose(self, **settings: object) -> np.ndarray:
        return self.do(lambda: [self.window.sidebar.fields[name].put(value) for name, value in settings.items()])

    def train(self, until: Callable[[], object] | None = None) -> np.ndarray:
        return self.do(self.window.commands.train.trigger, until)

    def write(self, act: Callable[[], object], path: Path) -> np.ndarray:
        with patch.object(QFileDialog, "getSaveFileName", return_value=(str(path), "")):
            return self.do(act)

    def predict(self, path: Path) -> np.ndarray:
        self.window.output_commands.predict.trigger()
        dialog = self.window.output_commands.dialogs[self.workspace.runs.focus]
        turns = self.do(lambda: dialog.files.predict([path]))
        dialog.reject()
        return turns

    def shut_down(self) -> None:
        self.window.shut_down()
