"""The Solve dialog: goals on the left, and on the right the answer, which follows them as they are typed."""

from dataclasses import dataclass

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFormLayout,
    QLabel,
    QLineEdit,
    QScrollArea,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from wdgui.analysis.solutions import Answer
from wdgui.errors import UserError
from wdgui.gui.controls.building import (
    USUAL,
    button,
    configured,
    hbox,
    holding,
    label_for,
    narrow_list,
    refill,
    set_row_height,
    split,
    timer,
    vbox,
)
from wdgui.gui.controls.labels import Alert, Caption, Text, localised, tip, with_points
from wdgui.gui.plotting.view import PlotView
from wdgui.gui.state.workers import BackgroundJob, Work, Worker
from wdgui.gui.theme import TITLE
from wdgui.plots.description import Plot
from wdgui.plots.labels import elided, one_line
from wdgui.plots.runs.solutions import solution_plot
from wdgui.prediction.solving import solve
from wdgui.prediction.solving.space import Space
from wdgui.run.record import Run
from wdgui.text.solutions import AnswerText, in_words, titled
from wdgui.words import Cells, with_unit

PAUSE = 250  # milliseconds after the last key
MARGIN = 28  # pixels, for a scroll bar or the frame of a box
LONGEST_NAME = 24  # characters
PROMPT = "Say on the left what you want of a target."
READINGS = "Type a measured value on the left. For several, separate them by semicolons, or paste a column."
# The text of each choice, and what follows the name in its goals: one that ends in a sign takes a box's value.
OF_NUMBERS = (("Maximise", ("=max",)), ("Minimise", ("=min",)), ("Within", (">", "<")))
OF_TARGETS = (("Anything", ()), ("Equal to", ("=",)), *OF_NUMBERS)
OF_INPUTS = (("Free", ()), ("Fixed at", ("=",)), *OF_NUMBERS)
HINTS = {"=": "value", ">": "at least", "<": "at most"}


class GoalRow(QWidget):
    """What is wanted of one target or input."""

    changed = Signal()

    def __init__(self, name: str, choices: tuple[tuple[str, tuple[str, ...]], ...]) -> None:
        super().__init__()
        self._name, self._endings = name, [endings for _, endings in choices]
        self.choice, self.boxes = narrow_list(name, 8), (QLineEdit(), QLineEdit())
        refill(self.choice, (text for text, _ in choices))
        self.setLayout(hbox(self.choice, *((box, 1) for box in self.boxes), None))
        self.choice.currentIndexChanged.connect(self._chosen)
        for box in self.boxes:
            box.textChanged.connect(self.changed)
            box.setMinimumWidth(max(map(self.fontMetrics().horizontalAdvance, HINTS.values())) + MARGIN)
        self._chosen()

    @property
    def goals(self) -> list[str]:
        found = []
        for ending, box in zip(self._endings[self.choice.currentIndex()], self.boxes, strict=False):
            if ending not in HINTS:
                found.append(self._name + ending)
            elif typed := with_points(box.text().strip()):
                found.append(self._name + ending + typed)
        return found

    def _chosen(self) -> None:
        hints = [HINTS[each] for each in self._endings[self.choice.currentIndex()] if each in HINTS]
        for box, hint in zip(self.boxes, [*hints, "", ""], strict=False):
            configured(box, visible=bool(hint), placeholderText=hint, accessibleName=f"{self._name}, {hint}")
        self.changed.emit()


@dataclass(frozen=True)
class SolvedView:
    answer: Answer
    words: AnswerText
    plot: Plot


def shown_for(run: Run, goals: list[str]) -> SolvedView:
    answer = solve(run, goals)
    return SolvedView(answer, in_words(run, answer), solution_plot(run, answer))


def _localised(answer: Answer, cells: Cells) -> Cells:
    """Give the numbers the user's decimal mark, and leave names and labels as they are."""
    found = (value for each in answer.shown for value in (*each.inputs.values(), *each.predicted.values()))
    words = {*found, *cells[0], *(() if answer.readings else (line[0] for line in cells))}
    return [[cell if cell in words else localised(cell) for cell in line] for line in cells]


class SolveDialog(QDialog):
    """It stays with its run, whichever comes into focus later."""

    answered = Signal(object)  # the Answer in view, or None

    def __init__(self, parent: QWidget, run: Run, worker: Worker) -> None:
        super().__init__(parent)
        self.setWindowTitle("Solve")
        self._run, self._worker = run, worker
        self._answer: Answer | None = None
        self._outputs: tuple[str, ...] = ()
        self._prompt = PROMPT
        self.rows: dict[str, GoalRow] = {}
        self.headline, self.remarks, self.alert = Text(TITLE, bold=True), Text(), Alert()
        self.table, self.plot = configured(QTableWidget(), accessibleName="Solutions"), PlotView("Around the solution")
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setTabKeyNavigation(False)
        set_row_height(self.table, self.fontMetrics().height() + 5).hide()
        self.across = narrow_list("", 10), narrow_list("", 10)
        x, y = self.across
        self._axes = holding(hbox(label_for(x, "&Map over"), (x, 1), label_for(y, "&and"), (y, 1)))
        self._form = QFormLayout(form := QWidget())
        goals = self._goals = QScrollArea(widgetResizable=True)
        goals.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        goals.setWidget(form)
        self.copy = button("Copy the table", self._copy, "Copy it for a spreadsheet (Ctrl+C).")
        self.copy.setShortcut(QKeySequence.StandardKey.Copy)
        self._result = split(
            holding(vbox((self.table, 1), hbox(self.copy, None))), holding(vbox((self.plot, 1), self._axes))
        )
        right = vbox(self.headline, self.alert, (self._result, 100), (None, 1), self.remarks, margins=(6, 0, 0, 0))
        heading = Caption(f'By the run "{run.name}" on {run.dataset.table.source}. Its report will hold this answer.')
        self.setLayout(vbox(heading, (split(goals, holding(right), sizes=(3300, 6700)), 1), margins=USUAL))
        self.resize(1200, 600)
        self.pause = timer(self, PAUSE, self._ask, once=True)
        self._job = worker.submit(lambda _: Space.of(run), self._ended)
        self.table.currentCellChanged.connect(self._redraw)
        for each in self.across:
            each.activated.connect(self._redraw)
        self.finished.connect(self._abandon)
        self._result.hide()

    def _copy(self) -> None:
        if self._answer:
            lines = _localised(self._answer, in_words(self._run, self._answer).cells)
            QApplication.clipboard().setText("\n".join(map("\t".join, lines)))

    def _abandon(self) -> None:
        self.pause.stop()
        self._job.stop.set()

    def _submit(self, work: Work) -> None:
        self._job.stop.set()
        self._job = self._worker.submit(work, self._ended)

    def _ended(self, job: BackgroundJob, result: Space | SolvedView | Plot | Exception) -> None:
        if job.stop.is_set():
            return
        if isinstance(result, Space):
            self._fill(result)
        elif isinstance(result, Plot):
            self.plot.draw(result)
        elif isinstance(result, SolvedView):
            self._show(result)
        else:
            self._clear(alert=str(result) if isinstance(result, UserError) else "")

    def _fill(self, space: Space) -> None:
        self._outputs = space.outputs
        self._form.addRow(Text(bold=True, text="Targets"))
        for name in space.outputs:
            self._add(name, GoalRow(name, OF_TARGETS))
        self._form.addRow(Text(bold=True, text="Inputs"))
        for each in space.variables:
            labels = tuple((one_line(label), (f"= {label}",)) for label in each.labels)
            self._add(each.name, GoalRow(each.name, (OF_INPUTS[0], *labels) if labels else OF_INPUTS))
        first, is_curve = self.rows[space.outputs[0]], len(space.variables) == 1
        first.choice.setCurrentText("Equal to" if is_curve else "Maximise")
        first.boxes[0].setFocus()
        self._prompt = READINGS if is_curve else PROMPT
        self._ask()

    def _add(self, name: str, row: GoalRow) -> None:
        title = titled(self._run, name)
        label = configured(QLabel(), textFormat=Qt.TextFormat.PlainText, toolTip=tip(title))
        label.setText(elided(title, LONGEST_NAME))
        self._form.addRow(label, row)
        widths = (label.sizeHint().width(), row.choice.sizeHint().width(), *(box.minimumWidth() for box in row.boxes))
        self._goals.setMinimumWidth(max(self._goals.minimumWidth(), sum(widths) + 2 * MARGIN))
        self.rows[name] = row
        row.changed.connect(self.pause.start)

    def _ask(self) -> None:
        self._abandon()
        run, goals, self._answer = self._run, [goal for row in self.rows.values() for goal in row.goals], None
        if any(self.rows[name].goals for name in self._outputs):
            self._submit(lambda _: shown_for(run, goals))
        else:
            self._clear(headline=self._prompt)

    def _clear(self, headline: str = "", alert: str = "") -> None:
        self.headline.say(headline)
        self.alert.say(alert)
        self.remarks.say("")
        self._result.hide()
        self.answered.emit(None)

    def _show(self, shown: SolvedView) -> None:
        (titles, *lines), answer = _localised(shown.answer, shown.words.cells), shown.answer
        self.headline.say(shown.words.headline)
        self.alert.say("")
        self.remarks.say("\n".join(shown.words.remarks))
        self.table.clear()
        configured(self.table, rowCount=len(lines), columnCount=len(titles)).setHorizontalHeaderLabels(titles)
        for row, line in enumerate(lines):
            for column, text in enumerate(line):
                self.table.setItem(row, column, QTableWidgetItem(text))
        self.table.resizeColumnsToContents()
        self._axes.setVisible(len(answer.ranges) > 2)
        table = self._run.dataset.table
        named = {with_unit(name, table.column(name).unit): name for name in answer.ranges}
        for box, axis in zip(self.across, (shown.plot.x, shown.plot.y), strict=True):
            refill(box, named.items(), axis.label)
        self.plot.draw(shown.plot, answer)
        self._result.show()
        room = self._result.width()
        needed = min(self.table.horizontalHeader().length() + MARGIN, room * 3 // 5)
        self._result.setSizes([needed, room - needed])
        self._answer = answer
        self.answered.emit(answer)

    def _redraw(self) -> None:
        """Draw the model around the selected solution."""
        if answer := self._answer:
            run, number = self._run, 0 if answer.readings else max(self.table.currentColumn() - 1, 0)
            across = tuple(box.currentData() for box in self.across) if len(answer.ranges) > 2 else ()
            self._submit(lambda _: solution_plot(run, answer, number, across))
