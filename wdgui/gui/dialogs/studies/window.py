"""What the windows of all studies share: a preset, Start and Stop, workers, a table of texts and tabs of plots."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QCloseEvent, QColor, QKeySequence, QPalette, QResizeEvent, QShortcut
from PySide6.QtWidgets import (
    QComboBox,
    QGridLayout,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTabWidget,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from wdgui.errors import UserError
from wdgui.gui import theme
from wdgui.gui.controls.actions import PROGRESS_STEPS, ProgressBar
from wdgui.gui.controls.building import button, configured, hbox, holding, label_for, refill, styled, timer, vbox
from wdgui.gui.controls.labels import Alert, Caption, Text, allow
from wdgui.gui.dialogs.studies.export import ExportButton
from wdgui.gui.plotting.view import PlotView
from wdgui.gui.shell.threads import WorkerThread
from wdgui.gui.state.source import Source
from wdgui.gui.state.workers import BackgroundJob
from wdgui.report.study import StudyReport
from wdgui.settings import Settings
from wdgui.studies.parts import Part, StudyProgress
from wdgui.training.job import finish
from wdgui.words import Cells, typeset

REFRESH_MS = 100
REDRAW_MS = 20  # one plot each time, so that no turn of the event loop is long
PUBLISHED = ("paper", "slides")
IS_MUTED = Qt.ItemDataRole.UserRole
Choice = Callable[[], tuple[Source, Settings]]  # the main window's present one; it may raise UserError


class StudyWindow(QWidget):
    """A subclass adds its views to `body`, and fills in `steps` and `present`. Closing the window stops the study."""

    run_asked = Signal(object, object)  # a Source and its Settings, for the main window to train
    session_asked = Signal(object)  # a Path, for the main window to open
    runs_trained = Signal(object)  # a sequence of Runs, for the main window's list
    kept_changed = Signal()

    def __init__(self, title: str, presets: Mapping[str, Any] | str) -> None:
        """A study that takes its table and settings from the main window has a description in place of presets."""
        super().__init__(windowTitle=f"{title} – wdgui")  # no parent, or it would always cover the main window
        self.job: BackgroundJob | None = None
        self.kept: dict[str, Any] = {}  # the studies that the main window saves with its runs, by name
        self._worker, self.files = WorkerThread(self), WorkerThread(self)
        self._timer = timer(self, REFRESH_MS, self._show_progress)
        self.preset, self.progress, self.alert, self.description = QComboBox(), ProgressBar(), Alert(), Caption()
        self.headline = Text(theme.HEADING, bold=True)
        self.start, self.stop = styled(button("&Start", self._start), "primary"), button("S&top", self._stop)
        self.start.setIcon(theme.icon("train"))
        self.stop.setIcon(theme.icon("stop"))
        self.stop.setShortcut("Esc")
        self.start.setAccessibleName("Start")
        self.stop.setAccessibleName("Stop")
        QShortcut(QKeySequence("Ctrl+W"), self).activated.connect(self.close)
        self.bar = hbox()
        self.body = vbox(self.bar, self.alert, self.description, margins=theme.MARGIN, spacing=theme.GAP)
        self.setLayout(self.body)
        if isinstance(presets, str):
            self.description.say(presets)
        else:
            refill(self.preset, presets.items())
            self.add_choice("&Preset", self.preset)
        self.bar.addLayout(hbox(self.start, self.stop))
        self.bar.addWidget(holding(hbox(self.progress)), 1)  # which keeps its room while it is hidden
        self.resize(1340, 720)
        self._update()

    @property
    def why_fixed(self) -> str:
        """Say why the study's choices cannot be changed now; or return ""."""
        return "The study is running: wait for it, or stop it." if self.job else ""

    def opened(self) -> None:
        """Follow the choice of this study in the menu."""

    def steps(self, preset: Any) -> Part[tuple[Any, ...]]:
        """Read the controls, and return what the worker is to run."""
        raise NotImplementedError

    def present(self, progress: StudyProgress, preset: Any) -> None:
        """Show the finished parts, and the one under way. After the end, `progress.part` is empty."""
        raise NotImplementedError

    def report(self) -> Callable[[], StudyReport]:
        """Return what a worker is to call for the report of the results on show, or raise UserError."""
        raise NotImplementedError

    def add_export(self) -> None:
        self.export = ExportButton(self.report, self.files)
        self.bar.addWidget(self.export)
        self.body.insertWidget(1, self.export.job_bar)

    def add_choice(self, text: str, choice: QComboBox) -> None:
        self.bar.addLayout(hbox(label_for(choice, text), choice))

    def succeeded(self, result: Any) -> bool:
        if isinstance(result, UserError):
            self.alert.say(str(result))
        return not isinstance(result, Exception)

    def shut_down(self) -> None:
        self.close()
        self._timer.stop()
        self._worker.shut_down()
        self.files.shut_down()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._stop()
        event.accept()

    def _start(self) -> None:
        self.alert.hide()
        try:
            steps = self.steps(self.preset.currentData())
        except UserError as error:
            self.alert.say(str(error))
            return
        self.job = self._worker.submit(lambda job: finish(steps(job.stop), job.report), self._ended)
        self._timer.start()
        self._show_progress()
        self._update()

    def _stop(self) -> None:
        if self.job:
            self.job.stop.set()
            self._update()

    def _ended(self, job: BackgroundJob, result: Any) -> None:
        finished = result if self.succeeded(result) else getattr(job.progress, "finished", ())
        self.job = None
        self._timer.stop()
        self.progress.reset()
        self.present(StudyProgress("Ended", 1, finished=finished), self.preset.currentData())
        self.kept_changed.emit()
        self._update()

    def _show_progress(self) -> None:
        if self.job:
            latest = self.job.progress
            self.progress.setValue(round(PROGRESS_STEPS * latest.fraction))
            self.progress.setFormat(f"{latest.stage}  %p%")
            shown = latest if isinstance(latest, StudyProgress) else StudyProgress(latest.stage, 0)
            self.present(shown, self.preset.currentData())

    def _update(self) -> None:
        self.progress.setVisible(self.job is not None)
        allow(self.preset, self.why_fixed)
        allow(self.start, self.why_fixed)
        idle = "" if self.job else "The study is not running."
        if self.job and self.job.stop.is_set():
            idle = "The study is stopping."
        allow(self.stop, idle, "Stop, and keep what is finished (Esc)")


class MutingDelegate(QStyledItemDelegate):
    """It takes the muted colour as it paints, and so follows the theme."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> None:
        super().initStyleOption(option, index)
        if index.data(IS_MUTED):
            option.palette.setColor(QPalette.ColorRole.Text, QColor(theme.colours().muted))


class FittedTable(QTreeWidget):
    """Each column is as wide as its texts, and has an equal share of the room that is left."""

    def __init__(self, name: str) -> None:
        super().__init__()
        configured(styled(self, "roomy"), accessibleName=name, rootIsDecorated=False, alternatingRowColors=True)
        self.header().setStretchLastSection(False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_columns()

    def fit_columns(self) -> None:
        header = self.header()
        widths = [max(header.sectionSizeHint(place), self.sizeHintForColumn(place)) for place in range(header.count())]
        spare = max(self.viewport().width() - sum(widths), 0)
        for place, width in enumerate(widths):
            header.resizeSection(place, width + spare // len(widths))


class CellTable(FittedTable):
    """A table of texts. Lines and columns that are the publication's are muted."""

    def __init__(self, name: str, cells: Cells) -> None:
        super().__init__(name)
        self.setItemDelegate(MutingDelegate(self))
        self.lines: list[QTreeWidgetItem] = []
        self.fill(cells)

    def fill(self, cells: Cells) -> None:
        headings, *lines = cells
        self.setColumnCount(len(headings))
        self.setHeaderLabels(headings)
        if len(lines) != len(self.lines):
            self.clear()
            self.lines = [QTreeWidgetItem(self) for _ in lines]
        for item, line in zip(self.lines, lines, strict=True):
            for place, text in enumerate(line):
                item.setText(place, typeset(text))
                item.setData(place, IS_MUTED, headings[place] in PUBLISHED or line[1].startswith(PUBLISHED))
        self.fit_columns()


class FigureTabs(QTabWidget):
    """`draw` is called for each plot of the tab on show, after `refresh` or a change of tab."""

    def __init__(self, draw: Callable[[PlotView], None]) -> None:
        super().__init__()
        self.stale: list[PlotView] = []
        self._draw = draw
        self._timer = timer(self, REDRAW_MS, self._draw_one, once=True)
        self.currentChanged.connect(self.refresh)

    def add(self, title: str, widgets: Sequence[QWidget], columns: int) -> None:
        grid = QGridLayout(page := QWidget())
        grid.setContentsMargins(0, theme.GAP, 0, 0)
        for index, widget in enumerate(widgets):
            down, across = divmod(index, columns)
            grid.addWidget(widget, down, across)
            grid.setRowStretch(down, int(not isinstance(widget, Text)))
            grid.setColumnStretch(across, 1)
        self.addTab(page, title)

    def refresh(self) -> None:
        self.stale = self.currentWidget().findChildren(PlotView)
        self._timer.start()

    def _draw_one(self) -> None:
        if self.stale:
            self._draw(self.stale.pop(0))
            self._timer.start()
