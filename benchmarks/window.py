"""How soon the window is up, how long its event-loop turns take while it trains, and the peak memory.

Run it with a display, or under xvfb-run. A turn is the time between two ticks of a 1 ms timer.
"""

import os
import resource
import sys
import time
from dataclasses import replace

started = time.perf_counter()

import numpy as np  # noqa: E402
from PySide6.QtCore import QEventLoop, Qt, QTimer  # noqa: E402

from wdgui.cli.window import has_display  # noqa: E402
from wdgui.gui.application import open_window  # noqa: E402


def turns_until(signal) -> np.ndarray:
    loop, ticks = QEventLoop(), [time.perf_counter()]
    timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    signal.connect(loop.quit)
    timer.start()
    loop.exec()
    signal.disconnect(loop.quit)
    return 1000 * np.diff([*ticks, time.perf_counter()])


def main() -> None:
    if not has_display():
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    window = open_window(example="rivers")
    print(f"Window up after {time.perf_counter() - started:.2f} s; TensorFlow loaded: {'tensorflow' in sys.modules}")
    workspace = window.workspace
    turns_until(workspace.dataset_prepared)
    default = window.sidebar.settings()
    long = replace(default, regularization=replace(default.regularization, method="estimate", patience=1000))
    for name, settings in (
        ("default, loading TensorFlow", default),
        ("default, warm", default),
        ("long estimate", long),
    ):
        workspace.train(settings)
        turns = turns_until(workspace.runs_changed)
        print(
            f"{name}: {turns.sum() / 1000:.2f} s, {len(turns)} turns, {100 * np.mean(turns < 30):.1f}% under 30 ms, "
            f"99th percentile {np.percentile(turns, 99):.1f} ms, longest {turns.max():.0f} ms"
        )
    workspace.shut_down()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"Peak memory {peak / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
