"""The Bragg study's window: the slides' two tables and four figures, filling in as the cases finish."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Event

from wdgui.gui.controls.actions import ask_for_session
from wdgui.gui.controls.building import button, vbox
from wdgui.gui.controls.labels import Text, allow
from wdgui.gui.dialogs.studies.window import SESSION_TITLE, CellTable, FigureTabs, StudyWindow
from wdgui.gui.plotting.view import PlotView
from wdgui.plots.description import Plot
from wdgui.plots.runs.shown import POINTS_A_CLASS
from wdgui.plots.studies import bragg_errors, bragg_outputs, bragg_weights
from wdgui.run.history import History
from wdgui.studies.bragg import summary
from wdgui.studies.bragg.cases import CASES, PRESETS, BraggPreset, Case
from wdgui.studies.bragg.job import epoch_seconds, forecast, study
from wdgui.studies.bragg.results import CaseResult
from wdgui.studies.parts import Part, StudyProgress
from wdgui.training.job import Job

QUESTION = "Early stopping, ten times the curves, or weight decay: which gives the lowest error?"
SCATTERS = (
    ("a", CASES[0], POINTS_A_CLASS),
    ("b (all curves)", CASES[1], sys.maxsize),
    ("c", CASES[2], POINTS_A_CLASS),
    (f"d ({POINTS_A_CLASS} a class)", CASES[1], POINTS_A_CLASS),
)
SESSION_PURPOSE = "Keep the cases as runs in a session, or go on with those that it holds"


class CaseView(PlotView):
    """One panel of a figure."""

    def __init__(self, case: Case, label: str, compose: Callable[[CaseResult | None, History], Plot]) -> None:
        super().__init__()
        self.case, self._title, self._compose = case, f"{label}: {case.name}", compose
        self._result: CaseResult | None = None

    def draw_case(self, result: CaseResult | None, live: History) -> None:
        if result is None or result is not self._result:
            self._result, plot = result, self._compose(result, result.history if result else live)
            self.draw(replace(plot, title=f"{self._title}: {plot.title}" if plot.title else self._title))


class BraggStudyWindow(StudyWindow):
    def __init__(self) -> None:
        super().__init__("The Bragg study", PRESETS)
        self._latest, self._forecast = StudyProgress("", 0), ""
        self.path: Path | None = None
        self.session = button("S&ession…", self._choose_session, SESSION_PURPOSE)
        self.bar.addWidget(self.session)

        preset = PRESETS[self.preset.currentText()]
        self.headline, self.details, self.keeping = Text(scale=1.2, bold=True), Text(), Text()
        self.table_1 = CellTable("Table 1", summary.table_1((), preset))
        self.table_2 = CellTable("Table 2", summary.table_2((), preset))
        lettered = list(zip("abc", CASES, strict=True))
        self.figures = {
            1: [CaseView(case, f"1{letter}", bragg_errors) for letter, case in lettered],
            2: [CaseView(case, f"2{x}", partial(bragg_outputs, limit=n, corner=False)) for x, case, n in SCATTERS],
            3: [CaseView(case, f"3{x}", partial(bragg_outputs, limit=n, corner=True)) for x, case, n in SCATTERS],
            4: [CaseView(case, f"4{letter}", bragg_weights) for letter, case in lettered],
        }
        self.tabs = FigureTabs(self._draw)
        captioned = Text(text=summary.TABLE_1_CAPTION), self.table_1, Text(text=summary.TABLE_2_CAPTION), self.table_2
        self.tabs.add("Tables 1 and 2", captioned, 1)
        for number, subject in enumerate(("errors", "outputs", "four classes", "weights"), 1):
            plots = self.figures[number]
            self.tabs.add(f"Figure {number}: {subject}", plots, 2 if len(plots) == len(SCATTERS) else len(plots))
        self.body.addLayout(vbox(self.keeping, self.headline, self.details, (self.tabs, 1)), 1)
        self.headline.say(QUESTION)

    def steps(self, preset: BraggPreset) -> Part[tuple[CaseResult, ...]]:
        path, self._forecast = self.path, ""

        def timed_and_run(stop: Event) -> Job[tuple[CaseResult, ...]]:
            if preset.to_the_letter:
                self._forecast = forecast(preset, (yield from epoch_seconds(preset, stop)), path)
            return (yield from study(preset, path, stop))

        return timed_and_run

    def present(self, progress: StudyProgress, preset: BraggPreset) -> None:
        earlier, self._latest, results = self._latest, progress, progress.finished
        changed = results != earlier.finished or not progress.part
        allow(self.session, self.why_fixed, SESSION_PURPOSE)
        self._say_where()
        if changed:
            self.table_1.fill(summary.table_1(results, preset))
            self.table_2.fill(summary.table_2(results, preset))
            self.headline.say(summary.order_sentence(results) or QUESTION)
            self.details.say(f"{summary.limits_sentence(results)} {summary.ending(results, preset)}".strip())
        if changed or not self.tabs.stale:
            self.tabs.refresh()

    def _draw(self, view: PlotView) -> None:
        assert isinstance(view, CaseView)
        finished, index = self._latest.finished, CASES.index(view.case)
        live = self._latest.history if self._latest.part and index == len(finished) else History()
        view.draw_case(finished[index] if index < len(finished) else None, live)

    def _choose_session(self) -> None:
        if path := ask_for_session(self, SESSION_TITLE, self.path or Path("bragg.h5")):
            self.path, self._forecast = path, ""
            self._say_where()

    def _say_where(self) -> None:
        self.keeping.say(self._forecast or (f"The cases are kept in {self.path}." if self.path else ""))
