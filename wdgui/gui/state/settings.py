"""The settings being edited. An entry is anything that `Setting.parse` takes, so it may be half typed."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from wdgui.data.choosing.roles import default_group
from wdgui.data.dataset import Dataset
from wdgui.data.splits.order import Order
from wdgui.errors import UserError
from wdgui.gui.state.columns import INPUT, TARGET, ColumnRoles
from wdgui.gui.state.notifier import Notifier
from wdgui.gui.state.origin import Origin
from wdgui.gui.state.source import Source
from wdgui.settings import (
    ALL_SETTINGS,
    SECTIONS,
    DatasetSettings,
    ModelSettings,
    ReadingSettings,
    RegularizationSettings,
    Settings,
    WaveformSettings,
    declarations,
)
from wdgui.settings.conditions import Situation
from wdgui.settings.rows import marked_rows, rows_as_text
from wdgui.tables.table import Table

COLUMN_SETTINGS = {"target", "inputs", "ignore", "categories"}  # which `columns` holds
NO_GROUP = " "  # not even a stack's files; a blank entry stands for the default


class Snapshot(NamedTuple):
    values: dict[str, Any]
    chosen: dict[int, set[str]]  # the columns in each role


class EditedSettings:
    """The settings of the next run."""

    def __init__(self) -> None:
        self.opened: Notifier[[Source]] = Notifier()
        self.assigned: Notifier[[dict[str, Any]]] = Notifier()  # parsed values, which their controls must now show
        self.changed: Notifier[[set[str]]] = Notifier()  # by any means; it passes the settings' names
        self.entries = {name: each.default for name, each in ALL_SETTINGS.items() if name not in COLUMN_SETTINGS}
        self.columns = ColumnRoles()
        self._drifts = False
        self.columns.changed.connect(lambda: self.changed.emit(COLUMN_SETTINGS))

    def open(self, source: Source, settings: Settings | None, keep_steps: bool = False) -> None:
        """Take a table's choices, and a run's other settings. Without those, only the waveform steps are reset."""
        others = settings.values() if settings else {} if keep_steps else vars(WaveformSettings())
        values = others | vars(source.settings)
        values["group"] = _group_entry(source)
        if source.settings.test_groups:
            values["split"] = "named"
        self.entries |= {name: value for name, value in values.items() if name in self.entries}
        self._drifts = False
        self.columns.open(source)
        self.opened.emit(source)
        self.assigned.emit(values)
        self.changed.emit(set(values))

    def close(self) -> None:
        """Let go of the table, and put every setting back to its default."""
        self.columns.close()
        self.assign(**{name: ALL_SETTINGS[name].default for name in self.entries})

    def enter(self, **entries: Any) -> None:
        """Take what the user has entered in controls."""
        self.entries |= entries
        self.columns.set_context(self.entries["lags"], self.parsed("target_lags"), self.entries["target_kind"])
        if "group" in entries:
            self.columns.set_group(entries["group"])
        if entries.get("uncertainty"):
            self.columns.tick([entries["uncertainty"]], INPUT, False)
        self.changed.emit(set(entries))

    def assign(self, **values: Any) -> None:
        """Change settings by other means than their controls."""
        self.assigned.emit(values)
        self.enter(**values)

    def snapshot(self) -> Snapshot:
        """An entry that is half typed counts as its default."""
        values = {name: self.parsed(name) for name in self.entries} | {"group": self.entries["group"]}
        return Snapshot(values, {role: set(names) for role, names in self.columns.chosen.items()})

    def put_back(self, snapshot: Snapshot) -> None:
        self.assign(**snapshot.values)
        self.columns.choose(snapshot.chosen)

    def learn_from(self, dataset: Dataset | None) -> None:
        """Take what only the prepared rows show: that a table without times is a series."""
        if dataset and dataset.dependence.order == Order.DRIFT and not self._drifts:
            self._drifts = True
            self.changed.emit(set())

    def situation(self) -> Situation:
        columns = self.columns
        return Situation(
            self.entries,
            targets=len(columns.chosen[TARGET]),
            has_inputs=bool(columns.chosen[INPUT]),
            has_classes=columns.has_classes(),
            has_waveform=columns.holds_waveform(),
            has_axis=columns.has_axis(),
            is_ordered=self._drifts or bool(columns.source and columns.source.time),
        )

    def applies(self, name: str) -> bool:
        """Tell whether a setting has any effect, given the data and the other settings."""
        return ALL_SETTINGS[name].has_effect(self.situation())

    def entries_of(self, *sections: type) -> dict[str, Any]:
        """Return the entries of those settings in the sections that apply."""
        now = self.situation()
        settings = (each for section in sections for each in declarations(section) if each.name in self.entries)
        return {each.name: self.entries[each.name] for each in settings if each.has_effect(now)}

    def is_set(self, name: str) -> bool:
        """Tell whether an entry says anything but its default. One that is half typed does."""
        try:
            return ALL_SETTINGS[name].parse(self.entries[name]) != ALL_SETTINGS[name].default
        except UserError:
            return True

    def in_effect(self) -> dict[str, Any]:
        """Return what a run would get, in a form that can be compared and never raises."""
        values = {name: each.default for name, each in ALL_SETTINGS.items()}
        for name, entry in self.entries_of(*SECTIONS).items():
            try:
                values[name] = ALL_SETTINGS[name].parse(entry)
            except UserError:
                values[name] = entry
        return values | self.columns.values() | {"group": self.entries["group"], "ignore": ()}

    def parsed(self, name: str) -> Any:
        """Return a setting's value, or its default while the entry is not valid."""
        try:
            return ALL_SETTINGS[name].parse(self.entries[name])
        except UserError:
            return ALL_SETTINGS[name].default

    def dataset(self) -> DatasetSettings:
        values: dict[str, Any] = self.entries_of(DatasetSettings) | self.columns.values()
        files = self.columns.source.table.stacked_by if self.columns.source else ""
        no_group = values["group"] == NO_GROUP
        if no_group or values["inputs"]:  # a stack's files are its default group, unless they are ignored
            values["ignore"] = tuple(name for name in values["ignore"] if name != files)
        if no_group and not any(files in names for names in self.columns.chosen.values()):
            values["ignore"] += (files,)
        return DatasetSettings(**values)

    def complete(self) -> Settings:
        """Return all the settings, or raise what is wrong with an entry."""
        others = self.entries_of(ModelSettings, RegularizationSettings, WaveformSettings)
        return Settings.of(**vars(self.dataset()), **others)

    def excluded(self, table: Table) -> np.ndarray | None:
        """Mark the excluded rows of a table; None unless it is the open one, and the entry is valid."""
        own = self.columns.source.table if self.columns.source else None
        if own is None or (own.paths, own.source, len(own)) != (table.paths, table.source, len(table)):
            return None
        try:
            return marked_rows(self.entries["exclude"], len(table), table.source)
        except UserError:
            return None

    def exclude(self, table: Table, rows: np.ndarray, excluded: bool) -> None:
        """Exclude rows, or bring them back. Rows past the table's end, and a half-typed entry, stay as they are."""
        if (marked := self.excluded(table)) is not None:
            marked[rows[rows < len(marked)]] = excluded
            self.assign(exclude=rows_as_text(np.flatnonzero(marked)))

    def leave_out(self, excluded: np.ndarray, missing: tuple[float, ...], measured: tuple[float, ...]) -> None:
        """Replace these three settings, or raise what is wrong with an entry, which may be half typed."""
        marked_rows(self.dataset().exclude, len(excluded), "The table")
        self.assign(exclude=rows_as_text(np.flatnonzero(excluded)), missing=missing, measured=measured)


def _group_entry(source: Source) -> str:
    """Leave a stack's default group to be decided anew as the target and the lags change."""
    settings, files = source.settings, source.table.stacked_by
    if settings.group:
        return "" if settings.group == files == default_group(source.table, settings) else settings.group
    return NO_GROUP if files in settings.ignore else ""


class EditedReading:
    """The file in view, whose reading may have failed, and the entries for how to read it."""

    def __init__(self) -> None:
        self.origin: Origin | None = None
        self.entries = dict(vars(ReadingSettings()))
        self.pending = False  # the user has entered something since a reading was last asked for

    def close(self) -> None:
        self.pending = False
        self.show(None)

    def show(self, origin: Origin | None) -> None:
        self.origin = origin
        if not self.pending:
            self.entries = dict(vars((origin or Origin()).reading))

    def enter(self, **entries: Any) -> None:
        if entries.get("select") or entries.get("lines"):  # each says where the table is, in place of the other
            self.entries |= {"select": (), "lines": ""}
        self.entries |= entries
        self.pending = True

    def apply(self) -> Origin | None:
        """Give the file in view the entered settings, and return it."""
        self.pending = False
        if self.origin:
            self.origin = replace(self.origin, reading=ReadingSettings(**self.entries))
        return self.origin
