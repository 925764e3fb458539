"""The λ study's window: the paper's two tables and three figures, filling in as the set-ups finish."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QComboBox, QTreeWidget

from wdgui.gui.controls.building import button, refill, vbox
from wdgui.gui.controls.labels import Text
from wdgui.gui.dialogs.studies.window import CellTable, FigureTabs, StudyWindow
from wdgui.gui.plotting.view import PlotView
from wdgui.gui.state.source import Source
from wdgui.gui.state.workers import BackgroundJob
from wdgui.plots.colours import BLUE
from wdgui.plots.runs.catalogue import describe
from wdgui.plots.runs.shown import Shown
from wdgui.plots.studies import lambda_comparison, true_lambda
from wdgui.studies.lambda_ import summary
from wdgui.studies.lambda_.job import study
from wdgui.studies.lambda_.results import PRESETS, LambdaPreset, SetupResult
from wdgui.studies.lambda_.setups import SETUPS
from wdgui.studies.parts import Part, StudyProgress

FIGURES_1_AND_2 = ("trace", "true", "lambda1", "lambda2")
FIGURE_3 = (("true", "trace"), ("true", "lambda1"), ("true", "lambda2"), ("trace", "lambda1"))


class LambdaStudyWindow(StudyWindow):
    def __init__(self) -> None:
        super().__init__("The λ study", PRESETS)
        self._latest = StudyProgress("", 0)
        purpose = "Load this set-up in the main window, and train it as an ordinary run"
        self.setup, self.open_run = QComboBox(), button("&Open as a run", self._open_run, purpose)
        refill(self.setup, ((f"{setup.name} {setup.title}", setup) for setup in SETUPS.values()))
        self.add_choice("Set-&up", self.setup)
        self.bar.addWidget(self.open_run)

        self.headline, self.details = Text(scale=1.2, bold=True), Text()
        self.table_1 = CellTable("Table 1", summary.table_1(()))
        self.table_2, self.caption_2 = CellTable("Table 2", summary.table_2(())), Text()
        self.table_2.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.setup_plots = {PlotView(): name for name in FIGURES_1_AND_2}
        self.comparisons = {PlotView(): columns for columns in FIGURE_3}
        self.tabs = FigureTabs(self._draw)
        self.tabs.add("Table 1", (Text(text=summary.TABLE_1_CAPTION), self.table_1), 1)
        self.tabs.add("Table 2", (self.caption_2, self.table_2), 1)
        self.tabs.add("Figures 1 and 2", list(self.setup_plots), 2)
        self.tabs.add("Figure 3", list(self.comparisons), 2)
        self.body.addLayout(vbox(self.headline, self.details, (self.tabs, 1)), 1)

        self.setup.currentIndexChanged.connect(self._setup_chosen)
        self.table_1.currentItemChanged.connect(
            lambda item, _: self.setup.setCurrentIndex(self.table_1.lines.index(item))
        )
        self.setup.setCurrentIndex(list(SETUPS).index(summary.FIGURE_SETUP))
        self._write((), "Press Start to measure them here. Figures 1 and 2 show the set-up that you choose.")

    def steps(self, preset: LambdaPreset) -> Part[tuple[SetupResult, ...]]:
        return partial(study, preset)

    def present(self, progress: StudyProgress, preset: LambdaPreset) -> None:
        earlier, self._latest = self._latest, progress
        results, changed = progress.finished, progress.finished != earlier.finished or not progress.part
        if changed:
            self._write(results, f"{summary.ending(results, preset)} {summary.speed_sentence(results)}")
        if changed or (progress.part == self.setup.currentData().name and not self.tabs.stale):
            self.tabs.refresh()

    def _write(self, results: Sequence[SetupResult], details: str) -> None:
        self.table_1.fill(summary.table_1(results))
        self.table_2.fill(summary.table_2(results))
        self.caption_2.say(summary.table_2_caption(results))
        self.headline.say(
            summary.agreement_sentence(results) or "Rögnvaldsson's 20 set-ups: estimating λ, or searching"
        )
        self.details.say(details)

    def _setup_chosen(self, index: int) -> None:
        self.table_1.setCurrentItem(self.table_1.lines[index])
        self.tabs.refresh()

    def _draw(self, view: PlotView) -> None:
        setup = self.setup.currentData().name
        if view in self.comparisons:
            rows = {result.setup.name: result.row for result in self._latest.finished}
            view.draw(lambda_comparison(rows, *self.comparisons[view]))
        elif self.setup_plots[view] == "true":
            view.draw(true_lambda(self._shown(on_test=True)), setup)
        else:
            view.draw(describe(self.setup_plots[view], self._shown(on_test=False)), setup)

    def _shown(self, on_test: bool) -> list[Shown]:
        name, latest = self.setup.currentData().name, self._latest
        for result in latest.finished:
            if result.setup.name == name:
                return [Shown(name, BLUE, replace(result.history, trace=result.test) if on_test else result.history)]
        return [Shown(name, BLUE, latest.history)] if latest.part == name and not on_test else []

    def _open_run(self) -> None:
        setup = self.setup.currentData()

        def loaded(job: BackgroundJob, source: Any) -> None:
            if self.succeeded(source):
                self.run_asked.emit(source, setup.settings())

        self.files.submit(lambda _: Source.of(setup.load(), setup.columns, setup.test_table()), loaded)
