"""The window that asks of the open table: more data or more regularization?"""

from collections.abc import Callable
from functools import partial
from threading import Event

from wdgui.errors import UserError
from wdgui.gui.controls.building import vbox
from wdgui.gui.controls.labels import Caption, Text
from wdgui.gui.dialogs.studies.window import CellTable, Choice, StudyWindow
from wdgui.gui.plotting.view import PlotView
from wdgui.jobs import Job
from wdgui.plots.studies import training_size
from wdgui.report.own_table import size_report
from wdgui.report.study import StudyReport
from wdgui.studies.parts import Part, StudyProgress
from wdgui.studies.size import summary
from wdgui.studies.size.job import study
from wdgui.studies.size.results import SizePreset, SizeResult, SizeStudy

TITLE = summary.TITLE
DESCRIPTION = "Start takes the table, its split and the model from the main window. Test rows take no part."


class SizeStudyWindow(StudyWindow):
    def __init__(self, choice: Choice) -> None:
        super().__init__(TITLE, DESCRIPTION)
        self._choice = choice
        self._asked: SizePreset | None = None  # what the results on show are of
        self.outlook, self.details = Text(), Caption()
        self.plot, self.table = PlotView(), CellTable(summary.CAPTION, summary.table(()))
        self._drawn: tuple[SizeResult, ...] = ()
        self.plot.draw(training_size(()))
        self.table.setFixedHeight(9 * self.fontMetrics().height() + 10)
        self.body.addLayout(vbox(self.headline, self.outlook, (self.plot, 1), self.table, self.details), 1)
        self.add_export()
        self.resize(960, 680)

    def opened(self) -> None:
        """Show a study that the main window's session has brought; otherwise start."""
        own = [each for each in self.kept.values() if isinstance(each, SizeStudy)]
        if own and not self.job and self._asked not in [each.preset for each in own]:
            self._asked = own[-1].preset
            self.present(StudyProgress("", 1, finished=own[-1].results), None)
        else:
            self.start.click()

    def steps(self, preset: None) -> Part[tuple[SizeResult, ...]]:
        source, settings = self._choice()
        self._asked = None

        def compare(stop: Event) -> Job[tuple[SizeResult, ...]]:
            dataset = source.prepare(settings.dataset)
            self._asked = SizePreset.of(dataset, settings)
            return study(dataset, settings, stop)

        return compare

    def report(self) -> Callable[[], StudyReport]:
        if not (self._asked and self._drawn):
            raise UserError("No size is finished yet; start the study first.")
        return partial(size_report, SizeStudy(self._asked, self._drawn))

    def present(self, progress: StudyProgress, preset: None) -> None:
        results, ended = progress.finished, self.job is None
        if ended or results != self._drawn:
            self._drawn = results
            self.plot.draw(training_size(results))
            self.table.fill(summary.table(results))
        self.headline.say(summary.verdict(results) if ended else "")
        self.outlook.say(summary.outlook(results) if ended else "")
        self.details.say((f"{self._asked.subject}. " if self._asked else "") + summary.ending(results))
        if ended and self._asked and results:
            found = SizeStudy(self._asked, results)
            self.kept[found.name] = found
