"""The window that compares the methods of choosing λ on the open table."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from threading import Event

from wdgui.errors import UserError
from wdgui.gui.controls.building import vbox
from wdgui.gui.controls.labels import Caption, without_flags
from wdgui.gui.dialogs.studies.window import CellTable, Choice, StudyWindow
from wdgui.gui.plotting.view import PlotView
from wdgui.jobs import Job
from wdgui.plots.sweeps import method_choices
from wdgui.report.own_table import methods_report
from wdgui.report.study import StudyReport
from wdgui.run.record import Run
from wdgui.settings import METHODS, Settings
from wdgui.studies.executors import Local
from wdgui.studies.parts import Part, StudyProgress
from wdgui.studies.sweep import comparison_summary as summary
from wdgui.studies.sweep.comparison import Comparison
from wdgui.studies.sweep.methods import MethodSweep

DESCRIPTION = "Every method trains on the main window's table, split and model. The runs then join its list."


class MethodsWindow(StudyWindow):
    def __init__(self, choice: Choice) -> None:
        super().__init__(summary.TITLE, DESCRIPTION)
        self._choice, self._sweep = choice, MethodSweep({})
        self._settings = Settings()  # with which the comparison on show was started
        self._drawn = Comparison()
        self.details = Caption()
        self.plot, self.table = PlotView(), CellTable(summary.TITLE, summary.table(self._drawn))
        self.plot.draw(method_choices(self._drawn))
        self.table.setFixedHeight((len(METHODS) + 1) * (self.fontMetrics().height() + 9) + 6)
        self.body.addLayout(vbox(self.headline, self.table, (self.plot, 1), self.details), 1)
        self.add_export()

    def opened(self) -> None:
        """Start, unless the comparison on show is of the same table and settings."""
        with suppress(UserError):  # Start says what is wrong
            source, settings = self._choice()
            if self._drawn.runs and self._drawn.runs[0].dataset.table is source.table and self._settings == settings:
                return
        self.start.click()

    def steps(self, preset: None) -> Part[tuple[Run, ...]]:
        source, settings = self._choice()
        self._settings = settings
        sweep = self._sweep = MethodSweep(settings.values())

        def compare(stop: Event) -> Job[tuple[Run, ...]]:
            return (yield from sweep.run(source.prepare(settings.dataset), Local(), stop)).runs

        return compare

    def report(self) -> Callable[[], StudyReport]:
        if not self._drawn.runs:
            raise UserError("No method is finished yet; start the comparison first.")
        return partial(methods_report, self._drawn)

    def present(self, progress: StudyProgress, preset: None) -> None:
        found, ended = self._sweep.comparison, self.job is None
        if found is not self._drawn:
            self._drawn = found
            self.table.fill(summary.table(found))
            self.plot.draw(method_choices(found))
            self.details.say(without_flags(" ".join(summary.remarks(found))))
        self.headline.say(summary.verdict(found) if ended else "")
        if ended and found.runs:
            self.runs_trained.emit(found.runs[::-1])  # the last comes into focus
