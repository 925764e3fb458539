"""Take the manual's pictures of the window: xvfb-run -s "-screen 0 1366x768x24" python scripts/screenshot.py"""

import os
import tempfile
import time
from pathlib import Path

import numpy as np

from wdgui.gui.application import application, open_window
from wdgui.gui.shell.window import Window

DOCS = Path(__file__).parents[1] / "docs"
QUIET_SECONDS = 1.5  # longer than the pauses after which the window starts work of its own


def settle(window: Window) -> None:
    """Run the window until it has had nothing to do for a while."""
    workspace, last_busy = window.workspace, time.monotonic()
    while time.monotonic() - last_busy < QUIET_SECONDS:
        application().processEvents()
        time.sleep(0.01)
        if workspace.workers.busy or workspace.workers.computing or window.results.stale:
            last_busy = time.monotonic()


def train(window: Window, method: str) -> None:
    window.sidebar.fields["method"].put(method)
    settle(window)
    window.commands.train.trigger()
    settle(window)


def take(window: Window, tab: str, name: str) -> None:
    tabs = window.results.tabs
    tabs.setCurrentIndex([tabs.tabText(index) for index in range(tabs.count())].index(tab))
    settle(window)
    window.grab().save(str(DOCS / name))


def follow_the_tutorial(window: Window) -> None:
    settle(window)
    take(window, "Data", "tutorial-data.png")
    train(window, "auto")
    take(window, "Training", "window.png")
    take(window, "Fit", "tutorial-fit.png")
    train(window, "early-stopping")
    train(window, "trace")
    window.workspace.runs.show(window.workspace.runs.focus, window.workspace.runs.all[1:2])
    take(window, "Training", "tutorial-compare.png")


def join_a_folder(window: Window, folder: Path) -> None:
    """Make up spectra in triplicate, and reference values that lack one sample."""
    random, wavelengths = np.random.default_rng(0), np.arange(400, 700, 3)
    bands = np.exp(-(((wavelengths - np.array([[520], [590]])) / 40) ** 2))
    (spectra := folder / "spectra").mkdir()
    reference = ["Sample,Nitrate (mg/L)"]
    for sample, amounts in enumerate(random.uniform(0.1, 0.9, (60, 2)), 1):
        reference += [] if sample == 7 else [f"S{sample},{10 * amounts[0]:.2f}"]
        for repeat in (1, 2, 3):
            curve = np.column_stack([wavelengths, random.normal(amounts @ bands, 0.004)])
            path, header = spectra / f"S{sample:02}_rep{repeat}.csv", "Wavelength (nm),Absorbance"
            np.savetxt(path, curve, "%.4g", ",", header=header, comments="")
    (folder / "reference.csv").write_text("\n".join(reference) + "\n")
    window.open(spectra, folder / "reference.csv")
    settle(window)
    take(window, "Data", "recipe.png")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["WDGUI_DATA"] = folder  # neither read the user's layout nor leave runs to recover
        window = open_window()
        try:
            join_a_folder(window, Path(folder))
            window.workspace.open_example("rivers")
            follow_the_tutorial(window)
        finally:
            window.shut_down()


if __name__ == "__main__":
    main()
