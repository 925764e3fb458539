"""The Dataset panel: the file, its columns, the split, and what was left out."""

import re
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QPushButton

from wdgui.data.choosing.columns import default_group
from wdgui.data.dataset import Dataset
from wdgui.gui.labels import Alert, Text
from wdgui.gui.panels.column_model import INPUT, TARGET
from wdgui.gui.panels.columns import ColumnList
from wdgui.gui.panels.panel import Panel
from wdgui.gui.state.source import Source
from wdgui.settings import DatasetSettings, Setting
from wdgui.tables.waveforms import samples_of
from wdgui.text.notes import dataset_notes, dataset_warnings
from wdgui.text.split import description
from wdgui.words import shortened

COLUMN_SETTINGS = ("target", "inputs", "ignore", "categories")
NO_GROUP = " "  # not even a stack's files; a blank setting stands for the default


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
    opened = Signal()
    described = Signal(object)  # the dataset, or None

    def __init__(self) -> None:
        super().__init__("Dataset", DatasetSettings, COLUMN_SETTINGS)
        self.file, self.columns, self.notes = Text(bold=True), ColumnList(), Text(scale=0.92)
        self.testing, self.warnings = Text(), Alert()
        self.doubt, self._likely_result = Text(scale=0.92), ""
        self.group_offer = QPushButton("Test between the target's values")
        self.target_offer = QPushButton("Make it a target too")
        self.group_offer.hide()
        self.target_offer.hide()
        self.form.insertRow(0, self.file)
        self.form.insertRow(1, self.columns)
        place: Any = self.form.getWidgetPosition(self.fields["split"].widget)
        self.form.insertRow(place[0], self.testing)
        self.form.addRow(self.warnings)
        self.form.addRow(self.notes)
        self.form.addRow(self.group_offer)
        self.form.insertRow(2, self.doubt)
        self.form.insertRow(3, self.target_offer)
        self._time = self._stepped_target = ""  # the time column, where it is an input without lags
        self._lagged = False
        self._stacked_by = ""
        self.columns.changed.connect(self.edited)
        self.fields["lags"].changed.connect(self._lags_changed)
        self.fields["target_kind"].changed.connect(self._review_columns)
        self.fields["group"].changed.connect(self._group_changed)
        self.group_offer.clicked.connect(lambda: self.fields["group"].put(self._stepped_target))
        self.target_offer.clicked.connect(lambda: self.columns.model.tick([self._likely_result], TARGET, True))

    def open(self, source: Source) -> None:
        table, groups = source.table, self.fields["group"].widget
        assert isinstance(groups, QComboBox)
        self.file.say(f"{table.source}: {len(table):,} rows")
        with QSignalBlocker(self), QSignalBlocker(groups):
            groups.clear()
            groups.addItem("each file, if workable" if table.stacked_by else "automatic", "")
            if table.stacked_by:
                groups.addItem("none", NO_GROUP)
            samples = samples_of(table) - {source.settings.group}
            for name in (name for name in table.names if name not in samples):
                groups.addItem(name, name)
            self._time, self._stacked_by = "", table.stacked_by
            split = "named" if source.settings.test_groups else source.settings.split
            self.put(vars(source.settings) | {"group": _group_entry(source), "split": split})
            self.columns.group = source.settings.group
            self.columns.fill(source)
        self._time = source.time if source.time and table.column(source.time).kind == "number" else ""
        self.opened.emit()
        self.edited()

    def describe(self, dataset: Dataset | None) -> None:
        self.testing.say(description(dataset) if dataset else "")
        self.warnings.say("\n".join(warning.text for warning in dataset_warnings(dataset)) if dataset else "")
        self.notes.say("\n".join(dataset_notes(dataset)) if dataset else "")
        self._stepped_target = dataset.stepped_target if dataset else ""
        self.group_offer.setVisible(bool(self._stepped_target))
        name = self._likely_result = likely_result(dataset) if dataset else ""
        self.doubt.say(f'Is "{shortened(name, 40)}" a result? As an input, it must be known to predict.' * bool(name))
        self.target_offer.setVisible(bool(name))
        self.described.emit(dataset)

    def applies(self, setting: Setting) -> bool:
        test_file, test_last = self.fields["test"].get().strip(), self.fields["test_last"].get().strip()
        if setting.name == "horizon":
            return self.fields["lags"].get() > 0
        split = self.fields["split"].get()
        if setting.name == "test_share":
            return not (test_file or test_last or split in ("named", "each-group"))
        return setting.name != "test_groups" or split == "named"

    def values(self) -> dict[str, Any]:
        values = super().values() | self.columns.values()
        ignore = tuple(name for name in values["ignore"] if name != self._stacked_by)
        if values["group"] == NO_GROUP:
            return values | {"group": "", "ignore": ignore + (self._stacked_by,) * self._file_unused()}
        return values | {"ignore": ignore} if values["inputs"] else values

    def holds_waveform(self) -> bool:
        return not self.fields["lags"].get() and self.columns.holds_waveform()

    def control_for(self, name: str) -> Any:
        return self.columns if name in COLUMN_SETTINGS else super().control_for(name)

    def _lags_changed(self, lags: int) -> None:
        """With lags the time column is the axis, and no longer an input."""
        if self._time and self._lagged != (lags > 0) and self._time not in self.columns.model.chosen[TARGET]:
            self.columns.tick(self._time, INPUT, not lags)
        self._lagged = lags > 0
        self._review_columns()

    def _review_columns(self) -> None:
        self.columns.follow(self.fields["lags"].get(), self.fields["target_kind"].get())

    def _file_unused(self) -> bool:
        return not any(self._stacked_by in names for names in self.columns.model.chosen.values())

    def _group_changed(self) -> None:
        self.columns.group = self.fields["group"].get()
        self.columns.model.tick([self.columns.group], INPUT, False)


def _group_entry(source: Source) -> str:
    """Leave a stack's default group to be decided anew as the target and the lags change."""
    settings, files = source.settings, source.table.stacked_by
    if settings.group:
        return "" if settings.group == files == default_group(source.table, settings) else settings.group
    return NO_GROUP if files in settings.ignore else ""
