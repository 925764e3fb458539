"""The Dataset panel: the file, its columns, the split, and what was left out."""

import re
from typing import Any

from PySide6.QtWidgets import QComboBox

from wdgui.data.dataset import Dataset
from wdgui.gui.controls.building import button, hidden, refill
from wdgui.gui.controls.labels import Alert, Text
from wdgui.gui.panels.columns import ColumnList
from wdgui.gui.panels.panel import Panel
from wdgui.gui.state.columns import TARGET
from wdgui.gui.state.settings import COLUMN_SETTINGS, NO_GROUP, EditedSettings
from wdgui.gui.state.source import Source
from wdgui.settings import DatasetSettings
from wdgui.tables.waveforms import samples_of
from wdgui.text.notes import dataset_notes, dataset_warnings
from wdgui.text.split import description
from wdgui.words import shortened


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
        self.file, self.columns, self.notes = Text(bold=True), ColumnList(edited.columns), Text(scale=0.92)
        self.testing, self.warnings = Text(), Alert()
        self.doubt, self._likely_result = Text(scale=0.92), ""
        self.group_offer = hidden(
            button("Test between the target's values", lambda: edited.assign(group=self._stepped_target))
        )
        self.target_offer = hidden(
            button("Make it a target too", lambda: edited.columns.tick([self._likely_result], TARGET, True))
        )
        self.insert_below(self.alert, self.file, self.columns, self.doubt, self.target_offer)
        self.insert_above(self.advanced, self.testing, self.warnings)
        self.form.addRow(self.notes)
        self.form.addRow(self.group_offer)
        self._stepped_target = ""
        edited.opened.connect(self._open)

    def _open(self, source: Source) -> None:
        table, groups = source.table, self.fields["group"].widget
        assert isinstance(groups, QComboBox)
        self.file.say(f"{table.source}: {len(table):,} rows")
        self.columns.fill(table)
        own = [("each file, if workable", ""), ("none", NO_GROUP)] if table.stacked_by else [("automatic", "")]
        samples = samples_of(table) - {source.settings.group}
        refill(groups, [*own, *((name, name) for name in table.names if name not in samples)])

    def describe(self, dataset: Dataset | None) -> None:
        self.testing.say(description(dataset) if dataset else "")
        self.warnings.say("\n".join(warning.text for warning in dataset_warnings(dataset)) if dataset else "")
        self.notes.say("\n".join(dataset_notes(dataset)) if dataset else "")
        self._stepped_target = dataset.stepped_target if dataset else ""
        self.group_offer.setVisible(bool(self._stepped_target))
        name = self._likely_result = likely_result(dataset) if dataset else ""
        self.doubt.say(
            f'Is "{shortened(name, 40)}" a result? As an input, it must be known to predict.' if name else ""
        )
        self.target_offer.setVisible(bool(name))

    def control_for(self, name: str) -> Any:
        return self.columns if name in COLUMN_SETTINGS else super().control_for(name)
