"""The λ study's window: the paper's two tables and three figures, filling in as the set-ups finish."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QComboBox, QTreeWidget

from wdgui.gui.controls.building import button, refill, vbox
from wdgui.gui.controls.labels import Caption, Text
from wdgui.gui.dialogs.studies.kept import KeptStudyWindow
from wdgui.gui.dialogs.studies.window import CellTable
from wdgui.gui.plotting.view import PlotView
from wdgui.gui.state.source import Source
from wdgui.gui.state.workers import BackgroundJob
from wdgui.plots.studies import LAMBDA_COMPARISONS, LAMBDA_FIGURES, lambda_comparison, lambda_setup
from wdgui.report.published import lambda_report
from wdgui.report.study import StudyReport
from wdgui.studies.lambda_ import summary
from wdgui.studies.lambda_.job import study
from wdgui.studies.lambda_.results import PRESETS, LambdaStudy, SetupResult
from wdgui.studies.lambda_.setups import SETUPS
from wdgui.studies.parts import Part

INVITATION = "Press Start to measure them here. Figures 1 and 2 show the set-up that you choose."


class LambdaStudyWindow(KeptStudyWindow):
    def __init__(self) -> None:
        super().__init__(summary.TITLE, PRESETS)
        purpose = "Load this set-up in the main window, and train it as an ordinary run"
        self.setup, self.open_run = QComboBox(), button("&Open as a run", self._open_run, purpose)
        refill(self.setup, ((f"{setup.name} {setup.title}", setup) for setup in SETUPS.values()))
        self.add_choice("Set-&up", self.setup)
        self.bar.addWidget(self.open_run)

        self.details = Text()
        self.table_1 = CellTable("Table 1", summary.table_1(()))
        self.table_2, self.caption_2 = CellTable("Table 2", summary.table_2(())), Caption()
        self.table_2.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.setup_plots = {PlotView(): name for name in LAMBDA_FIGURES}
        self.comparisons = {PlotView(): columns for columns in LAMBDA_COMPARISONS}
        self.tabs.add("Table 1", (Caption(summary.TABLE_1_CAPTION), self.table_1), 1)
        self.tabs.add("Table 2", (self.caption_2, self.table_2), 1)
        self.tabs.add("Figures 1 and 2", list(self.setup_plots), 2)
        self.tabs.add("Figure 3", list(self.comparisons), 2)
        self.body.addLayout(vbox(self.headline, self.details, (self.tabs, 1)), 1)

        self.setup.currentIndexChanged.connect(self._setup_chosen)
        self.table_1.currentItemChanged.connect(
            lambda item, _: self.setup.setCurrentIndex(self.table_1.lines.index(item))
        )
        self.setup.setCurrentIndex(list(SETUPS).index(summary.FIGURE_SETUP))
        self.begin()

    def chosen(self) -> LambdaStudy:
        return LambdaStudy(self.preset.currentData())

    def work(self, begun: LambdaStudy, path: Path | None) -> Part[tuple[SetupResult, ...]]:
        return partial(study, begun)

    def report_of(self) -> Callable[[], StudyReport]:
        return partial(lambda_report, self.study, self.setup.currentData().name)

    def write(self) -> None:
        results = self.study.results
        self.table_1.fill(summary.table_1(results))
        self.table_2.fill(summary.table_2(results))
        self.caption_2.say(summary.table_2_caption(results))
        self.headline.say(summary.agreement_sentence(results) or summary.QUESTION)
        details = f"{summary.ending(results, self.study.preset)} {summary.speed_sentence(results)}"
        self.details.say(details if results or self.job else INVITATION)

    def shows_part(self, part: str) -> bool:
        return part == self.setup.currentData().name

    def _setup_chosen(self, index: int) -> None:
        self.table_1.setCurrentItem(self.table_1.lines[index])
        self.tabs.refresh()

    def draw(self, view: PlotView) -> None:
        name, results = self.setup.currentData().name, {result.name: result for result in self.study.results}
        if view in self.comparisons:
            view.draw(lambda_comparison({name: each.row for name, each in results.items()}, *self.comparisons[view]))
        elif result := results.get(name):
            view.draw(lambda_setup(self.setup_plots[view], name, result.history, result.test), name)
        else:
            view.draw(lambda_setup(self.setup_plots[view], name, self.live(name), None), name)

    def _open_run(self) -> None:
        setup = self.setup.currentData()

        def loaded(job: BackgroundJob, source: Any) -> None:
            if self.succeeded(source):
                self.run_asked.emit(source, setup.settings())

        self.files.submit(lambda _: Source.of(setup.load(), setup.columns, setup.test_table()), loaded)
