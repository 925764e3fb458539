"""The Dataset panel: the file, its columns, the split, and what was left out."""

import re
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import QMenu

from wdgui.data.dataset import Dataset
from wdgui.data.recipe import STEP_OF_NOTE
from wdgui.gui.controls.building import button, hidden, refill
from wdgui.gui.controls.labels import Alert, Caption, Text
from wdgui.gui.panels.columns import ColumnList
from wdgui.gui.panels.disclosure import ARROW
from wdgui.gui.panels.fields import add_button
from wdgui.gui.panels.panel import Panel
from wdgui.gui.state.columns import INPUT, TARGET
from wdgui.gui.state.overview import value_text
from wdgui.gui.state.settings import COLUMN_SETTINGS, NO_GROUP, EditedSettings
from wdgui.gui.state.source import Source
from wdgui.gui.theme import SMALL, icon
from wdgui.plots.labels import elided
from wdgui.run.record import Run
from wdgui.settings import DatasetSettings, Setting
from wdgui.tables.table import Column
from wdgui.tables.waveforms import samples_of
from wdgui.text.notes import dataset_notes, dataset_warnings, sentence, table_notes
from wdgui.text.split import description
from wdgui.words import shortened

MOST_OFFERED, MOST_ROWS_SEARCHED = 500, 100_000
# Notes that stand beside their step, as a button, or in the list of columns.
SHOWN_ELSEWHERE = {*STEP_OF_NOTE, "uncertainty_offered", "inputs_unused"}
FIRST = ("lags", "horizon", "target_lags", "ahead", "group")  # the groups come before the choice among them


def likely_result(dataset: Dataset) -> str:
    """Return the input before the targets, if it alone ends in the same word: heating_load, cooling_load."""
    features, names = dataset.features, dataset.table.names
    place = names.index(features.targets[0])
    if features.lags or features.classes or place < 2 or names[place - 1] not in features.inputs:
        return ""
    before, target = (re.split(r"[\s_.]+", name.casefold()) for name in names[place - 1 : place + 1])
    word = target[-1]
    alike = len(target) > 1 and word == before[-1] and word.isalpha() and len(word) > 2
    return names[place - 1] if alike and sum(word in name.casefold() for name in features.inputs) == 1 else ""


class DatasetPanel(Panel):
    def __init__(self, edited: EditedSettings) -> None:
        super().__init__("Dataset", DatasetSettings, edited)
        self.file, self.columns, self.notes = Text(), ColumnList(edited.columns), Caption()
        self.testing, self.warnings = Caption(), Alert(SMALL)
        self.doubt, self._likely_result = Caption(), ""
        self._warned: list[str] = []  # of the rows in the panel
        self._warned_of_run: list[str] = []  # these stand beside the run's result
        self.group_offer = hidden(
            button("Test between the target's values", lambda: edited.assign(group=self._stepped_target))
        )
        self.target_offer = hidden(
            button("Make it a target too", lambda: edited.columns.tick([self._likely_result], TARGET, True))
        )
        self.uncertainty_offer, self._uncertainty = hidden(button("", self._take_uncertainty)), ""
        self.insert_below(self.alert, self.file, self.columns, self.doubt, self.target_offer, self.uncertainty_offer)
        self.insert_below(self.control_for("test_share"), self.testing, self.warnings, self.notes, self.group_offer)
        self._stepped_target = ""
        self._group_column: Column | None = None  # as last found: there is no dataset while no group is named
        self.groups, self.pick_groups = self._picker("test_groups", "Pick a group", self._offer_groups)
        self.ahead, self.pick_ahead = self._picker("ahead", "Pick an input", self._offer_inputs)
        edited.opened.connect(self._open)
        self.advanced.toggled.connect(self.columns.offer_filter)

    def declared(self, section: type) -> list[Setting]:
        return sorted(super().declared(section), key=lambda setting: setting.name not in FIRST)

    def _take_uncertainty(self) -> None:
        self.edited.assign(uncertainty=self._uncertainty)

    def _picker(self, name: str, purpose: str, offer: Callable[[], None]) -> tuple[QMenu, QAction]:
        """Give a setting's line of text a button, and a menu in which to tick its items."""
        menu = QMenu(self)
        menu.setStyleSheet("QMenu { menu-scrollable: 1 }")  # a behaviour, which the theme leaves alone
        menu.triggered.connect(lambda action: self._toggle(name, action))
        pick = add_button(self.control_for(name), QIcon(icon("down").pixmap(ARROW)), purpose)
        pick.triggered.connect(offer)
        return menu, pick

    def _offer_inputs(self) -> None:
        roles = self.edited.columns
        names = (name for name in roles.source.table.names if name in roles.chosen[INPUT]) if roles.source else ()
        self._offer(self.ahead, "ahead", names, "Tick an input first")

    def _offer_groups(self) -> None:
        source, name = self.edited.columns.source, self.edited.parsed("group")
        column = source.table.find(name) if source and name else self._group_column
        cells = dict.fromkeys(column.values[:MOST_ROWS_SEARCHED]) if column else {}
        self._offer(self.groups, "test_groups", filter(None, map(value_text, cells)), "Choose the Group column first")

    def _offer(self, menu: QMenu, name: str, items: Iterable[str], instead: str) -> None:
        chosen, edit = self.edited.parsed(name), self.control_for(name)
        menu.clear()
        for item in islice(items, MOST_OFFERED):
            action = menu.addAction(elided(item, 40).replace("&", "&&"))
            action.setData(item)
            action.setCheckable(True)
            action.setChecked(item in chosen)
        if menu.isEmpty():
            menu.addAction(instead).setEnabled(False)
        menu.popup(edit.mapToGlobal(edit.rect().bottomLeft()))

    def _toggle(self, name: str, action: QAction) -> None:
        others = tuple(item for item in self.edited.parsed(name) if item != action.data())
        self.edited.assign(**{name: (*others, action.data()) if action.isChecked() else others})

    def _open(self, source: Source) -> None:
        table = source.table
        self.file.say(f"{table.source}: {len(table):,} rows")
        self.columns.fill(table)
        self._group_column = None
        own = [("Each file, if workable", ""), ("None", NO_GROUP)] if table.stacked_by else [("Automatic", "")]
        samples = samples_of(table) - {source.settings.group}
        columns = [(name, name) for name in table.names if name not in samples]
        refill(self.control_for("group"), [*own, *columns])
        refill(self.control_for("uncertainty"), [("None", ""), *columns])

    def describe(self, dataset: Dataset | None) -> None:
        self.testing.say(description(dataset) if dataset else "")
        notes = [*dataset.notes, *dataset.table.notes] if dataset else []
        self._uncertainty = next((note.values["column"] for note in notes if note.code == "uncertainty_offered"), "")
        self.uncertainty_offer.setText(f'Use "{elided(self._uncertainty)}" as the uncertainty'.replace("&", "&&"))
        self.uncertainty_offer.setVisible(bool(self._uncertainty))
        elsewhere = {sentence(note) for note in notes if note.code in SHOWN_ELSEWHERE}
        elsewhere.update(table_notes(dataset.table) if dataset else ())  # on the Data tab
        self.notes.say("\n".join(line for line in (dataset_notes(dataset) if dataset else ()) if line not in elsewhere))
        self._warned = (
            [each.text for each in dataset_warnings(dataset) if each.text not in elsewhere] if dataset else []
        )
        self._warn()
        if dataset:
            self._group_column = dataset.table.find(dataset.dependence.label) if dataset.dependence.label else None
        self._stepped_target = dataset.stepped_target if dataset else ""
        self.group_offer.setVisible(bool(self._stepped_target))
        name = self._likely_result = likely_result(dataset) if dataset else ""
        self.doubt.say(
            f'Is "{shortened(name, 40)}" a result? As an input, it must be known to predict.' if name else ""
        )
        self.target_offer.setVisible(bool(name))

    def show_run(self, run: Run | None) -> None:
        self._warned_of_run = [each.text for each in dataset_warnings(run.dataset)] if run else []
        self._warn()

    def _warn(self) -> None:
        self.warnings.say("\n".join(text for text in self._warned if text not in self._warned_of_run))

    def control_for(self, name: str) -> Any:
        return self.columns if name in COLUMN_SETTINGS else super().control_for(name)
