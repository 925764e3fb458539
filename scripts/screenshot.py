"""Take pictures of the window, under a display such as xvfb-run -s "-screen 0 1366x768x24".

Without arguments, it retakes those of the manual. With --all FOLDER it writes every tab, menu and dialog there, in
light and in dark, for the sessions that are named, or else for examples that it trains. The published studies show
results if a session holds them. QT_SCALE_FACTOR=2 gives the pictures at 200%.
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
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QMenu, QTabBar, QWidget

from wdgui.gui.application import application
from wdgui.gui.dialogs.fault import FaultDialog
from wdgui.gui.dialogs.studies.sweep import SweepWindow
from wdgui.gui.dialogs.studies.window import FigureTabs
from wdgui.gui.shell.window import Window
from wdgui.run.split_rows import split_rows
from wdgui.tables.writers import write_table

DOCS = Path(__file__).parents[1] / "docs"
QUIET_SECONDS = 0.6  # longer than the pauses after which the window starts work of its own
SIZE = (1366, 705)  # what a title bar and a task bar leave of 1366 × 768
TRAINED = ("bragg", "pulses", "experiment")  # two targets from a waveform, classes, and numbers
Views = Iterator[tuple[str, QWidget]]  # each with its title


def is_busy(window: Window) -> bool:
    workers, studies = window.workspace.workers, window.studies.windows.values()
    studying = any(each.job or any(tabs.stale for tabs in each.findChildren(FigureTabs)) for each in studies)
    return bool(workers.busy or workers.computing or window.output_commands.busy or window.results.stale or studying)


def settle(window: Window) -> None:
    """Run the window until it has had nothing to do for a while."""
    last_busy = time.monotonic()
    while time.monotonic() - last_busy < QUIET_SECONDS:
        application().processEvents()
        application().sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(0.02)
        if is_busy(window):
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
    """Open made-up spectra in triplicate, and reference values that lack one sample."""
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


def retake_the_manual(window: Window, scratch: Path) -> None:
    window.appearance.choose("light")
    settle(window)
    window.grab().save(str(DOCS / "first-screen.png"))
    join_a_folder(window, scratch)
    take(window, "Data", DOCS / "recipe.png")
    train(window)
    take(window, "Fit", DOCS / "window.png")
    window.workspace.start_anew()
    follow_the_tutorial(window)


# Every tab and dialog


def tabs_of(bar: QTabBar) -> Iterator[str]:
    """Turn to each tab that is on offer, and yield its title."""
    for index in range(bar.count()):
        if bar.isTabVisible(index) and bar.isTabEnabled(index):
            bar.setCurrentIndex(index)
            yield bar.tabText(index)


def pages(title: str, widget: QWidget, outer: QTabBar | None) -> Views:
    """Turn to each of the outer tabs, and to the tabs within them."""
    for tab in tabs_of(outer) if outer else [""]:
        yield f"{title} {tab}", widget
        for bar in [each for each in widget.findChildren(QTabBar) if each.isVisible() and each is not outer]:
            seen = bar.tabText(bar.currentIndex())
            yield from ((f"{title} {tab} {inner}", widget) for inner in tabs_of(bar) if inner != seen)


def dialogs(window: Window, title: str) -> Views:
    """Yield the pages of the dialogs that are open, and close them."""
    settle(window)
    for dialog in [each for each in QApplication.topLevelWidgets() if each.isVisible() and each is not window]:
        yield from pages(title, dialog, dialog.findChild(QTabBar))
        dialog.close()


def opened_by(window: Window, actions: list[QAction], title: str = "") -> Views:
    for action in (each for each in actions if each.isEnabled() and not each.isSeparator()):
        action.trigger()
        yield from dialogs(window, f"{title} {action.text()}")


def of_a_run(window: Window, title: str, scratch: Path) -> Views:
    run, commands = window.workspace.runs.focus, window.output_commands
    yield from pages(title, window, window.results.tabs.tabBar())
    write_table(split_rows(run), rows := scratch / f"{title}.csv")
    commands.predict.trigger()
    commands.dialogs[run].files.predict([rows])
    yield from dialogs(window, f"{title} predict")
    yield from opened_by(window, [commands.solve], title)


def of_the_panels(window: Window) -> Views:
    for panel in (each for each in window.sidebar.panels if each.isVisible()):
        panel.advanced.click()
        yield f"advanced {type(panel).__name__}", window
        panel.advanced.click()


def of_the_menus(window: Window) -> Views:
    for menu in [each for each in window.findChildren(QMenu) if each.title()]:
        menu.popup(window.pos())
        yield f"menu {menu.title()}", menu
        menu.close()


def of_the_studies(window: Window, scratch: Path) -> Views:
    for action in window.studies.actions():
        action.trigger()
        if isinstance(study := window.studies.windows[action.text()], SweepWindow):
            study.path = scratch / "sweep.h5"
            study.start.click()
        yield from dialogs(window, action.text())


def views(window: Window, sessions: list[Path], scratch: Path) -> Views:
    yield "first screen", window
    join_a_folder(window, scratch)
    yield from pages("folder", window, None)
    yield from of_the_panels(window)
    for source in sessions or TRAINED:
        window.workspace.start_anew()
        if isinstance(source, Path):
            window.open(source)
            settle(window)
        else:
            window.workspace.open_example(source)
            train(window)
        yield from of_a_run(window, Path(source).stem, scratch)
    yield from of_the_menus(window)
    window.results.turn_to("Fit")
    settle(window)
    yield from opened_by(window, [window.results.plots["Fit"][0].menu().actions()[0], *window.help.actions()])
    FaultDialog(window).tell(("ValueError: an example", "Traceback (most recent call last): …", "wdgui.log"))
    yield from dialogs(window, "fault")
    yield from of_the_studies(window, scratch)
    yield "several runs", window


def take_all(window: Window, folder: Path, sessions: list[Path], scratch: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    themes = ["light", "dark"]
    for title, widget in views(window, sessions, scratch):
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
                take_all(window, arguments.all, arguments.sessions, Path(scratch))
            else:
                retake_the_manual(window, Path(scratch))
        finally:
            window.shut_down()


if __name__ == "__main__":
    main()
