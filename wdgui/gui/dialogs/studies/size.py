"""The window that asks of the open table: more data or more regularization?"""

from wdgui.gui.controls.building import vbox
from wdgui.gui.controls.labels import Text
from wdgui.gui.dialogs.studies.window import CellTable, Choice, StudyWindow
from wdgui.gui.plotting.view import PlotView
from wdgui.plots.studies import training_size
from wdgui.studies.parts import Part, StudyProgress
from wdgui.studies.size import summary
from wdgui.studies.size.job import study
from wdgui.studies.size.results import SizeResult

TITLE = "More data or more regularization?"
DESCRIPTION = "Start takes the table, its split and the model from the main window. Test rows take no part."


class SizeStudyWindow(StudyWindow):
    def __init__(self, choice: Choice) -> None:
        super().__init__(TITLE, DESCRIPTION)
        self._choice, self._subject = choice, ""
        self.headline, self.outlook, self.details = Text(scale=1.2, bold=True), Text(scale=1.1), Text()
        self.plot, self.table = PlotView(), CellTable(summary.CAPTION, summary.table(()))
        self._drawn: tuple[SizeResult, ...] = ()
        self.plot.draw(training_size(()))
        self.table.setFixedHeight(9 * self.fontMetrics().height() + 10)
        self.body.addLayout(vbox(self.headline, self.outlook, (self.plot, 1), self.table, self.details), 1)
        self.resize(960, 680)

    def opened(self) -> None:
        self.start.click()

    def steps(self, preset: None) -> Part[tuple[SizeResult, ...]]:
        source, settings = self._choice()
        self._subject = f"{', '.join(settings.dataset.target)} from {source.table.source}."
        return lambda stop: study(source.prepare(settings.dataset), settings, stop)

    def present(self, progress: StudyProgress, preset: None) -> None:
        results, ended = progress.finished, self.job is None
        if ended or results != self._drawn:
            self._drawn = results
            self.plot.draw(training_size(results))
            self.table.fill(summary.table(results))
        self.headline.say(summary.verdict(results) if ended else "")
        self.outlook.say(summary.outlook(results) if ended else "")
        self.details.say(f"{self._subject} {summary.ending(results)}")
