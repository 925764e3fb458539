"""Take pictures of the window, under a display such as xvfb-run -s "-screen 0 1366x768x24".

Without arguments, it retakes those of the manual. With --all FOLDER it writes every tab and dialog there, in light and
in dark, for the sessions that are named, or else for examples that it trains. QT_SCALE_FACTOR=2 gives them at 200%.
"""

import argparse
import os
import re
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QTabWidget, QWidget

from wdgui.gui.application import application
from wdgui.gui.dialogs.fault import FaultDialog
from wdgui.gui.shell.window import Window

DOCS = Path(__file__).parents[1] / "docs"
QUIET_SECONDS = 0.6  # longer than the pauses after which the window starts work of its own
SIZE = (1366, 705)  # what a title bar and a task bar leave of 1366 × 768
TRAINED = ("experiment", "pulses", "bragg")  # numbers, classes, and two targets from a waveform


def settle(window: Window) -> None:
    """Run the window until it has had nothing to do for a while."""
    workers, last_busy = window.workspace.workers, time.monotonic()
    while time.monotonic() - last_busy < QUIET_SECONDS:
        application().processEvents()
        application().sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(0.02)
        if workers.busy or workers.computing or window.output_commands.busy or window.results.stale:
            last_busy = time.monotonic()


def train(window: Window, method: str = "auto") -> None:
    settle(window)
    window.workspace.settings.assign(method=method)
    window.commands.train.trigger()
    settle(window)


def take(window: Window, tab: str, path: Path) -> None:
    window.results.turn_to(tab)
    settle(window)
    window.grab().save(str(path))


# The manual


def follow_the_tutorial(window: Window) -> None:
    window.workspace.open_example("rivers")
    settle(window)
    take(window, "Data", DOCS / "tutorial-data.png")
    train(window)
    take(window, "Fit", DOCS / "tutorial-fit.png")
    train(window, "early-stopping")
    train(window, "trace")
    window.workspace.runs.show(window.workspace.runs.focus, window.workspace.runs.all[1:2])
    take(window, "Training", DOCS / "tutorial-compare.png")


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
    take(window, "Data", DOCS / "recipe.png")


def retake_the_manual(window: Window, scratch: Path) -> None:
    window.appearance.choose("light")
    settle(window)
    window.grab().save(str(DOCS / "first-screen.png"))
    join_a_folder(window, scratch)
    window.workspace.start_anew()
    follow_the_tutorial(window)
    window.workspace.start_anew()
    window.workspace.open_example("spectra")
    train(window)
    take(window, "Fit", DOCS / "window.png")


# Every tab and dialog


def pages(widget: QWidget, tabs: QTabWidget | None) -> Iterator[tuple[str, QWidget]]:
    """Turn to each tab that is on offer, and yield its title with what to picture."""
    if tabs is None:
        yield "", widget
        return
    for index in range(tabs.count()):
        if tabs.isTabVisible(index) and tabs.isTabEnabled(index):
            tabs.setCurrentIndex(index)
            yield tabs.tabText(index), widget


def opened_by(window: Window, actions: list) -> Iterator[tuple[str, QWidget]]:
    """Open each action's dialog, yield its pages, and close it."""
    for action in (each for each in actions if each.isEnabled() and not each.isSeparator()):
        action.trigger()
        settle(window)
        for dialog in [each for each in QApplication.topLevelWidgets() if each.isVisible() and each is not window]:
            yield from ((f"{action.text()} {tab}", dialog) for tab, _ in pages(dialog, dialog.findChild(QTabWidget)))
            dialog.close()


def views(window: Window, sessions: list[Path]) -> Iterator[tuple[str, QWidget]]:
    yield "first screen", window
    for source in sessions or TRAINED:
        window.workspace.start_anew()
        if isinstance(source, Path):
            window.open(source)
            settle(window)
        else:
            window.workspace.open_example(source)
            train(window)
        outputs = [window.output_commands.predict, window.output_commands.solve]
        for found in (pages(window, window.results.tabs), opened_by(window, outputs)):
            yield from ((f"{Path(source).stem} {title}", widget) for title, widget in found)
    window.results.turn_to("Fit")
    settle(window)
    edit = window.results.plots["Fit"][0].menu().actions()[0]
    yield from opened_by(window, [edit, *window.studies.actions(), *window.help.actions()])
    (fault := FaultDialog(window)).tell(("ValueError: an example", "Traceback (most recent call last): …", "wdgui.log"))
    yield "fault", fault
    fault.close()


def take_all(window: Window, folder: Path, sessions: list[Path]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    themes = ["light", "dark"]
    for title, widget in views(window, sessions):
        name = "-".join(re.findall(r"\w+", title.replace("&", "").lower()))
        for theme in themes:
            window.appearance.choose(theme)
            settle(window)
            widget.grab().save(str(folder / f"{name}-{theme}.png"))
        themes.reverse()  # which spares a change of theme


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", type=Path, metavar="FOLDER")
    parser.add_argument("sessions", type=Path, nargs="*")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["WDGUI_DATA"] = scratch  # neither read the user's layout nor leave runs to recover
        application()
        window = Window()
        window.resize(*SIZE)
        window.show()
        try:
            if arguments.all:
                take_all(window, arguments.all, arguments.sessions)
            else:
                retake_the_manual(window, Path(scratch))
        finally:
            window.shut_down()


if __name__ == "__main__":
    main()
