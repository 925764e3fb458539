"""Every tab and dialog on a screen of 1366 × 768: no label is clipped, and no plot's data get under 150 pixels."""

from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QLabel,
    QScrollArea,
    QTabBar,
    QToolButton,
    QTreeWidget,
    QWidget,
)

from wdgui import session
from wdgui.gui.dialogs.studies.size import SizeStudyWindow
from wdgui.gui.plotting.view import PlotView
from wdgui.studies import kept

pytestmark = pytest.mark.qt_log_ignore("This plugin does not support", extend=True)  # offscreen

ROOM = QSize(1366, 700)  # beside a task bar, and under a title bar
LEAST_HEIGHT = 150
RELEASED = Path(__file__).parents[1] / "session" / "released"
SCENES = {  # a session's runs, all overlaid, with the last in focus
    "overlaid": ("format-1.h5", ["auto", "estimate", "evidence", "schedule", "trace"]),
    "many inputs": ("format-1.h5", ["outer-folds"]),
    "series": ("format-2.h5", ["lags"]),
    "two targets": ("format-2.h5", ["targets"]),
    "classes": ("format-2.h5", ["classes-auto"]),
    "waveform": ("format-2.h5", ["waveform"]),
}


def is_cut_off(widget):
    """Tell whether part of a widget lies outside one that holds it, and cannot be scrolled to."""
    box, holder = widget.rect(), widget
    while not holder.isWindow():
        box, holder = box.translated(holder.pos()), holder.parentWidget()
        if isinstance(holder.parentWidget(), QScrollArea):
            return box.left() < 0 or box.right() > holder.width()
        if not holder.rect().contains(box):
            return True
    return False


def faults_of_plot(view):
    view.grab()  # which paints it
    data, name = view.zoom.sceneBoundingRect(), view.accessibleName() or view.description.title
    if view.zoom.height() < LEAST_HEIGHT:
        yield f'the data of "{name}" are {view.zoom.height():.0f} pixels tall'
    if is_cut_off(view):
        yield f'the plot "{name}" is cut off'
    if view.description.square and abs(data.width() - data.height()) > 1:
        yield f'the plot "{name}" is not square'
    if len(view.legend.boxes) < len(view.legend.entries):
        yield f'the legend of "{name}" lacks entries'
    labels = [view.plotItem.titleLabel.item, *(axis.label for axis in (view.x_axis, view.y_axis, view.right_axis))]
    texts = [each for each in labels if each.isVisible() and each.toPlainText()]
    for text in texts:
        box, others = text.sceneBoundingRect(), [data, view.legend.sceneBoundingRect()]
        if "…" in text.toPlainText() or not view.sceneRect().contains(box) or any(map(box.intersects, others)):
            yield f'"{text.toPlainText()}" is clipped in "{name}"'
    for axis in (view.x_axis, view.y_axis):
        if len(axis.ticks) < min(2, len(axis.axis.categories or axis.axis.ticks) or 2):
            yield f'an axis of "{name}" has too few ticks'


def faults_of_table(table):
    header = table.header()
    if header.length() > table.viewport().width():
        yield f'the table "{table.accessibleName()}" has to be scrolled sideways'
    for place in range(header.count()):
        if header.sectionSize(place) < max(header.sectionSizeHint(place), table.sizeHintForColumn(place)):
            yield f'the column "{table.headerItem().text(place)}" is clipped'


def is_clipped(widget):
    if isinstance(widget, QLabel) and widget.wordWrap():
        return widget.heightForWidth(widget.width()) > widget.height()
    if isinstance(widget, QLabel) and widget.textFormat() == Qt.TextFormat.PlainText:
        return widget.fontMetrics().size(0, widget.text()).width() > widget.contentsRect().width()
    if isinstance(widget, QToolButton) and widget.toolButtonStyle() == Qt.ToolButtonStyle.ToolButtonIconOnly:
        return False
    return widget.sizeHint().width() > widget.width() or widget.minimumSizeHint().height() > widget.height()


def faults_of(window):
    if not QRect(0, 0, ROOM.width(), ROOM.height()).contains(window.rect()):
        yield f"the window needs {window.width()} × {window.height()} pixels"
    for widget in window.findChildren(QWidget):
        if not widget.isVisible() or widget.window() is not window:
            continue
        if isinstance(widget, PlotView) and widget.items_drawn:
            yield from faults_of_plot(widget)
        elif isinstance(widget, QLabel | QAbstractButton) and widget.text():
            if is_clipped(widget) or is_cut_off(widget):
                yield f'"{widget.text()}" is clipped'
        elif isinstance(widget, QTabBar) and widget.sizeHint().width() > widget.width():
            yield f'the tabs beside "{widget.tabText(0)}" are clipped'
        elif isinstance(widget, QTreeWidget) and widget.property("look") == "roomy":
            yield from faults_of_table(widget)


class Walk:
    """Turns to each tab of a window, and to each tab within it, and gathers what is wrong."""

    def __init__(self, user):
        self.user, self.faults, self.plots = user, {}, set()

    def settle(self, window):
        tabs, profiler = getattr(window, "tabs", None), self.user.results.inputs.profiler
        for _ in range(2):  # a result can start more work
            self.user.settle()
            self.user.wait_until(lambda: not (getattr(tabs, "stale", None) or profiler.undrawn))
            QApplication.processEvents()

    def look(self, window, place):
        self.settle(window)
        for fault in faults_of(window):
            self.faults.setdefault(fault, place)
        views = window.findChildren(PlotView)
        self.plots |= {view.accessibleName() for view in views if view.isVisible() and view.items_drawn}

    def through(self, window, place, outer=()):
        self.look(window, place)
        bars = [bar for bar in window.findChildren(QTabBar) if bar.isVisible() and bar.window() is window]
        bars = [bar for bar in bars if bar not in outer]
        for bar in (bar for bar in bars if not any(_holds(other, bar) for other in bars)):
            known = [*outer, *(other for other in bars if not _holds(bar, other))]
            for index in range(bar.count()):
                if bar.isTabVisible(index) and bar.isTabEnabled(index):
                    bar.setCurrentIndex(index)
                    self.through(window, f"{place} ▸ {bar.tabText(index)}", known)

    def report(self):
        return "\n".join(f"{place}: {fault}" for fault, place in self.faults.items())

    def open_windows(self, act):
        """Return the windows that an action opens, at the size that they would have on the small screen."""
        earlier = {window for window in QApplication.topLevelWidgets() if window.isVisible()}
        act()
        opened = [window for window in QApplication.topLevelWidgets() if window.isVisible() and window not in earlier]
        for window in opened:
            fills_screen = window.width() >= window.screen().availableSize().width()  # which here is a narrower one
            window.resize(ROOM if fills_screen else window.size().boundedTo(ROOM))
        return opened


def _holds(outer, inner):
    return outer is not inner and outer.parentWidget().isAncestorOf(inner)


@pytest.fixture(scope="module")
def released():
    return {name: {run.name: run for run in session.load(RELEASED / name)} for name in ("format-1.h5", "format-2.h5")}


@pytest.fixture
def walk(new_user):
    user = new_user()
    user.window.resize(ROOM)
    return Walk(user)


def test_every_tab_and_dialog_of_a_run_fits(walk, released, tmp_path):
    user, commands = walk.user, walk.user.window.output_commands
    walk.through(user.window, "the first screen")
    for scene, (file, names) in SCENES.items():
        session.save(tmp_path / f"{scene}.h5", [released[file][name] for name in names])
        user.open(tmp_path / f"{scene}.h5")
        *others, focus = user.workspace.runs.all
        user.workspace.runs.show(focus, others)
        walk.through(user.window, scene)
        user.show_tab("Inputs")
        walk.settle(user.window)
        user.results.inputs.page.setCurrentIndex(user.results.inputs.page.count() - 1)
        walk.look(user.window, f"{scene} ▸ the profiler's last page")
        user.show_tab("Fit")
        user.results.fit.next.click()
        walk.look(user.window, f"{scene} ▸ the worst row")
        for action in (commands.predict, commands.solve) if scene in ("series", "two targets") else ():
            for dialog in walk.open_windows(action.trigger):
                if action is commands.solve:
                    user.settle()
                    dialog.rows["y"].choice.setCurrentText("Maximise")
                    user.wait_until(dialog.plot.isVisible)
                walk.through(dialog, f"{scene} ▸ {dialog.windowTitle()}")
                dialog.close()
    assert not walk.faults, walk.report()
    assert {
        "Residuals",
        "ROC curve",
        "λ by the evidence",
        "Contour map",
        "The predictions",
        "Around the solution",
    } <= walk.plots


def test_the_studies_the_help_and_the_figures_dialog_fit(walk, released, bragg_study, tmp_path, monkeypatch):
    study = replace(bragg_study, preset=replace(bragg_study.preset, networks=4))  # as the window's own preset
    session.save(tmp_path / "kept.h5", [released["format-2.h5"]["fixed"]], studies=kept.by_name([study]))
    walk.user.open(tmp_path / "kept.h5")
    monkeypatch.setattr(SizeStudyWindow, "opened", lambda _: None)  # it would start to train
    for action in [*walk.user.window.studies.actions(), *walk.user.window.help.actions()]:
        for window in walk.open_windows(action.trigger):
            walk.through(window, action.text())
            for view in [view for view in window.findChildren(PlotView) if view.description.right][:1]:
                (dialog,) = walk.open_windows(view.menu().actions()[0].trigger)
                walk.through(dialog, "the figure's dialog")
                dialog.close()
            window.close()
    assert not walk.faults, walk.report()
    assert sum(name.startswith(("1a", "2a", "3a", "4a")) for name in walk.plots) == 4
