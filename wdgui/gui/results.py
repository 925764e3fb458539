"""The centre of the window: the headline, and the tabs of plots."""

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QComboBox, QGridLayout, QHBoxLayout, QTabWidget, QVBoxLayout, QWidget

from wdgui.gui.labels import Text
from wdgui.gui.runs import colour_of
from wdgui.gui.tables import DataView, RowView
from wdgui.gui.workspace import Workspace
from wdgui.plots.curves import ErrorPlot, NormPlot
from wdgui.plots.estimates import EstimatesPlot, FirstEstimatePlot, SecondEstimatePlot
from wdgui.plots.fit import AgreementPlot, CoursePlot, ResidualPlot, RowsPlot
from wdgui.plots.plot import RUN_COLOURS, Plot, Shown
from wdgui.run import summary

TABS: dict[str, list[list[type[Plot]]]] = {
    "Training": [[ErrorPlot, EstimatesPlot], [NormPlot, AgreementPlot]],
    "λ": [[FirstEstimatePlot, SecondEstimatePlot]],
    "Fit": [[AgreementPlot, ResidualPlot], [CoursePlot]],
}
REDRAW_MS = 25  # one plot each time, so that no turn of the event loop is long


class Results(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.headline, self.details = Text(scale=1.35, bold=True), Text()
        self.details.setMinimumHeight(2 * self.details.fontMetrics().lineSpacing())
        self.details.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.tabs, self.data, self.row, self.target = QTabWidget(), DataView(), RowView(), QComboBox()
        self.target.setAccessibleName("Target shown")
        self.target.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.tabs.setCornerWidget(self.target)
        self.tabs.addTab(self.data, "Data")
        self.plots = {title: self._add_tab(title, rows) for title, rows in TABS.items()}
        self.tabs.setCurrentIndex(1)
        beside = QHBoxLayout()
        beside.addWidget(self.tabs, 1)
        beside.addWidget(self.row)
        self.row.setFixedWidth(230)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 6, 6, 0)
        layout.addWidget(self.headline)
        layout.addWidget(self.details)
        layout.addLayout(beside, 1)

        self.stale: list[Plot] = []
        self._drawn_progress: object = None
        self._timer = QTimer(self, interval=REDRAW_MS)
        self._timer.timeout.connect(self._redraw_one)
        workspace.runs_changed.connect(self._runs_changed)
        workspace.activity_changed.connect(self._timer.start)
        workspace.source_opened.connect(lambda source, _: self.data.table.take(source.table))
        self.tabs.currentChanged.connect(self._refresh)
        self.target.currentIndexChanged.connect(self._refresh)

    def _add_tab(self, title: str, rows: list[list[type[Plot]]]) -> list[Plot]:
        page, plots = QWidget(), []
        grid = QGridLayout(page)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(2)
        for row, kinds in enumerate(rows):
            grid.setRowStretch(row, 1)
            for column, kind in enumerate(kinds):
                plots.append(plot := kind())
                grid.addWidget(plot, row, column, 1, 2 // len(kinds))
                grid.setColumnStretch(column, 1)
                if isinstance(plot, RowsPlot):
                    plot.row_picked.connect(self._show_row)
        self.tabs.addTab(page, title)
        return plots

    def shown(self) -> list[Shown]:
        """Return the training under way, or else the run in focus; then the ticked runs of the same target."""
        workspace = self._workspace
        runs = list(dict.fromkeys([workspace.focus, *workspace.overlaid]))
        target = self.target.currentText()
        shown = [
            Shown(run.name, colour_of(run, workspace.runs), run.history, run, targets.index(target))
            for run in runs
            if run and target in (targets := run.dataset.features.targets)
        ]
        if job := workspace.training:
            live = Shown("training", RUN_COLOURS[len(workspace.runs) % len(RUN_COLOURS)], job.progress.history)
            return [live, *(each for each in shown if each.run in workspace.overlaid)]
        return shown

    def _runs_changed(self) -> None:
        focus, chosen = self._workspace.focus, self.target.currentText()
        with QSignalBlocker(self.target):
            self.target.clear()
            self.target.addItems(focus.dataset.features.targets if focus else ())
            self.target.setCurrentText(chosen)
        self.target.setVisible(self.target.count() > 1)
        self.row.hide()
        self._refresh()

    def _refresh(self) -> None:
        self.stale = list(self.plots.get(self.tabs.tabText(self.tabs.currentIndex()), []))
        self._write_headline()
        self._timer.start()

    def _redraw_one(self) -> None:
        job = self._workspace.training
        if job and not self.stale and job.progress is not self._drawn_progress:
            self._drawn_progress = job.progress
            self._refresh()
        if self.stale:
            self.stale.pop(0).draw(self.shown())
        elif not job:
            self._timer.stop()

    def _write_headline(self) -> None:
        run = self._workspace.focus
        if job := self._workspace.training:
            self.headline.say("Training…")
            self.details.say(job.progress.stage)
        elif run:
            score = run.evaluation.scores[self.target.currentIndex()]
            self.headline.say(f"{summary.headline(run, score)}    ({summary.baselines(score)})")
            self.details.say(f"{summary.basis(run, score)}\n{run.training.choice} {summary.ending(run)}")
        else:
            self.headline.say("Ready to train")
            self.details.say("Check the target and the inputs on the left, then press Train.")

    def _show_row(self, place: int) -> None:
        if run := self._workspace.focus:
            self.row.show_row(run, place)
