"""From the arrays in a file to one table: which of them stand side by side."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from wdgui.errors import UserError
from wdgui.notes import Note
from wdgui.settings import ReadingSettings
from wdgui.tables.readers.formats.arrays import SINGLE, TOP, Array, Unusable, columns_of
from wdgui.tables.readers.size_checks import VALUE_BYTES, check_members, check_table, check_unpacked
from wdgui.tables.table import Column, Entry, ProgressCallback, Table
from wdgui.words import listed, shortened

SkippedArrays = dict[str, list[str]]  # names, by the reason


class Store:
    """A file of named arrays in groups. A group's table is those of its arrays that are as long as its main one.

    Loading an array may add to `notes`. `header` holds the file's settings.
    """

    def __init__(
        self,
        path: Path,
        arrays: Iterable[Array],
        notes: Sequence[Note] = (),
        header: Mapping[str, object] | None = None,
    ) -> None:
        self.path = path
        settings = ((name.strip(), str(value).strip()) for name, value in (header or {}).items())
        self.header = tuple(setting for setting in settings if all(setting))
        self.notes = notes
        groups = defaultdict(list)
        for count, array in enumerate(arrays, 1):
            check_members(path, count)
            groups[array.group].append(array)
        self.groups = {name: _with_rows_upright(members) for name, members in groups.items()}
        self.arrays = {array.name: array for members in self.groups.values() for array in members}
        self.tables = {name: main for name, members in self.groups.items() if (main := _main_arrays(members))}

    def entries(self) -> tuple[Entry, ...]:
        found = []
        for name in self._worth_listing(list(self.tables)):
            main = self.tables[name]
            found.append(Entry(name, (main[0].rows, sum(array.width for array in main)), True))
            found += [Entry(array.name, array.shape, False) for array in self.groups[name] if not array.obstacle]
        return tuple(found)

    def table(self, reading: ReadingSettings, watch: ProgressCallback) -> Table:
        notes: list[Note] = []
        skipped: SkippedArrays = defaultdict(list)
        parts = [self._selected(name, notes, skipped) for name in reading.select]
        chosen = list(dict.fromkeys(array for part in parts for array in part))
        chosen = chosen or self._obvious(TOP, notes, skipped)
        self._check(chosen)
        columns = self._columns(chosen, skipped, watch)
        if not columns:
            raise self._nothing(skipped)
        name, count = Counter(column.name for column in columns).most_common(1)[0]
        if count > 1:
            raise UserError(f'{self.path.name} has two columns that would be called "{name}"; select one.', "select")
        notes += self.notes
        notes += [Note.info("arrays_skipped", reason=reason, names=names) for reason, names in skipped.items()]
        notes += [note for array in chosen for note in array.notes]
        return Table(self.path.name, tuple(columns), tuple(notes), header=self.header)

    def _worth_listing(self, tables: list[str]) -> list[str]:
        """Leave out the groups of single values in which instruments keep their settings."""
        return [name for name in tables if any(array.size > 1 for array in self.tables[name])] or tables

    def _selected(self, wanted: str, notes: list[Note], skipped: SkippedArrays) -> list[Array]:
        above = [name.rsplit("/", depth)[0] for name in self.groups for depth in range(name.count("/") + 1)]
        name = named(wanted, [name for name in dict.fromkeys([*above, *self.arrays]) if name], self.path.name)
        if name in self.tables:
            return self._group(name, skipped)
        if name not in self.arrays:
            return self._obvious(name, notes, skipped)
        if obstacle := self.arrays[name].obstacle:
            raise UserError(f"{self.path.name}: {listed([name])} is {obstacle}; select something else.", "select")
        return [self.arrays[name]]

    def _obvious(self, top: str, notes: list[Note], skipped: SkippedArrays) -> list[Array]:
        """Return the table under `top` that the file points to, or else the largest."""
        under = [name for name in self.groups if top in (TOP, name) or name.startswith(f"{top}/")]
        tables = [name for name in under if name in self.tables]
        for array in (array for name in under if name not in self.tables for array in self.groups[name]):
            if not tables or array.problem:
                skipped[array.obstacle].append(array.name)
        if not tables:
            raise self._nothing(skipped)
        taken = max(tables, key=lambda name: _merit(self.tables[name], sum(a.size for a in self.tables[name])))
        notes += choice_note(taken, [name for name in self._worth_listing(tables) if name != taken])
        return self._group(taken, skipped)

    def _group(self, name: str, skipped: SkippedArrays) -> list[Array]:
        main = self.tables[name]
        for array in self.groups[name]:
            if array.obstacle or array.rows != main[0].rows:
                unlike = SINGLE if array.size == 1 else f"not {main[0].rows:,} rows long"
                skipped[array.obstacle or unlike].append(array.name)
        return sorted(main, key=lambda array: array.width == 1)  # so that the last column is a likely target

    def _check(self, chosen: list[Array]) -> None:
        first = chosen[0]
        if other := next((array for array in chosen if array.rows != first.rows), None):
            raise UserError(
                f"{self.path.name}: {listed([first.name])} has {first.rows:,} rows but {listed([other.name])} has "
                f"{other.rows:,}; select arrays of one length.",
                "select",
            )
        check_table(self.path.name, sum(array.size for array in chosen), sum(array.width for array in chosen))
        stored = {array.records or array.name: array.stored for array in chosen}
        check_unpacked(self.path, max(sum(stored.values()), VALUE_BYTES * sum(array.size for array in chosen)))

    def _columns(self, chosen: list[Array], skipped: SkippedArrays, watch: ProgressCallback) -> list[Column]:
        labels = Counter(array.label for array in chosen)
        columns: list[Column] = []
        for done, array in enumerate(chosen):
            watch(done / len(chosen))
            name = array.label if labels[array.label] == 1 else array.name
            try:
                columns += columns_of(array, name.strip() or f"column_{done + 1}", self.path.name)
            except Unusable as reason:
                skipped[str(reason)].append(array.name)
            check_table(self.path.name, len(columns) * array.rows, len(columns))
        watch(1)
        return columns

    def _nothing(self, skipped: SkippedArrays) -> UserError:
        reasons = "; ".join(f"{listed(names[:3])}: {reason}" for reason, names in skipped.items())
        detail = f" ({reasons})" if reasons else ""
        return UserError(f"{self.path.name} has no rows of data{detail}; save arrays of one or two dimensions.")


def _with_rows_upright(arrays: list[Array]) -> list[Array]:
    """Take an array [1, n] for a column where it stands beside arrays of n rows."""
    lengths = {array.rows for array in arrays if not array.obstacle}
    return [replace(a, shape=(a.size,)) if not a.obstacle and a.rows == 1 and a.size in lengths else a for a in arrays]


def _main_arrays(arrays: list[Array]) -> list[Array]:
    by_length = defaultdict(list)
    for array in arrays:
        if not array.obstacle:
            by_length[array.rows].append(array)
    return max(by_length.values(), key=lambda alike: _merit(alike, max(a.size for a in alike)), default=[])


def _merit(arrays: list[Array], size: int) -> tuple[bool, int, bool, int]:
    """A table of one row, or of one column, is seldom the one that is meant."""
    return arrays[0].rows > 1, max(a.rank for a in arrays), sum(a.width for a in arrays) > 1, size


def named(wanted: str, names: Sequence[str], source: str) -> str:
    """Return the one name that is meant, in whatever letter case and with or without the groups above it."""
    bare = wanted.strip("/")
    for found in (
        [name for name in names if name == wanted],
        [name for name in names if name.strip("/") == bare],
        [name for name in names if f"/{name}".casefold().endswith(f"/{bare.casefold()}")],
    ):
        if len(found) == 1:
            return found[0]
    choices = listed(found or get_close_matches(wanted, names[:2000], n=3) or names)
    problem = "several things" if found else "nothing"
    raise UserError(f'{source} has {problem} called "{shortened(wanted, 80)}"; select from {choices}.', "select")


def choice_note(taken: str, others: Sequence[str]) -> list[Note]:
    return [Note.info("other_tables", taken=taken, others=others)] if others else []
