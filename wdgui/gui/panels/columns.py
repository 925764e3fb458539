"""The list in which columns are ticked as targets or inputs, and the filter that ticks many at once."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import (
    QCheckBox,
    QHBoxLayout,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QTableView,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from wdgui.data.choosing.patterns import ColumnFinder
from wdgui.data.choosing.usable import left_out
from wdgui.errors import UserError
from wdgui.gui.labels import Text, tip
from wdgui.gui.panels.column_model import (
    CATEGORIES,
    HEADINGS,
    INPUT,
    NAME,
    TARGET,
    ColumnEntry,
    ColumnModel,
    entries_of,
)
from wdgui.gui.state.source import Source
from wdgui.settings import DatasetSettings
from wdgui.tables.waveforms import FEWEST_SAMPLES

ROW_HEIGHT, BOX_WIDTH = 20, 44
FEWEST_ROWS_IN_VIEW, MOST_ROWS_IN_VIEW = 3, 7
FILTER_HELP = "Part of a name, a pattern such as ch*, a range such as first:last or 3:40, or a waveform's name."


class ClearBoxes(QStyledItemDelegate):
    """Fusion outlines a box in a shade of the window's colour, which a dark theme leaves unseen."""

    def initStyleOption(self, option: Any, index: Any) -> None:
        super().initStyleOption(option, index)
        option.palette.setColor(QPalette.ColorRole.Window, QColor("lightgrey"))


class ColumnList(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.model, self.view, self.filter, self.found = ColumnModel(), QTableView(), QLineEdit(), Text(scale=0.92)
        self.model.setParent(self)
        self.all_boxes = {TARGET: QCheckBox(), INPUT: QCheckBox()}
        self.group = ""  # never ticked unasked
        self._source: Source | None = None
        self._entries: list[ColumnEntry] = []
        self._matches: tuple[str, ...] = ()
        self._settings = DatasetSettings()  # those that the reasons depend on
        self._arrange()
        self.model.ticked.connect(self._ticked)
        self.filter.textChanged.connect(self._filtered)
        self.filter.returnPressed.connect(lambda: self._tick_matches(INPUT, True))
        for role, box in self.all_boxes.items():
            box.clicked.connect(lambda ticked, role=role: self._tick_matches(role, ticked))

    def _arrange(self) -> None:
        view = self.view
        view.setModel(self.model)
        view.setAccessibleName("Targets and inputs")
        view.setItemDelegate(ClearBoxes(view))
        view.setShowGrid(False)
        view.setWordWrap(False)
        view.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # a logger's long names differ at their ends
        view.setTabKeyNavigation(False)
        view.setSelectionMode(QTableView.SelectionMode.NoSelection)
        view.verticalHeader().hide()
        view.verticalHeader().setMinimumSectionSize(ROW_HEIGHT)
        view.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        header = view.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setDefaultSectionSize(BOX_WIDTH)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        self.filter.setPlaceholderText("Filter: name, ch*, first:last")
        self.filter.setAccessibleName("Filter the columns")
        self.filter.setToolTip(tip(f"{FILTER_HELP} Enter ticks all that match as inputs."))
        self.filter.setClearButtonEnabled(True)
        self.filter.findChildren(QToolButton)[0].setAccessibleName("Clear the filter")
        bar = QHBoxLayout()
        bar.addWidget(self.filter, 1)
        for role, box in self.all_boxes.items():
            box.setText(f"{HEADINGS[role]}s")
            box.setToolTip(tip(f"Tick all that match as {box.text().lower()}."))
            box.hide()
            bar.addWidget(box)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(3)
        layout.setSizeConstraint(QVBoxLayout.SizeConstraint.SetMinimumSize)
        layout.addLayout(bar)
        layout.addWidget(self.found)
        layout.addWidget(view)

    def fill(self, source: Source) -> None:
        table, settings = source.table, source.settings
        self._source, self._finder, self._entries = source, ColumnFinder(table), entries_of(table)
        self._settings = DatasetSettings(lags=min(settings.lags, 1), target_kind=settings.target_kind)
        targets = set(settings.target)
        self.model.chosen = {
            TARGET: targets,
            INPUT: set(settings.inputs) - targets,
            CATEGORIES: set(settings.categories),
        }
        self.model.labelled = set(source.labelled)
        self.model.reasons, self.model.lagged = self._reasons(), settings.lags > 0
        if not settings.inputs:
            self.model.chosen[INPUT] = set(table.names) - {
                *targets,
                *self.model.reasons,
                *settings.ignore,
                settings.group,
            }
        self.filter.clear()
        self.filter.setVisible(len(table.names) > MOST_ROWS_IN_VIEW)
        self._filtered("")
        rows = max(len(self._entries), min(len(table.names), FEWEST_ROWS_IN_VIEW))
        height = min(rows, MOST_ROWS_IN_VIEW) * ROW_HEIGHT + 2 * self.view.frameWidth()
        self.view.setFixedHeight(self.view.horizontalHeader().sizeHint().height() + height)
        self._show_target()
        QTimer.singleShot(0, self, self._show_target)  # a list that has never been laid out cannot scroll yet

    def _show_target(self) -> None:
        targets = self.model.chosen[TARGET]
        for row in [row for row, entry in enumerate(self.model.entries) if entry.columns[-1] in targets][:1]:
            self.view.scrollTo(self.model.index(row, TARGET), QTableView.ScrollHint.PositionAtTop)

    def tick(self, word: str, role: int, ticked: bool) -> None:
        """Tick a column, a waveform, a range or a pattern."""
        self.model.tick(self._finder.matching(word), role, ticked)

    def follow(self, lags: int, target_kind: str) -> None:
        """Take the other settings on which the default inputs depend."""
        settings = DatasetSettings(lags=min(lags, 1), target_kind=target_kind)
        if settings != self._settings:
            self._settings, self.model.lagged = settings, lags > 0
            self._review()

    def holds_waveform(self) -> bool:
        inputs = self.model.chosen[INPUT]
        waveforms = (entry.columns for entry in self._entries if len(entry.columns) > 1)
        return any(len(inputs.intersection(samples)) >= FEWEST_SAMPLES for samples in waveforms)

    def values(self) -> dict[str, tuple[str, ...]]:
        names, chosen = self._source.table.names if self._source else (), self.model.chosen
        targets, inputs = (tuple(name for name in names if name in chosen[role]) for role in (TARGET, INPUT))
        # No inputs at all would mean the default ones, so then every other column is ignored.
        unticked = (name for name in names if name not in chosen[TARGET] and name not in chosen[INPUT])
        ignore = tuple(name for name in unticked if not (inputs and name in self.model.reasons))
        categories = tuple(name for name in names if name in chosen[CATEGORIES])
        return {"target": targets, "inputs": inputs, "ignore": ignore, "categories": categories}

    def _reasons(self) -> dict[str, str]:
        if self._source is None:
            return {}
        chosen = self.model.chosen
        settings = replace(self._settings, target=tuple(chosen[TARGET]), categories=tuple(chosen[CATEGORIES]))
        return left_out(self._source.table, settings, remarks=self._source.remarks)

    def _review(self) -> None:
        """Untick the columns that now have a reason to be left out, and tick those that have lost theirs."""
        model, before = self.model, self.model.reasons
        model.reasons = self._reasons()
        model.chosen[INPUT] -= model.reasons.keys() - before.keys()
        model.chosen[INPUT] |= before.keys() - model.reasons.keys() - model.chosen[TARGET] - {self.group}
        model.refresh()

    def _ticked(self, role: int) -> None:
        if role != INPUT:
            self._review()
        self._show_all_boxes()
        self.changed.emit()

    def _filtered(self, text: str) -> None:
        self._matches, message = (), ""
        for word in (text, f"*{text.strip()}*") if text.strip() else ():
            try:
                self._matches = self._finder.matching(word)
            except UserError as error:
                message = message or str(error)
            else:
                message = f"{len(self._matches):,} of the columns: {self._matches[0]} to {self._matches[-1]}"
                break
        self.found.say(message if len(self._matches) != 1 else "")
        self.model.show([ColumnEntry(name, (name,)) for name in self._matches] if text.strip() else self._entries)
        self._show_all_boxes()

    def _tick_matches(self, role: int, ticked: bool) -> None:
        spared = self.model.chosen[TARGET] if role == INPUT else set()
        self.model.tick(set(self._matches) - spared, role, ticked)
        self._show_all_boxes()

    def _show_all_boxes(self) -> None:
        for role, box in self.all_boxes.items():
            names = [name for name in self._matches if role == TARGET or name not in self.model.chosen[TARGET]]
            box.setChecked(self.model.state(names, role) == Qt.CheckState.Checked)
            box.setVisible(bool(self._matches))
