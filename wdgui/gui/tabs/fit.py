"""The controls of the Fit tab, and what they mark in the plots and show in the row view."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QPushButton, QTreeWidget, QTreeWidgetItem, QWidget, QWidgetAction

from wdgui.gui.controls.building import button, configured, hbox, label_for, narrow_list, refill
from wdgui.gui.controls.labels import Text, allow, localised
from wdgui.gui.state.workers import LatestJob
from wdgui.gui.state.workspace import Workspace
from wdgui.gui.tabs.row import RowView
from wdgui.plots.labels import elided
from wdgui.plots.runs.curve_map import map_of
from wdgui.plots.runs.levels import levels_of
from wdgui.plots.runs.profile import Profile, fitted_curve
from wdgui.plots.runs.rows import with_excluded
from wdgui.plots.runs.shown import MarkedRows, Shown
from wdgui.plots.runs.working_point import efficiency, plain_inputs
from wdgui.prediction.predictor import Predictor
from wdgui.run.record import Run
from wdgui.text.scores import words_for
from wdgui.words import Cells, counted

NONE = np.empty(0, int)
SCROLL_BAR = 24  # pixels


@dataclass(frozen=True, eq=False)
class FitReview:
    """What is worked out once for the run in focus."""

    run: Run
    whole: Run  # with the rows that it left out
    curve: Profile | None
    worst: np.ndarray  # the places of its rows, the worst fitted first
    sources: np.ndarray  # [rows of whole, 1 + lags]: each row's number, and those of the rows that its lags come from
    breakdown: Cells  # the result for each class or level

    @classmethod
    def of(cls, run: Run, target: int) -> "FitReview":
        predicted, measured = run.evaluation.predicted, run.dataset.targets
        likelihood = run.model.likelihood
        scale = likelihood.magnitudes(measured)
        errors = likelihood.errors(predicted / scale, measured / scale)[:, target]
        if target in run.model.log_targets:  # or the top decade would hold all the worst rows
            errors = np.abs(np.log(np.maximum(measured[:, target] / predicted[:, target], np.finfo(float).tiny)))
        whole, features, table = with_excluded(run), run.dataset.features, run.dataset.table
        sources = np.arange(len(table))[:, None]
        sources = np.hstack([sources, features.past(table)]) if features.lags else sources
        sources = np.pad(sources, ((0, 1), (0, 0)), constant_values=-1)[np.minimum(whole.dataset.rows, len(table))]
        if features.waveforms:
            map_of(run)  # it is kept for the plot
        if run.classes:
            efficiency([Shown.of(run)])  # the first one loads SciPy
        worst = np.argsort(-errors, kind="stable")
        return cls(run, whole, fitted_curve(run), worst, sources, words_for(run).breakdown())


def _opener_of(table: QWidget) -> QPushButton:
    """Return a button that drops a table down."""
    opener = configured(QPushButton(), autoDefault=False, toolTip="Show the result for each of them.")
    menu = QMenu(opener)
    action = QWidgetAction(menu)
    action.setDefaultWidget(table)
    menu.addAction(action)
    opener.setMenu(menu)
    return opener


class FitTools(QWidget):
    changed = Signal()  # the plots need drawing again

    def __init__(self, workspace: Workspace, picked: RowView) -> None:
        super().__init__()
        self._settings, self._row = workspace.settings, picked
        self._marks: MarkedRows | None = None
        self.against, self.count = narrow_list("Residuals against", 10), Text()
        self._label = label_for(self.against, "Residuals against")
        self.count.setWordWrap(False)
        self.previous, self.next = button("Previous", lambda: self._step(-1)), button("", lambda: self._step(1))
        self.restore = button("Bring all back", self._restore)
        self.breakdown = configured(QTreeWidget(), accessibleName="Each class or level", rootIsDecorated=False)
        self.each = _opener_of(self.breakdown)
        parts = self.next, self.previous, self._label, self.against, self.each, (self.count, 1), self.restore, None
        self.setLayout(hbox(*parts, margins=(4, 0, 4, 2)))
        self._subject: tuple[Run | None, int] = (None, 0)
        self._review: FitReview | None = None
        self._rank = -1
        self._usual = ""  # what the residuals are against, until the user chooses
        self._reviewing, self._predicting = LatestJob(workspace.workers), LatestJob(workspace.workers)
        self.against.currentIndexChanged.connect(self._mark)
        workspace.settings.changed.connect(lambda names: self._mark() if "exclude" in names else None)
        picked.changed.connect(self._selected)
        picked.exclude.clicked.connect(self._toggle)
        self._mark()
        self.hide()

    def apply(self, shown: Shown) -> Shown:
        """Add what is chosen and marked here, if it is of this run."""
        if not shown.run or shown.run is not self._subject[0]:
            return shown
        curve = self._review.curve if self._review else None
        return replace(
            shown, marked=self._marks, curve=curve, against=self.against.currentData(), waiting=not self._review
        )

    @property
    def place(self) -> int | None:
        """Return the selected row's place in the run in focus, if it has one there."""
        review, selected = self._review, self._row.selected
        if review and selected and selected[0] in (review.run, review.whole):
            return selected[1]
        return None

    def take(self, run: Run | None, target: int) -> None:
        if (run, target) == self._subject:
            return
        self._subject, self._review, self._rank = (run, target), None, -1
        self._reviewing.drop()
        self.setVisible(run is not None)
        if run:
            features = run.dataset.features
            order = ("time" if features.time else "the row number", "order")
            inputs = [(elided(features.inputs[index], 40), index) for index in plain_inputs(run)]
            curves = [(f"{elided(block.name, 26)}, peak to peak", block.start) for block in features.waveforms]
            own = [("the prediction", "prediction"), ("the true value", "measured")]
            choices = [*inputs, order, *curves] if run.classes else [*own, order, *inputs, *curves]
            # Against their predictions, the residuals of levels would be slanted stripes.
            usual = "the true value" if not run.classes and levels_of(run, target) else choices[0][0]
            chosen = self.against.currentText()
            is_kept = chosen != self._usual and chosen in dict(choices)
            refill(self.against, choices, chosen if is_kept else usual)
            self._usual = usual
            self._label.setText("Efficiency against" if run.classes else "Residuals against")
            self.against.setAccessibleName(self._label.text())
            self.each.setText("Each class" if run.classes else "Each level")
            self._reviewing.ask(lambda _: FitReview.of(run, target), self._reviewed)
        self._mark()

    def show_in_order(self) -> None:
        self.against.setCurrentIndex(self.against.findData("order"))

    def _reviewed(self, review: FitReview) -> None:
        self._review = review
        self.breakdown.clear()
        if cells := review.breakdown:
            self.breakdown.setColumnCount(len(cells[0]))
            self.breakdown.setHeaderLabels(cells[0])
            self.breakdown.addTopLevelItems(
                [QTreeWidgetItem([name, *map(localised, rest)]) for name, *rest in cells[1:]]
            )
            for column in range(len(cells[0])):
                self.breakdown.resizeColumnToContents(column)
            self.breakdown.setFixedWidth(sum(map(self.breakdown.columnWidth, range(len(cells[0])))) + SCROLL_BAR)
        self._mark()

    def _step(self, step: int) -> None:
        if review := self._review:
            self._rank = int(np.clip(self._rank + step, 0, len(review.worst) - 1))
            self._row.show_row(review.run, int(review.worst[self._rank]), self._rank)

    def _selected(self) -> None:
        self._predicting.drop()
        if not self._row.selected:
            self._rank = -1
        else:
            run, place = self._row.selected
            fitted = self._review.run if self._review and run is self._review.whole else run
            self._predicting.ask(
                lambda _: Predictor(fitted).values(run.dataset.inputs_at(np.array([place]))), self._row.show_interval
            )
        self._mark()

    def _toggle(self) -> None:
        if self._row.selected:
            run, place = self._row.selected
            self._settings.exclude(run.dataset.table, run.dataset.rows[[place]], not self._is_excluded(run, place))

    def exclude_boxed(self, places: np.ndarray) -> None:
        if review := self._review:
            self._settings.exclude(review.run.dataset.table, review.whole.dataset.rows[places], True)

    def _restore(self) -> None:
        if review := self._review:
            self._settings.exclude(review.run.dataset.table, np.arange(len(review.run.dataset.table)), False)

    def _is_excluded(self, run: Run, place: int) -> bool | None:
        """Return None for a row that the setting cannot name."""
        marked, row = self._settings.excluded(run.dataset.table), run.dataset.rows[place]
        return None if marked is None or row >= len(marked) else bool(marked[row])

    def _mark(self) -> None:
        review, marks, count = self._review, None, 0
        if review:
            marked, rows = self._settings.excluded(review.run.dataset.table), review.whole.dataset.rows
            left_out = excluded = np.arange(len(rows)) >= len(review.run.dataset.rows)
            if marked is not None:
                excluded, count = np.append(marked, False)[review.sources].any(axis=1), int(marked.sum())
            selected = NONE if self.place is None else np.array([self.place])
            marks = MarkedRows(review.whole, np.flatnonzero(excluded), np.flatnonzero(left_out & ~excluded), selected)
        self._marks = marks
        self.count.say(f"{counted(count)} excluded" if count else "")
        self.restore.setVisible(bool(count))
        self.each.setVisible(bool(review and review.breakdown))
        self.next.setText("Worst row" if self._rank < 0 else "Next worst")
        waiting = "" if review else "The rows are ranked once a run has ended."
        allow(self.next, waiting, "Show the rows in the order of their errors, the largest first.")
        allow(
            self.previous, "" if self._rank > 0 else "No row before this one is fitted worse.", "Show the row before."
        )
        if self._row.selected:
            self._row.offer_exclusion(self._is_excluded(*self._row.selected))
        self.changed.emit()
