"""The Dataset panel: the file, its columns, the split, and what was left out."""

from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox, QPushButton

from wdgui.data.dataset import Dataset
from wdgui.gui.labels import Text
from wdgui.gui.panels.columns import INPUT, ColumnList
from wdgui.gui.panels.panel import Panel
from wdgui.gui.source import Source
from wdgui.settings import DatasetSettings, Setting

COLUMN_SETTINGS = ("target", "inputs", "ignore")


class DatasetPanel(Panel):
    def __init__(self) -> None:
        super().__init__("Dataset", DatasetSettings, COLUMN_SETTINGS)
        self.file, self.columns, self.notes = Text(bold=True), ColumnList(), Text(scale=0.92)
        self.group_offer = QPushButton("Test between the target's values")
        self.group_offer.hide()
        self.form.insertRow(0, self.file)
        self.form.insertRow(1, self.columns)
        self.form.addRow(self.notes)
        self.form.addRow(self.group_offer)
        self._time = self._stepped_target = ""  # the time column, where it is an input without lags
        self._lagged = False
        self.columns.changed.connect(self.edited)
        self.fields["lags"].changed.connect(self._lags_changed)
        self.fields["group"].changed.connect(self._group_changed)
        self.group_offer.clicked.connect(lambda: self.fields["group"].put(self._stepped_target))

    def open(self, source: Source) -> None:
        table, groups = source.table, self.fields["group"].widget
        assert isinstance(groups, QComboBox)
        self.file.say(f"{table.source}: {len(table):,} rows")
        with QSignalBlocker(self), QSignalBlocker(groups):
            groups.clear()
            for name in ("", *table.names):
                groups.addItem(name or "none", name)
            self._time = ""
            self.put(vars(source.settings))
            self.columns.fill(source)
        self._time = source.time if source.time and table.column(source.time).kind == "number" else ""
        self.edited()

    def describe(self, dataset: Dataset | None) -> None:
        lines = []
        if dataset:
            lines = [dataset.describe(), *dataset.notes, *(note for table in dataset.tables for note in table.notes)]
        self.notes.say("\n".join(lines))
        self._stepped_target = dataset.stepped_target if dataset else ""
        self.group_offer.setVisible(bool(self._stepped_target))

    def applies(self, setting: Setting) -> bool:
        test_file, test_last = self.fields["test"].get().strip(), self.fields["test_last"].get().strip()
        if setting.name == "horizon":
            return self.fields["lags"].get() > 0
        return not (setting.name in ("split", "test_share") and (test_file or test_last))

    def values(self) -> dict[str, Any]:
        return super().values() | self.columns.values()

    def control_for(self, name: str) -> Any:
        return self.columns if name in COLUMN_SETTINGS else super().control_for(name)

    def _lags_changed(self, lags: int) -> None:
        """With lags the time column is the axis, and no longer an input."""
        if self._time and self._lagged != (lags > 0) and self._time not in self.columns.values()["target"]:
            self.columns.tick(self._time, INPUT, not lags)
        self._lagged = lags > 0

    def _group_changed(self) -> None:
        if group := self.fields["group"].get():
            self.columns.tick(group, INPUT, False)
