"""Train 200 times in one window, cycling through ten settings, and count threads, widgets, objects and memory.

The window keeps every run in its list, so memory must grow by what a run holds, and by no more.
"""

import gc
import os
import sys
import tempfile
import time
from dataclasses import dataclass

import psutil
from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer
from PySide6.QtWidgets import QApplication, QGraphicsView

from wdgui.cli.window import has_display
from wdgui.gui.application import open_window
from wdgui.gui.shell.window import Window
from wdgui.settings import Settings

MIXED = (
    {"method": "fixed", "epochs": 60},
    {"method": "early-stopping", "epochs": 80},
    {"method": "estimate", "networks": 20, "epochs": 60},
    {"method": "fixed", "optimizer": "adam", "epochs": 20, "hidden": (6, 4), "activation": "relu"},
    {"method": "trace", "networks": 2, "epochs": 30},
    {"method": "evidence", "epochs": 15},
    {"method": "schedule", "epochs": 120},
    {"method": "fixed", "optimizer": "lm", "epochs": 10, "hidden": (3,)},
    {"method": "fixed", "epochs": 40, "inputs": ("x1",)},
    {"method": "auto", "effort": "quick", "epochs": 30},
)


@dataclass(frozen=True)
class Census:
    threads: int
    widgets: int
    qt_objects: int
    plot_items: int
    open_files: int
    megabytes: int

    @classmethod
    def of(cls, window: Window) -> "Census":
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        process = psutil.Process()
        return cls(
            process.num_threads(),
            len(QApplication.allWidgets()),
            len(window.findChildren(QObject)),
            sum(len(view.items()) for view in window.findChildren(QGraphicsView)),
            len(process.open_files()),
            round(process.memory_info().rss / 1e6),
        )


def settle(window: Window) -> None:
    loop, workspace = QEventLoop(), window.workspace
    while True:
        QTimer.singleShot(10, loop.quit)
        loop.exec()
        if not (workspace.workers.busy or workspace.workers.computing or window.results.stale):
            return


def cycle(window: Window, choices: tuple[dict, ...]) -> Census:
    """Train once with each of the settings, and look at another tab each time."""
    tabs, runs = window.results.tabs, len(window.workspace.runs.all)
    for index, values in enumerate(choices):
        window.workspace.train(Settings.of(target="y", **values))
        settle(window)
        shown = [tab for tab in range(tabs.count()) if tabs.isTabVisible(tab)]
        tabs.setCurrentIndex(shown[index % len(shown)])
        settle(window)
    assert len(window.workspace.runs.all) == runs + len(choices), window.alert.text()
    return Census.of(window)


def main() -> None:
    if not has_display():
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    with tempfile.TemporaryDirectory() as folder:
        os.environ["WDGUI_DATA"] = folder
        window = open_window(example="bilinear")
        settle(window)
        for _ in range((int(sys.argv[1]) if len(sys.argv) > 1 else 200) // len(MIXED)):
            started = time.process_time()
            census, runs = cycle(window, MIXED), len(window.workspace.runs.all)
            print(f"{runs:3} runs: {census}, {time.process_time() - started:.1f} s of CPU", flush=True)
        window.shut_down()


if __name__ == "__main__":
    main()
