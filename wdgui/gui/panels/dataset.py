"""The Dataset panel: the file, its columns, the split, and what was left out."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtWidgets import QPushButton

from wdgui.data.dataset import Dataset
from wdgui.data.recipe import STEP_OF_NOTE
from wdgui.gui.controls.building import refill
from wdgui.gui.controls.labels import Alert, Caption, Text
from wdgui.gui.panels.columns import ColumnList
from wdgui.gui.panels.panel import Panel
from wdgui.gui.panels.picker import Picker
from wdgui.gui.state.columns import TARGET
from wdgui.gui.state.overview import value_text
from wdgui.gui.state.settings import COLUMN_SETTINGS, NO_GROUP, EditedSettings
from wdgui.gui.state.source import Source
from wdgui.gui.theme import SMALL
from wdgui.plots.labels import elided
from wdgui.run.record import Run
from wdgui.settings import DatasetSettings, Setting
from wdgui.tables.table import Column
from wdgui.tables.waveforms import samples_of
from wdgui.text.notes import dataset_notes, dataset_warnings, sentence, table_notes
from wdgui.text.split import description
from wdgui.words import shortened

MOST_ROWS_SEARCHED = 100_000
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


def noted_column(dataset: Dataset, code: str) -> str:
    return next((note.values["column"] for note in (*dataset.notes, *dataset.table.notes) if note.code == code), "")


def shown_elsewhere(dataset: Dataset) -> set[str]:
    """Return the sentences that stand beside their step, as a button, in the list of columns or on the Data tab."""
    codes = {*SHOWN_ELSEWHERE, "codes_as_missing"} if dataset.test_table is None else SHOWN_ELSEWHERE
    notes = (note for note in (*dataset.notes, *dataset.table.notes) if note.code in codes)
    return {*map(sentence, notes), *table_notes(dataset.table)}


class Offer(QPushButton):
    """A button that does something with a column, and is there only while it has one. `{}` stands for its name."""

    def __init__(self, text: str, take: Callable[[str], object]) -> None:
        super().__init__(autoDefault=False)
        self._text, self._column = text, ""
        self.clicked.connect(lambda: take(self._column))
        self.hide()

    def offer(self, column: str) -> None:
        self._column = column
        self.setText(self._text.format(elided(column).replace("&", "&&")))
        self.setVisible(bool(column))


class DatasetPanel(Panel):
    def __init__(self, edited: EditedSettings) -> None:
        super().__init__("Dataset", DatasetSettings, edited)
        self.file, self.columns, self.warnings = Text(), ColumnList(edited.columns), Alert(SMALL)
        self.doubt, self.testing, self.notes = Caption(), Caption(), Caption()
        self._warned: list[str] = []  # of the rows in the panel
        self._warned_of_run: list[str] = []  # these stand beside the run's result
        self._group_column: Column | None = None  # as last found: there is no dataset while no group is named
        self.group_offer = Offer("Test between the target's values", lambda name: edited.assign(group=name))
        self.target_offer = Offer("Make it a target too", lambda name: edited.columns.tick([name], TARGET, True))
        self.uncertainty_offer = Offer('Use "{}" as the uncertainty', lambda name: edited.assign(uncertainty=name))
        self.insert_below(self.alert, self.file, self.columns, self.doubt, self.target_offer, self.uncertainty_offer)
        self.insert_below(self.control_for("test_share"), self.testing, self.warnings, self.notes, self.group_offer)
        self.groups = Picker(self, "test_groups", "Pick a group", self._groups, "Choose the Group column first")
        self.ahead = Picker(self, "ahead", "Pick an input", self._inputs, "Tick an input first")
        self.ahead.all_text = "All inputs, as for a sensor's calibration"
        self.ahead.triggered.connect(lambda: self.bring_out("target_lags"))  # a sensor has no reference beside it later
        edited.opened.connect(self._open)
        self.advanced.toggled.connect(self.columns.offer_filter)

    def rank(self, setting: Setting) -> int:
        return -1 if setting.name in FIRST else super().rank(setting)

    def _inputs(self) -> Iterable[str]:
        return self.edited.columns.values()["inputs"]

    def _groups(self) -> Iterable[str]:
        source, name = self.edited.columns.source, self.edited.parsed("group")
        column = source.table.find(name) if source and name else self._group_column
        return filter(None, map(value_text, dict.fromkeys(column.values[:MOST_ROWS_SEARCHED]) if column else ()))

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
        self._warned, notes = [], []
        if dataset:
            elsewhere, label = shown_elsewhere(dataset), dataset.dependence.label
            notes = [line for line in dataset_notes(dataset) if line not in elsewhere]
            self._warned = [each.text for each in dataset_warnings(dataset) if each.text not in elsewhere]
            self._group_column = dataset.table.find(label) if label else None
        self.testing.say(description(dataset) if dataset else "")
        self.notes.say("\n".join(notes))
        self._warn()
        self.uncertainty_offer.offer(noted_column(dataset, "uncertainty_offered") if dataset else "")
        self.group_offer.offer(dataset.stepped_target if dataset else "")
        self.target_offer.offer(name := likely_result(dataset) if dataset else "")
        self.doubt.say(name and f'Is "{shortened(name, 40)}" a result? As an input, it must be known to predict.')

    def show_run(self, run: Run | None) -> None:
        self._warned_of_run = [each.text for each in dataset_warnings(run.dataset)] if run else []
        self._warn()

    def _warn(self) -> None:
        self.warnings.say("\n".join(text for text in self._warned if text not in self._warned_of_run))

    def control_for(self, name: str) -> Any:
        return self.columns if name in COLUMN_SETTINGS else super().control_for(name)
