"""The Bragg study's window: the slides' two tables and four figures, filling in as the cases finish."""

import sys
from pathlib import Path
from threading import Event

from PySide6.QtWidgets import QPushButton

from wdgui.gui.labels import Text, allow
from wdgui.gui.study import StudyWindow
from wdgui.gui.study_views import CellTable, Tabs, ask_for_session
from wdgui.methods.job import Job
from wdgui.plots.classes import POINTS_A_CLASS
from wdgui.plots.plot import Plot
from wdgui.plots.study_bragg import CaseClassPlot, CaseErrorPlot, CaseNormPlot, CaseView
from wdgui.studies.bragg import summary
from wdgui.studies.bragg.cases import CASES, PRESETS, Preset
from wdgui.studies.bragg.job import epoch_seconds, forecast, study
from wdgui.studies.bragg.results import Result
from wdgui.studies.parts import Part, StudyProgress

QUESTION = "Early stopping, ten times the curves, or weight decay: which gives the lowest error?"
SCATTERS = (
    ("a", CASES[0], POINTS_A_CLASS),
    ("b (all curves)", CASES[1], sys.maxsize),
    ("c", CASES[2], POINTS_A_CLASS),
    (f"d ({POINTS_A_CLASS} a class)", CASES[1], POINTS_A_CLASS),
)
SESSION_PURPOSE = "Keep the cases as runs in a session, or go on with those that it holds"


class BraggStudyWindow(StudyWindow):
    def __init__(self) -> None:
        super().__init__("The Bragg study", PRESETS)
        self._latest, self._forecast = StudyProgress("", 0), ""
        self.path: Path | None = None
        self.session = QPushButton("S&ession…")
        allow(self.session, "", SESSION_PURPOSE)
        self.bar.addWidget(self.session)

        preset = PRESETS[self.preset.currentText()]
        self.headline, self.details, self.keeping = Text(scale=1.2, bold=True), Text(), Text()
        self.table_1 = CellTable("Table 1", summary.table_1((), preset))
        self.table_2 = CellTable("Table 2", summary.table_2((), preset))
        captions = Text(), Text()
        lettered = list(zip("abc", CASES, strict=True))
        self.figures: dict[int, list[Plot]] = {
            1: [CaseErrorPlot(case, f"1{letter}") for letter, case in lettered],
            2: [CaseClassPlot(case, f"2{letter}", False, limit) for letter, case, limit in SCATTERS],
            3: [CaseClassPlot(case, f"3{letter}", True, limit) for letter, case, limit in SCATTERS],
            4: [CaseNormPlot(case, f"4{letter}") for letter, case in lettered],
        }
        self.tabs = Tabs(self._draw)
        self.tabs.add("Tables 1 and 2", (captions[0], self.table_1, captions[1], self.table_2), 1)
        for number, subject in enumerate(("errors", "outputs", "four classes", "weights"), 1):
            plots = self.figures[number]
            self.tabs.add(f"Figure {number}: {subject}", plots, 2 if len(plots) == len(SCATTERS) else len(plots))
        for widget in (self.keeping, self.headline, self.details, self.tabs):
            self.body.addWidget(widget, int(widget is self.tabs))
        for caption, text in zip(captions, (summary.TABLE_1_CAPTION, summary.TABLE_2_CAPTION), strict=True):
            caption.say(text)
        self.headline.say(QUESTION)
        self.session.clicked.connect(self._choose_session)

    def steps(self, preset: Preset) -> Part[tuple[Result, ...]]:
        path, self._forecast = self.path, ""

        def timed_and_run(stop: Event) -> Job[tuple[Result, ...]]:
            if preset.to_the_letter:
                self._forecast = forecast(preset, (yield from epoch_seconds(preset, stop)), path)
            return (yield from study(preset, path, stop))

        return timed_and_run

    def present(self, progress: StudyProgress, preset: Preset) -> None:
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

    def _draw(self, plot: Plot) -> None:
        assert isinstance(plot, CaseView)
        finished, index = self._latest.finished, CASES.index(plot.case)
        under_way = self._latest.part and index == len(finished)
        plot.draw_case(finished[index] if index < len(finished) else None, self._latest.history if under_way else None)

    def _choose_session(self) -> None:
        if path := ask_for_session(self, self.path or Path("bragg.h5")):
            self.path, self._forecast = path, ""
            self._say_where()

    def _say_where(self) -> None:
        self.keeping.say(self._forecast or (f"The cases are kept in {self.path}." if self.path else ""))
