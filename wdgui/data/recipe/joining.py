"""Adding the columns of a second table, by key or by the nearest time. No row is ever added or lost."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from pathlib import Path
from unicodedata import normalize

import numpy as np

from wdgui.data.choosing.quantities import conversion, unit_of
from wdgui.data.columns.series import BARE_TIME_NAME, numbers
from wdgui.data.recipe.names import MOST_LISTED, base_name, stem_of
from wdgui.errors import UserError
from wdgui.notes import Note
from wdgui.tables.stamps import parts_of
from wdgui.tables.table import GAPS, Column, Provenance, Table
from wdgui.tables.writers.csv_file import with_coarsest_times
from wdgui.words import listed

UNMATCHED, DOUBLED = -1, -2  # in place of a row of the reference
MOST_CANDIDATES, MOST_KEYS = 12, 2000  # columns of each table, and rows, that are tried as keys
LEADING_ZEROS = re.compile(r"(?<![0-9])(?<![0-9][.,])0+(?=[0-9])")
WORDY_EXTENSION = re.compile(r"\.[a-z][a-z0-9]{1,4}(\.gz)?$")
NUMBERED = re.compile(r"(\D*)([0-9]+)(\D*)")


@dataclass(frozen=True, eq=False)
class Keys:
    """The column of the table, and that of the reference, by which rows belong together."""

    own: Column
    other: Column

    @property
    def are_times(self) -> bool:
        """Numbers are times if they are named so and have a unit of time, or decimals. Day 3 is a key."""
        pair = (self.own, self.other)
        if any(each.kind != "number" for each in pair):
            return all(each.kind == "time" for each in pair)
        units = [unit.dimension for unit in map(unit_of, pair) if unit]
        named = any(BARE_TIME_NAME.fullmatch(each.name) and each.name[0] != "T" for each in pair)
        named = named or any("time" in each.name.casefold() for each in pair)
        return all(unit == "time" for unit in units) and (bool(units) or named)

    @cached_property
    def rows(self) -> np.ndarray:
        """Return the reference's row for each of the table's, or UNMATCHED or DOUBLED."""
        return _nearest(*self.times()) if self.are_times else _by_key(_texts(self.own), _texts(self.other))

    def times(self) -> tuple[np.ndarray, np.ndarray]:
        """Return both as numbers in one unit."""
        factor = conversion(unit_of(self.other), unit_of(self.own)) or 1
        return numbers(self.own, ""), numbers(self.other, "") * factor


def _texts(column: Column) -> list[str]:
    if column.kind == "time":
        return np.where(column.missing, "", with_coarsest_times(column.values).astype(str)).tolist()
    texts = column.as_text().tolist()
    return [text.removesuffix(".0") for text in texts] if column.kind == "number" else texts


def _loosely(key: str) -> str:
    return LEADING_ZEROS.sub("", " ".join(normalize("NFKC", key).casefold().split()))


def _spellings(own: set[str], other: set[str]) -> Iterator[Callable[[str], str]]:
    """Yield ever looser ways to write a key."""
    yield str.strip
    yield _loosely

    def bare(key: str) -> str:
        return WORDY_EXTENSION.sub("", _loosely(key))

    yield bare
    if all(stem_of(key) != key for key in own) and all(re.search(r"[^\W\d]", key) for key in own):  # files' names
        yield lambda key: _loosely(stem_of(key) if key in own else base_name(key))
    # Where one side has bare numbers, the other may set each in the same text: 12 is shot012.csv.
    frames = [{m and (m[1], m[3]) for m in (NUMBERED.fullmatch(bare(key)) for key in keys)} for keys in (own, other)]
    if all(len(each) == 1 and None not in each for each in frames) and {("", "")} in frames:
        yield lambda key: re.sub(r"\D", "", bare(key))


def _by_key(own: list[str], other: list[str]) -> np.ndarray:
    """Match each key in the strictest spelling that finds it, so that Co and CO stay apart where both occur."""
    found: dict[str, int] = {}
    waiting = {key for key in own if key.strip()}
    for spelled in _spellings(set(waiting), {key for key in other if key.strip()}):
        rows = defaultdict(list)
        for row, key in enumerate(other):
            rows[spelled(key)].append(row)
        for key in list(waiting):
            if (matches := rows.get(spelled(key))) and spelled(key):
                found[key] = DOUBLED if matches[1:] else matches[0]
                waiting.remove(key)
        if not waiting:
            break
    return np.array([found.get(key, UNMATCHED) for key in own], int)


def _nearest(own: np.ndarray, other: np.ndarray) -> np.ndarray:
    """A row is matched if it is no further from the nearest time than the reference's usual step."""
    known = np.flatnonzero(np.isfinite(other))
    times, first, counts = np.unique(other[known], return_index=True, return_counts=True)
    if not len(times):
        return np.full(len(own), UNMATCHED)
    nearest = np.searchsorted(times[:-1] + np.diff(times) / 2, own).clip(max=len(times) - 1)
    reach = np.median(np.diff(times)) if len(times) > 1 else 0
    rows = np.where(counts[nearest] > 1, DOUBLED, known[first[nearest]])
    return np.where(np.abs(own - times[nearest]) <= reach, rows, UNMATCHED)


def keys_for(table: Table, reference: Table, on: str, label: str) -> Keys:
    """Return the columns that `on` names. A side that lacks the name, or both without one, are found by matching."""
    for sign in re.finditer("=", on):
        own, other = table.find(on[: sign.start()]), reference.find(on[sign.end() :])
        if own and other:
            return Keys(own, other)
    own, other = table.find(on), reference.find(on)
    if own and other:
        return Keys(own, other)
    if on and not (own or other):
        names = on.partition("=")
        return Keys(table.column(names[0], "on"), reference.column(names[2] or names[0], "on"))
    if keys := best_keys([own] if own else _candidates(table, label), [other] if other else _candidates(reference)):
        return keys
    raise UserError(
        f"No column of {table.source} matches one of {reference.source}{f' for {listed([on])}' if on else ''}; "
        "name both under Join on (--on COL=OTHER), "
        "or take the key out of the files' names with a Name pattern (--name-pattern).",
        "on",
    )


def _candidates(table: Table, label: str = "") -> list[Column]:
    def may_be_key(column: Column) -> bool:
        if column.kind != "number" or Keys(column, column).are_times:
            return True
        values = column.values[:MOST_KEYS]
        return column.provenance == Provenance.NAME or bool((values == np.rint(values))[np.isfinite(values)].all())

    columns = (column for column in table.columns[: 50 * MOST_CANDIDATES] if not column.point and may_be_key(column))
    return sorted(columns, key=lambda column: column.name != label)[:MOST_CANDIDATES]


def best_keys(owns: list[Column], others: list[Column]) -> Keys | None:
    """Return the pair that matches most different keys. Bare numbers match by chance, and need more to go by."""
    scored: list[tuple[tuple[bool, bool, int], int, Keys]] = []
    for own, other in product(owns, others):
        keys, some = Keys(own, other), slice(0, None, 1 + len(own.values) // MOST_KEYS)
        alike = own.bare_name.casefold() == other.bare_name.casefold()
        names_rows = own.kind == "text" or own.provenance == Provenance.NAME or len(owns) == 1
        is_first = other is others[0] or other.kind == "text"
        is_clock = "time" in (own.kind, other.kind)
        if not (keys.are_times or (not is_clock and (alike or (names_rows and is_first)))):
            continue
        rows = (keys if keys.are_times else Keys(own.on_rows(some), other)).rows
        matched = len(np.unique(rows[rows >= 0]))
        if matched and ((rows >= 0).mean() > 0.5 or 2 * matched > len(other.values)):
            scored.append(((not keys.are_times and matched > 1, alike and matched > 1, matched), -len(scored), keys))
    return max(scored, key=lambda each: each[:2])[2] if scored else None


def key_found(table: Table, reference: Table, label: str) -> Keys | None:
    return best_keys(_candidates(table, label), _candidates(reference))


def without_copies(reference: Table) -> Table:
    """Drop the rows that repeat an earlier one in every column."""
    first: dict[tuple, int] = {}
    for row, cells in enumerate(zip(*(_bits(column) for column in reference.columns), strict=True)):
        first.setdefault(cells, row)
    return reference if len(first) == len(reference) else reference.on_rows(np.array(list(first.values())))


def _bits(column: Column) -> list:
    """Return values that equal themselves even where they are missing."""
    values = column.values
    return (values if column.kind == "text" else values.view(f"i{values.itemsize}")).tolist()


def joined_names(table: Table, reference: Table, keys: Keys) -> dict[str, Column]:
    """Return the reference's columns by the names that they get. Its times are kept, and its other keys are not."""
    stem, taken = Path(reference.source).stem, {column.bare_name for column in table.columns}
    left = {column.name for column in (parts_of(reference, keys.other) if keys.are_times else [keys.other])}
    columns = (column for column in reference.columns if column.name not in left)
    return {f"{stem} {column.name}" if column.bare_name in taken else column.name: column for column in columns}


def joined(table: Table, source: str, keys: Keys, columns: dict[str, Column]) -> Table:
    """Add the `columns` of the reference, which `source` names."""
    rows = keys.rows
    notes = list(_notes(keys, rows, source))
    return table.extended([_taken(column, rows, name) for name, column in columns.items()], notes)


def _taken(column: Column, rows: np.ndarray, name: str) -> Column:
    if (rows < 0).any():
        column = replace(column, values=np.append(column.values, GAPS[column.kind]))
    return replace(column.on_rows(np.maximum(rows, -1)), name=name, provenance=Provenance.JOIN)


def _notes(keys: Keys, rows: np.ndarray, source: str) -> Iterator[Note]:
    def distinct(column: Column, marked: np.ndarray) -> list[str]:
        return list(dict.fromkeys(_texts(column.on_rows(np.flatnonzero(marked)))))

    matched, own, other = int((rows >= 0).sum()), keys.own.name, keys.other.name
    yield Note.info(
        "joined", source=source, own=own, other=other, by_time=keys.are_times, count=matched, total=len(rows)
    )
    if lacking := distinct(keys.own, rows == UNMATCHED):
        yield Note.warning("keys_unmatched", source=source, keys=lacking[:MOST_LISTED], count=len(lacking))
    if doubled := distinct(keys.own, rows == DOUBLED):
        yield Note.warning("keys_doubled", source=source, keys=doubled[:MOST_LISTED], count=len(doubled))
    if not keys.are_times:
        wanted = _by_key(_texts(keys.other), list(dict.fromkeys(_texts(keys.own)))) != UNMATCHED
        wanted[rows[rows >= 0]] = True
        if unused := distinct(keys.other, ~wanted & ~keys.other.missing):
            yield Note.info("keys_unused", source=source, keys=unused[:MOST_LISTED], count=len(unused))


def check_matched(table: Table, source: str, keys: Keys) -> None:
    """Refuse a join that gives no row a value."""
    if ((rows := keys.rows) >= 0).any():
        return
    if (rows == DOUBLED).any():
        raise UserError(
            f'Each key in "{keys.other.name}" of {source} stands in several rows, which would multiply those of '
            f"{table.source}; choose another key, or average by this one.",
            "on",
        )
    own, other = (listed(dict.fromkeys(_texts(each.on_rows(slice(MOST_KEYS)))), 3) for each in (keys.own, keys.other))
    raise UserError(
        f'No row matches: "{keys.own.name}" of {table.source} holds {own}, and "{keys.other.name}" of {source} holds '
        f"{other}. Choose other columns, or take the key out of the files' names with a Name pattern (--name-pattern).",
        "on",
    )
