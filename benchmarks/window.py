"""How soon the window is up, how soon it answers, and its longest turns on 10,000 files and on large tables.

Run it under a display.
"""

import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from doors import WDGUI, process

TABS = ("Data", "Training", "λ", "Inputs", "Fit")
EMPTY = """
import pyqtgraph
app = pyqtgraph.mkQApp()
window = pyqtgraph.QtWidgets.QMainWindow()
window.setCentralWidget(pyqtgraph.PlotWidget())
window.resize(1340, 720)
window.show()
app.processEvents()
"""
OURS = "import wdgui.cli; from wdgui.gui.application import open_window; window = open_window()"
CLOCK = "\nimport os, time; print(time.time(), flush=True); os._exit(0)"


def start_up(folder: str) -> None:
    def seconds(program: str) -> float:
        started = time.time()
        return float(process((sys.executable, "-c", program + CLOCK), folder)[2]) - started

    empty, ours = np.median([[seconds(EMPTY), seconds(OURS)] for _ in range(5)], axis=0)
    print(f"On screen in {ours:.2f} s; an empty window with one plot in {empty:.2f} s: {empty / ours:.2f} as fast")


def write_shots(folder: Path) -> None:
    """Write 10,000 files of 1,000 points."""
    folder.mkdir()
    times, rng = np.arange(1000), np.random.default_rng(0)
    for energy in range(50):
        pulse = np.exp(-((times - 400 - energy) ** 2) / 5000) + rng.normal(0, 0.01, len(times))
        text = "time,volts\n" + "".join(f"{time},{value:.4f}\n" for time, value in zip(times, pulse, strict=True))
        for shot in range(200):
            (folder / f"C1_{energy}keV_{shot}.csv").write_text(text)


def write_rows(path: Path) -> None:
    """Write a million rows of 22 numbers, which is 200 MB."""
    values = np.random.default_rng(0).normal(size=(500, 22))
    block = "".join(",".join(f"{value:.6f}" for value in row) + "\n" for row in values)
    path.write_text(",".join(f"q{number}x{number % 3}" for number in range(22)) + "\n" + block * 2000)


def session(folder: Path) -> None:
    from driving import Driver

    def report(name: str, turns: np.ndarray) -> None:
        print(f"{name:<32}{turns.sum():6.2f} s, longest turn {1000 * turns.max():4.0f} ms")

    driver = Driver()
    window, workspace = driver.window, driver.workspace

    def drawn() -> bool:
        job, plot = workspace.workers.training, window.results.pages["Training"].places[0].view
        return bool(job and job.progress.history.curves and plot.items_drawn)

    def each_tab() -> np.ndarray:
        def idle() -> bool:
            return not (window.results.stale or workspace.workers.computing)

        return np.concatenate([driver.do(partial(window.results.turn_to, name), idle) for name in TABS])

    def loaded() -> bool:
        return "wdgui.engine" in sys.modules and not workspace.workers.trainer.pending

    report("Load TensorFlow", driver.do(lambda: None, loaded))
    report("Open the rivers", driver.do(lambda: workspace.open_example("rivers")))
    report(
        "Compile", np.concatenate([driver.rest(1), driver.do(lambda: None, lambda: not workspace.workers.computing)])
    )
    report("Train", driver.train())
    report("Each tab", each_tab())
    window.results.turn_to("Training")
    report("Train, to the first curve", driver.train(drawn))
    driver.rest(0.2)
    report("Stop", driver.do(window.commands.stop.trigger))
    report("Open 10,000 files", driver.open(folder / "shots"))
    report("Open a million rows", driver.open(folder / "million.csv"))
    report("Open 451,000 curves", driver.open(folder / "curves.h5"))
    report("Train", driver.train())
    report("Each tab", each_tab())
    report("Save", driver.write(window.commands.save.trigger, folder / "s.h5"))
    report("Export ONNX", driver.write(window.output_commands.menu.formats["onnx"].trigger, folder / "m.onnx"))
    report("Export the rows", driver.write(window.output_commands.menu.rows.trigger, folder / "rows.csv"))
    report("Report", driver.write(window.output_commands.report.trigger, folder / "r.html"))
    driver.shut_down()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        start_up(folder)
        process((*WDGUI, "generate", "bragg", "--rows", "451000", "--out", "curves.h5"), folder)
        write_shots(Path(folder) / "shots")
        write_rows(Path(folder) / "million.csv")
        _, peak, printed = process((sys.executable, str(Path(__file__).resolve()), folder), folder)
    print(f"{printed}Peak memory {peak:.2f} GB")


if __name__ == "__main__":
    session(Path(sys.argv[1])) if sys.argv[1:] else main()
