"""The Bragg study's window: the map, the slides' two tables, and their four figures at any point of the map."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

from PySide6.QtWidgets import QComboBox, QSpinBox

from wdgui.gui.controls.building import configured, hbox, holding, label_for, refill, vbox
from wdgui.gui.controls.labels import Caption, Text, allow
from wdgui.gui.dialogs.studies.kept import KeptStudyWindow
from wdgui.gui.dialogs.studies.window import CellTable
from wdgui.gui.plotting.view import PlotView
from wdgui.jobs import Job
from wdgui.plots.bragg import FIGURES, Subfigure, error_map
from wdgui.report.published import bragg_report
from wdgui.report.study import StudyReport
from wdgui.studies.bragg import sizes, summary
from wdgui.studies.bragg.cases import CASES, FEWEST_CURVES, LOW_NOISE, MOST_CURVES, NOISE, PRESETS, MapPoint
from wdgui.studies.bragg.job import epoch_seconds, forecast, part_name, study
from wdgui.studies.bragg.results import BraggStudy, ExperimentResult
from wdgui.studies.parts import Part, StudyProgress

CURVES_PURPOSE = "The training curves of cases 1 and 3. Case 2, and the map's end, have ten times as many"
EPOCHS_PURPOSE = "End each training at this epoch, at the latest"


class BraggStudyWindow(KeptStudyWindow):
    def __init__(self) -> None:
        super().__init__(summary.TITLE, PRESETS)
        self._forecast = ""
        self._drawn: dict[PlotView, object] = {}
        usual = self.preset.currentData()
        self.rows = self._add_number("&Curves", FEWEST_CURVES, MOST_CURVES, usual.rows)
        self.epochs = self._add_number("Epoch cei&ling", 0, 10**9, usual.most_epochs or 0)
        self.epochs.setSpecialValueText("Preset's")
        self._allow_choices()

        empty = self.chosen()
        self.findings, self.details = Text(), Text()
        self.map_table = CellTable("The map", sizes.table(empty))
        self.table_1, self.table_2 = (
            CellTable("Table 1", summary.table_1(empty)),
            CellTable("Table 2", summary.table_2(empty)),
        )
        self.maps = {PlotView(): noise for noise in (NOISE, LOW_NOISE)}
        self.tabs.add("Map", [holding(vbox(self.findings, (hbox(*((view, 1) for view in self.maps)), 1)))], 1)
        self.tabs.add("Map's table", (Caption(sizes.CAPTION), self.map_table), 1)
        first, second = Caption(summary.TABLE_1_CAPTION), Caption(summary.TABLE_2_CAPTION)
        self.tabs.add("Tables 1 and 2", (self.details, first, self.table_1, second, self.table_2), 1)
        self.subfigures: dict[PlotView, Subfigure] = {}
        for number, (subject, parts) in enumerate(FIGURES.items(), 1):
            views = {PlotView(): part for part in parts}
            self.subfigures |= views
            self.tabs.add(f"Figure {number}: {subject}", list(views), 3 if len(views) == 3 else 2)
        self.point = QComboBox()
        self.point.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.point.currentIndexChanged.connect(self.tabs.refresh)
        self.tabs.setCornerWidget(holding(hbox(label_for(self.point, "&Figures at"), self.point)))
        self.map_table.currentItemChanged.connect(self._row_chosen)
        self.body.addLayout(vbox(self.headline, (self.tabs, 1)), 1)
        self.begin()

    def chosen(self) -> BraggStudy:
        return BraggStudy(self.preset.currentData().resized(self.rows.value(), self.epochs.value() or None))

    def choose(self, study: BraggStudy) -> None:
        super().choose(study)
        self.rows.setValue(study.preset.rows)
        self.epochs.setValue(study.preset.most_epochs or 0)

    def work(self, begun: BraggStudy, path: Path | None) -> Part[tuple[ExperimentResult, ...]]:
        def timed_and_run(stop: Event) -> Job[tuple[ExperimentResult, ...]]:
            if begun.preset.takes_days and not begun.complete:
                self._forecast = forecast(begun.preset, (yield from epoch_seconds(begun.preset, stop)), path)
            return (yield from study(begun, path, stop))

        return timed_and_run

    def report_of(self) -> Callable[[], StudyReport]:
        return partial(bragg_report, self.study, [self.study.preset.home, self._point])

    def present(self, progress: StudyProgress, preset: Any) -> None:
        super().present(progress, preset)
        self._allow_choices()
        if self._forecast:
            self.keeping.say(self._forecast)
            self._forecast = ""

    def write(self) -> None:
        shown, labels = self.study, [point.label for point in self.study.preset.points]
        if labels != [self.point.itemText(index) for index in range(self.point.count())]:
            refill(self.point, labels, shown.preset.clearest.label)
        for view, noise in self.maps.items():
            view.setVisible(noise in sizes.noises(shown))
        self.map_table.fill(sizes.table(shown))
        self.table_1.fill(summary.table_1(shown))
        self.table_2.fill(summary.table_2(shown))
        self.headline.say(summary.headline(shown))
        self.findings.say("\n".join(sizes.sentences(shown)))
        cases = (summary.order_sentence(shown), summary.limits_sentence(shown), summary.ending(shown))
        self.details.say(" ".join(filter(None, cases)))

    def shows_part(self, part: str) -> bool:
        return any(part == part_name(case.at(self._point)) for case in CASES)

    def draw(self, view: PlotView) -> None:
        if view in self.maps:
            view.draw(error_map(self.study, self.maps[view]))
            return
        part = self.subfigures[view]
        live = self.live(part_name(part.case.at(self._point)))
        content = (self.study, self._point, live if live.curves else None)
        if content != self._drawn.get(view):  # while one case trains, another's half a million points are left alone
            self._drawn[view] = content
            view.draw(part.plot(*content), self._point)

    @property
    def _point(self) -> MapPoint:
        return self.study.preset.points[self.point.currentIndex()]

    def _row_chosen(self, item: Any) -> None:
        if item in self.map_table.lines:
            self.point.setCurrentIndex(self.map_table.lines.index(item))

    def _add_number(self, label: str, low: int, high: int, value: int) -> QSpinBox:
        box = configured(QSpinBox(), minimum=low, maximum=high, keyboardTracking=False, showGroupSeparator=True)
        box.setValue(value)
        box.valueChanged.connect(lambda: self.show_chosen())
        self.bar.insertLayout(self.bar.count() - 2, hbox(label_for(box, label), box))
        return box

    def _allow_choices(self) -> None:
        allow(self.rows, self.why_fixed, CURVES_PURPOSE)
        allow(self.epochs, self.why_fixed, EPOCHS_PURPOSE)
