"""Which columns of the open table are targets, inputs or categories."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from wdgui.data.choosing.usable import left_out
from wdgui.gui.state.notifier import Notifier
from wdgui.gui.state.source import Source
from wdgui.settings import DatasetSettings
from wdgui.tables.table import Table
from wdgui.tables.waveforms import FEWEST_SAMPLES, waveforms

TARGET, INPUT, CATEGORIES = 1, 2, 3


@dataclass(frozen=True)
class ColumnEntry:
    """A column, or all the samples of a waveform."""

    name: str
    columns: tuple[str, ...]

    @property
    def is_waveform(self) -> bool:
        return len(self.columns) > 1


def entries_of(table: Table) -> list[ColumnEntry]:
    entries = {name: ColumnEntry(name, (name,)) for name in table.names}
    for waveform in waveforms(table):
        entries |= dict.fromkeys(waveform.names, ColumnEntry(waveform.name, waveform.names))
    return [entry for name, entry in entries.items() if name == entry.columns[0]]


def _context(lags: int, target_lags: int | None, target_kind: str) -> DatasetSettings:
    """Only whether there are lags matters to a column's role, not how many."""
    return DatasetSettings(lags=min(lags, 1), target_lags=0 if target_lags == 0 else None, target_kind=target_kind)


class ColumnRoles:
    def __init__(self) -> None:
        self.changed: Notifier[[]] = Notifier()
        self.source: Source | None = None
        self.entries: list[ColumnEntry] = []
        self.chosen: dict[int, set[str]] = {TARGET: set(), INPUT: set(), CATEGORIES: set()}
        self.reasons: dict[str, str] = {}  # why a column is no input by default
        self._group = ""  # it never becomes an input unasked
        self._context = DatasetSettings()  # the other settings on which the reasons depend

    @property
    def lagged(self) -> bool:
        return self._context.lags > 0

    @property
    def has_own_past(self) -> bool:
        """Tell whether the targets' past values are inputs."""
        return self.lagged and self._context.target_lags != 0

    def open(self, source: Source) -> None:
        settings, targets = source.settings, set(source.settings.target)
        self.source = source
        self.entries = entries_of(source.table)
        self._group = settings.group
        self._context = _context(settings.lags, settings.target_lags, settings.target_kind)
        self.chosen = {TARGET: targets, INPUT: set(settings.inputs) - targets, CATEGORIES: set(settings.categories)}
        self.reasons = self._find_reasons()
        if not settings.inputs:
            self.chosen[INPUT] = set(source.table.names) - {*targets, *self.reasons, *settings.ignore, settings.group}

    def close(self) -> None:
        self.source, self.entries, self.reasons = None, [], {}
        self.chosen = {role: set() for role in self.chosen}

    def tick(self, names: Iterable[str], role: int, ticked: bool) -> None:
        """No column is both target and input. One that stops being a target becomes an input, as by default."""
        changed = set(names) - self.chosen[role] if ticked else set(names) & self.chosen[role]
        if not changed:
            return
        affects_reasons = role != INPUT or bool(changed & self.chosen[TARGET])
        self.chosen[role] ^= changed
        if ticked and role != CATEGORIES:
            self.chosen[INPUT if role == TARGET else TARGET] -= changed
        elif role == TARGET:
            self.chosen[INPUT] |= changed
        if affects_reasons:
            self._update_reasons()
        self.changed.emit()

    def choose(self, chosen: dict[int, set[str]]) -> None:
        """Give all columns their roles at once."""
        self.chosen = chosen
        self.reasons = self._find_reasons()
        self.changed.emit()

    def set_group(self, name: str) -> None:
        self._group = name
        self.tick([name], INPUT, False)

    def set_context(self, lags: int, target_lags: int | None, target_kind: str) -> None:
        """With lags, a numeric time column is the axis, and no longer an input."""
        context = _context(lags, target_lags, target_kind)
        if context == self._context or not self.source:
            return
        time = self.source.time
        is_numeric = time and self.source.table.column(time).kind == "number"
        if is_numeric and context.lags != self._context.lags and time not in self.chosen[TARGET]:
            self.tick([time], INPUT, not lags)
        self._context = context
        self._update_reasons()
        self.changed.emit()

    def holds_waveform(self) -> bool:
        """Tell whether the inputs hold enough samples of a waveform. With lags they are separate series."""
        samples = (entry.columns for entry in self.entries if entry.is_waveform)
        return not self.lagged and any(len(self.chosen[INPUT].intersection(each)) >= FEWEST_SAMPLES for each in samples)

    def has_axis(self) -> bool:
        """Tell whether a waveform's samples lie at known positions, such as wavelengths."""
        return bool(self.source and any(each.axis is not None for each in waveforms(self.source.table)))

    def has_classes(self) -> bool:
        kind, labelled = self._context.target_kind, self.source.labelled if self.source else ()
        is_text = not self.chosen[TARGET].isdisjoint({*labelled, *self.chosen[CATEGORIES]})
        return kind == "classes" or (kind == "auto" and is_text)

    def values(self) -> dict[str, tuple[str, ...]]:
        names, chosen = self.source.table.names if self.source else (), self.chosen
        targets, inputs, categories = (tuple(name for name in names if name in each) for each in chosen.values())
        # No inputs at all would mean the default ones, so then every other column is ignored.
        unticked = (name for name in names if name not in chosen[TARGET] and name not in chosen[INPUT])
        ignore = tuple(name for name in unticked if not (inputs and name in self.reasons))
        return {"target": targets, "inputs": inputs, "ignore": ignore, "categories": categories}

    def _find_reasons(self) -> dict[str, str]:
        assert self.source is not None
        settings = replace(self._context, target=tuple(self.chosen[TARGET]), categories=tuple(self.chosen[CATEGORIES]))
        return left_out(self.source.table, settings, remarks=self.source.remarks)

    def _update_reasons(self) -> None:
        """Untick the columns that now have a reason to be left out, and tick those that have lost theirs."""
        before = self.reasons
        self.reasons = self._find_reasons()
        self.chosen[INPUT] -= self.reasons.keys() - before.keys()
        self.chosen[INPUT] |= before.keys() - self.reasons.keys() - self.chosen[TARGET] - {self._group}
