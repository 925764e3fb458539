"""Time the window's longest turn while it opens and scrolls a large CSV file.

python benchmarks/opening.py [ROWS COLUMNS]      by default 1,000,000 × 22, about 200 MB
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer

from wdgui.gui.application import application
from wdgui.gui.shell.window import Window

BLOCK = 500  # rows that the file repeats


def write(path: Path, rows: int, columns: int) -> None:
    values = np.random.default_rng(0).normal(size=(BLOCK, columns))
    block = "".join(",".join(f"{value:.6f}" for value in row) + "\n" for row in values)
    with path.open("w") as file:
        file.write(",".join(f"q{number}x{number % 3}" for number in range(columns)) + "\n")
        file.writelines(block for _ in range(rows // BLOCK))


def turns_while_opening(window: Window, path: Path) -> np.ndarray:
    loop, timer, ticks = QEventLoop(), QTimer(interval=5), [time.perf_counter()]

    def tick() -> None:
        ticks.append(time.perf_counter())
        if not (window.workspace.workers.busy or window.sidebar.pause.isActive()):
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    window.open(path)
    loop.exec()
    return np.diff(ticks)


def scrolling(window: Window) -> float:
    grid, started = window.results.data.grid, time.perf_counter()
    for share in np.linspace(0, 1, 20):
        for bar in (grid.verticalScrollBar(), grid.horizontalScrollBar()):
            bar.setValue(round(share * bar.maximum()))
        grid.repaint()
    return (time.perf_counter() - started) / 20


def main(rows: int = 1_000_000, columns: int = 22) -> None:
    app, window = application(), Window()
    window.show()
    app.processEvents()
    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder) / "large.csv", rows, columns)
        turns = turns_while_opening(window, path)
        print(f"{path.stat().st_size / 1e6:.0f} MB: read, surveyed and split in {turns.sum():.1f} s")
    print(f"longest turns: {', '.join(f'{1000 * turn:.0f}' for turn in np.sort(turns)[:-4:-1])} ms")
    print(f"a jump of the table: {1000 * scrolling(window):.0f} ms")
    window.close()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
