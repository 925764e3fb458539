"""The sweep's window: what to vary and on which tables, and the runs as a table and a plot."""

from collections.abc import Sequence
from pathlib import Path
from threading import Event

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QComboBox,
    QFileDialog,
    QLineEdit,
    QTreeWidgetItem,
)

from wdgui.data.recipe import apply_recipe
from wdgui.errors import UserError
from wdgui.files import check_output, exists
from wdgui.gui.controls.actions import ask_for_session
from wdgui.gui.controls.building import button, configured, hbox, split, vbox
from wdgui.gui.controls.labels import Caption, allow, tip
from wdgui.gui.dialogs.studies.variations import Variations
from wdgui.gui.dialogs.studies.window import Choice, FittedTable, StudyWindow
from wdgui.gui.panels.disclosure import Disclosure
from wdgui.gui.plotting.view import PlotView
from wdgui.jobs import Job
from wdgui.plots.sweeps import sweep_errors
from wdgui.run.history import Progress
from wdgui.studies.cluster import executor_at
from wdgui.studies.parts import Part, StudyProgress
from wdgui.studies.sweep import plan, results
from wdgui.studies.sweep.job import Sweep
from wdgui.studies.sweep.results import RankedTrial, table
from wdgui.studies.sweep.variations import word_for
from wdgui.tables.readers import read_like
from wdgui.words import typeset

TITLE = "Sweep settings"
SESSION_TITLE = "Keep the runs in a session (an existing one is continued)"
DESCRIPTION = "Start trains a run for each combination. The table and all other settings are the main window's."


class RowItem(QTreeWidgetItem):
    """It sorts by the values behind its texts."""

    def __init__(self, row: RankedTrial, texts: list[str], place: int) -> None:
        super().__init__([*texts[:-4], *map(typeset, texts[-4:-1]), texts[-1]])  # the measured ones
        self.row, self.place = row, place
        run = row.run
        measured = (row.validation_error, run.training.lambda_, run.seconds) if run else (None,) * 3
        self._values = [row.trial.data, *row.trial.values.values(), *measured, row.note]
        self.setToolTip(len(texts) - 1, tip(row.note) if row.note else "")

    def key(self, column: int) -> tuple[bool, object]:
        value = self._values[column - 1] if column else self.place
        return value is None, value

    def __lt__(self, other: QTreeWidgetItem) -> bool:
        assert isinstance(other, RowItem)
        column = self.treeWidget().sortColumn()
        return self.key(column) < other.key(column)


class RowTable(FittedTable):
    def __init__(self) -> None:
        super().__init__("Runs of the sweep")
        configured(self, uniformRowHeights=True, sortingEnabled=True)
        self.sortByColumn(0, Qt.SortOrder.AscendingOrder)
        self.fill([])

    @property
    def chosen(self) -> RankedTrial | None:
        item = self.currentItem()
        return item.row if isinstance(item, RowItem) else None

    def fill(self, rows: Sequence[RankedTrial]) -> None:
        """Show ranked rows. The selection follows the leader, unless the user has moved it to another run."""
        current = self.currentItem()
        kept = current.row.trial if isinstance(current, RowItem) and current.place else None
        headings, *cells = table(rows)
        lines = [RowItem(row, cells[place], place) for place, row in enumerate(rows)]
        with QSignalBlocker(self):
            self.clear()
            self.setColumnCount(len(headings))
            self.setHeaderLabels(headings)
            self.addTopLevelItems(lines)
            if lines:
                self.setCurrentItem(next((line for line in lines if line.row.trial is kept), lines[0]))
        self.fit_columns()


class SweepWindow(StudyWindow):
    """A sweep from here always has a session, so that closing a window loses none of it."""

    def __init__(self, choice: Choice) -> None:
        super().__init__(TITLE, DESCRIPTION)
        self._choice, self._planned = choice, 0
        self._sweep = Sweep(())
        self._rows: tuple[RankedTrial, ...] = ()
        self.path: Path | None = None
        self.others: list[str] = []
        self.variations, self.scheduler = Variations(), configured(QLineEdit(), accessibleName="Scheduler")
        self.along = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.tables = button("&More tables…", self._choose_tables)
        self.session = button("S&ession…", self._choose_session)
        self.open_runs = button("&Open in the main window", lambda: self.session_asked.emit(self.path))
        self.where = Caption()
        self.table, self.plot = RowTable(), PlotView()
        self.scheduler.setPlaceholderText("A Dask scheduler on a trusted network; empty for this machine")
        self.advanced = Disclosure("Advanced")
        self.advanced.toggled.connect(lambda on: self.scheduler.setVisible(on or bool(self.scheduler.text())))
        self.scheduler.hide()
        self.add_choice("Plot a&gainst", self.along)
        self.bar.addWidget(self.open_runs)
        places = hbox(self.tables, self.session, self.advanced, (self.scheduler, 1), None)
        views = split(self.table, self.plot, sizes=(780, 500))
        self.body.addLayout(vbox(self.variations, places, self.where, self.headline, (views, 1)), 1)
        self.resize(1300, 680)
        self.table.currentItemChanged.connect(self._draw)
        self.along.currentIndexChanged.connect(self._draw)
        self._draw()
        self._say_where()

    def steps(self, preset: None) -> Part[tuple[RankedTrial, ...]]:
        (source, settings), variations, others = self._choice(), self.variations.read(), self.others
        if not (variations or others):
            raise UserError("There is nothing to sweep; give a setting some values, or add more tables.")
        wanted = plan.combinations(settings.values(), variations, 1 + len(others))
        if not self.path:
            self._choose_session()
        if not (path := self.path):
            raise UserError("A sweep keeps its runs in a session; choose one to start.")
        scheduler, self._planned = self.scheduler.text().strip(), len(wanted) * (1 + len(others))
        self._sweep, recipe = Sweep(()), source.table.recipe.settings
        self._show(())
        self.along.clear()
        self.along.addItems([word_for(each.setting) for each in variations])

        def sweep(stop: Event) -> Job[tuple[RankedTrial, ...]]:
            yield Progress("Connecting" if scheduler else "Starting", 0)
            check_output(path, [*source.table.paths, *others])
            with executor_at(scheduler) as executor:
                tables: dict[str, plan.Preparer] = {source.table.source: source.prepare}
                for file in others:
                    yield Progress("Reading", 0)
                    name = file if Path(file).name in tables else Path(file).name
                    tables[name] = plan.preparer(apply_recipe(read_like(file, source.table.reading), recipe))
                self._sweep = Sweep((yield from plan.trials(tables, wanted, stop)), path)
                return (yield from self._sweep.run(executor, stop))

        return sweep

    def present(self, progress: StudyProgress, preset: None) -> None:
        if (rows := self._sweep.rows) != self._rows:
            self._show(rows)
        self._say_where()

    def _show(self, rows: tuple[RankedTrial, ...]) -> None:
        self._rows = rows
        self.table.fill(rows)
        self._draw()

    def _draw(self) -> None:
        chosen = self.table.chosen
        self.plot.draw(sweep_errors(self._rows, chosen, self.along.currentText()), chosen and chosen.trial.data)
        rivals = (row for row in self._rows if chosen and (row.trial.data, row.set) == (chosen.trial.data, chosen.set))
        self.headline.say(next((results.verdict(row) for row in rivals if row.rank == 1), ""))

    def _choose_tables(self) -> None:
        self.others, _ = QFileDialog.getOpenFileNames(self, "More tables with the same columns")
        self._say_where()

    def _choose_session(self) -> None:
        self.path = ask_for_session(self, SESSION_TITLE, self.path or Path("sweep.h5")) or self.path
        self._say_where()

    def _say_where(self) -> None:
        allow(self.variations, self.why_fixed)
        allow(self.tables, self.why_fixed, "Sweep these files too, each by itself. Choose none to go back to one table")
        allow(self.session, self.why_fixed, "Keep the runs in this session, and go on from those that it holds")
        allow(self.scheduler, self.why_fixed)
        unwritten = "" if self.path and exists(self.path) else "The sweep has no runs yet: start it first."
        allow(self.open_runs, self.why_fixed or unwritten)
        count, names = len(self.others), ", ".join(Path(file).name for file in self.others[:5])
        more = f" and {count - 5} more" if count > 5 else ""
        sentences = (
            f"Also on {names}{more}." if count else "",
            f"The runs are kept in {self.path}." if self.path else "",
            f"{len(self._rows)} of {self._planned} have ended." if self._planned else "",
            results.SETS if any(row.run and not row.comparable for row in self._rows) else "",
        )
        self.where.say(" ".join(filter(None, sentences)))
