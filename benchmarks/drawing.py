"""The longest turns of the event loop while the plots of 450,000 rows are drawn.

Each turn is given by the clock and in processor time of the window's thread, which other programs do not lengthen.
"""

import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QDialog

import wdgui
from wdgui.gui.application import application
from wdgui.gui.shell.window import Window

ROWS, QUIET_SECONDS = 450_000, 0.5
QUICK = {"method": "fixed", "epochs": 2, "hidden": 3, "networks": 2}


def make_sessions(folder: Path) -> list[Path]:
    random = np.random.default_rng(0)
    a, b, noise = random.normal(size=(3, ROWS))
    y = np.tanh(a) * b + a + 0.2 * noise
    cases = {
        "numbers": ({"a": a, "b": b, "y": y}, {}),
        "series": ({"time": np.arange(ROWS), "y": np.sin(np.arange(ROWS) / 9) + 0.2 * noise}, {"lags": 2}),
        "classes": ({"a": a, "b": b, "y": np.where(y > 0, "up", "down").astype(object)}, {}),
    }
    for name, (columns, settings) in cases.items():
        wdgui.fit(columns, "y", **QUICK, **settings).save(folder / f"{name}.h5")
    return [folder / f"{name}.h5" for name in cases]


def longest_turn(window: Window, act: Callable[[], object], busy: Callable[[], object] = bool) -> str:
    workers, turns, last_busy = window.workspace.workers, [], time.monotonic()
    while time.monotonic() - last_busy < QUIET_SECONDS:
        started = np.array([time.perf_counter(), time.thread_time()])
        application().processEvents() if turns else act()
        turns.append([time.perf_counter(), time.thread_time()] - started)
        time.sleep(0.002)
        if workers.busy or workers.computing or window.results.stale or busy():
            last_busy = time.monotonic()
    return "{:4.0f} ms, {:4.0f} ms of processor".format(*1000 * np.max(turns, axis=0))


def measure(window: Window, path: Path) -> None:
    results = window.results
    print(f"{path.stem}: opened on Fit".ljust(28), longest_turn(window, lambda: window.open(path)))
    view = results.plots["Fit"][0]
    steps: dict[str, Callable[[], object]] = {
        **{title: lambda title=title: results.turn_to(title) for title in ("Training", "Inputs", "Fit")},
        "worst row": results.fit.next.click,
        "against an input": lambda: results.fit.against.setCurrentText("b" if path.stem != "series" else "y"),
        "resized": lambda: window.resize(1366, 1468 - window.height()),
        "copied": view.menu().actions()[1].trigger,
        "the figure's dialog": view.menu().actions()[0].trigger,
    }
    for name, act in steps.items():
        print(f"  {name}".ljust(28), longest_turn(window, act, lambda: view.saver.pending))
    view.findChild(QDialog).close()


def main(folder: Path) -> None:
    os.environ["WDGUI_DATA"] = str(folder)
    paths = make_sessions(folder)
    application()
    window = Window()
    window.resize(1366, 768)
    window.show()
    try:
        for path in paths:
            measure(window, path)
    finally:
        window.shut_down()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
