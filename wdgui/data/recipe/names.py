"""Columns from what is said about a file: the fields of its name, and the settings in its header."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from string import Formatter

import numpy as np

from wdgui.errors import UserError
from wdgui.notes import Note
from wdgui.tables.readers.values.units import KNOWN_UNIT, unit_in_name
from wdgui.tables.table import Column, FileRecord, Provenance, Table
from wdgui.words import listed, shortened

LONGEST_PATTERN, MOST_FIELDS, MOST_SETTINGS, MOST_LISTED = 300, 16, 200, 200
MOST_TRIES = 1_000_000  # ways to lay a pattern over a name
FIELD_TYPES = ("", "d", "f", "g", "l", "w")  # parse's: any text, whole number, decimal, any number, letters, word
EXTENSION = re.compile(r"\.(?:[A-Za-z]\w{0,4}|[0-9]{1,3})(?:\.gz)?$")
POINT_AS_LETTER = re.compile(r"(-?[0-9]+)p([0-9]+)")  # 1p5 for 1.5
AMOUNT = re.compile(r"([-+]?[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)?) ?(\D.*)")

Fields = dict[str, str]


def file_records(table: Table) -> tuple[FileRecord, ...]:
    """Return the files whose rows the table holds, in order."""
    if table.files or not table.stacked_by:
        return table.files or (FileRecord(table.source, len(table), table.header),)
    labels = table.column(table.stacked_by).values
    starts = np.flatnonzero(np.append(True, labels[1:] != labels[:-1]))
    return tuple(map(FileRecord, labels[starts], np.diff(starts, append=len(table)).tolist()))


def base_name(label: str) -> str:
    return re.split(r"[/\\]", label)[-1]


def stem_of(label: str) -> str:
    return EXTENSION.sub("", base_name(label))


class NamePattern:
    """Such as `C1_{energy}keV_{shot}.csv`. The extension may be left out, and a unit after a field is its column's."""

    def __init__(self, text: str) -> None:
        import parse

        self.text = text
        parts = self._parts()
        self.units = {name: _unit_in(after) for (_, name, _), (after, _, _) in pairwise(parts)}
        self.units.pop("", None)
        self._names = [name for _, name, _ in parts[:-1]]
        self._literals = [literal for literal, _, _ in parts]
        # The library wants plain names for its fields, and gets a number for each.
        fields = [f"{{f{place}{':' * bool(kind)}{kind}}}" for place, (_, _, kind) in enumerate(parts[:-1])]
        escaped = (literal.replace("{", "{{").replace("}", "}}") for literal in self._literals)
        self._parser = parse.compile("".join(map("".join, zip(escaped, [*fields, ""], strict=True))))

    def fields(self, name: str) -> Fields | None:
        """Return the text of each field, or None for a name of another form."""
        if self._is_quick(name) and (match := self._parser.parse(name, evaluate_result=False)):
            return {field: match.match[f"f{place}"] for place, field in enumerate(self._names) if field}
        return None

    def fields_of_file(self, label: str) -> Fields | None:
        name = base_name(label)
        return self.fields(name) if "." in self._literals[-1] else self.fields(stem_of(name)) or self.fields(name)

    def _is_quick(self, name: str) -> bool:
        """Matching tries each way of placing the texts between the fields."""
        between = Counter(literal.casefold() for literal in self._literals[1:-1])
        ways = (math.comb(name.casefold().count(literal), count) for literal, count in between.items())
        return math.prod(ways) <= MOST_TRIES

    def _parts(self) -> list[tuple[str, str, str]]:
        """Return the text before each field, its name and its type; and then the text at the end."""
        parts, literal = [], ""
        try:
            for text, name, kind, _ in Formatter().parse(self.text):
                literal += text
                if name is not None:
                    parts.append((literal, name.strip(), kind or ""))
                    literal = ""
        except ValueError as error:
            raise self._refusal("has a brace without its partner") from error
        names = [name for _, name, _ in parts if name]
        if len(self.text) > LONGEST_PATTERN or len(parts) > MOST_FIELDS:
            raise self._refusal(f"is over the limit of {LONGEST_PATTERN} signs or {MOST_FIELDS} fields")
        if not names or len(set(names)) < len(names):
            raise self._refusal("needs a different name for each field")
        if any(kind not in FIELD_TYPES for _, _, kind in parts):
            raise self._refusal("has an unknown type after a colon; there are d and g for numbers, and l for letters")
        return [*parts, (literal, "", "")]

    def _refusal(self, problem: str) -> UserError:
        message = f'The pattern "{shortened(self.text, 80)}" {problem}. Write it like C1_{{energy}}keV_{{shot}}.csv.'
        return UserError(message, "name_pattern")


def _unit_in(after: str) -> str:
    word = re.split(r"[\W_]", after.removeprefix(" ") + " ")[0] or after[:1]
    return word if KNOWN_UNIT.fullmatch(word) else ""


def name_columns(pattern: NamePattern, names: Sequence[str], are_files: bool) -> tuple[list[Column], list[str]]:
    """Return a column for each field, with a row for each name; and the names of another form."""
    found = list(map(pattern.fields_of_file if are_files else pattern.fields, names))
    columns = []
    for field, unit in pattern.units.items():
        cells = [each[field].strip() if each else "" for each in found]
        if all(re.fullmatch(r"-?[0-9]+(p[0-9]+)?|", cell) for cell in cells):
            cells = [POINT_AS_LETTER.sub(r"\1.\2", cell) for cell in cells]
        columns.append(_typed(field, cells, unit, Provenance.NAME))
    return columns, [name for name, each in zip(names, found, strict=True) if each is None]


def header_columns(files: Sequence[FileRecord], is_wanted: Callable[[str], bool]) -> list[Column]:
    """Return a column, with a row for each file, for each setting that differs between them or `is_wanted`."""
    headers = [dict(file.header) for file in files]
    counts = Counter(name for header in headers for name in header)
    columns = []
    for name, count in counts.most_common(MOST_SETTINGS):
        cells = [header.get(name, "").strip() for header in headers]
        differs = 2 * count > len(files) and len(set(cells) - {""}) > 1
        if name.strip() and (differs or is_wanted(name)):
            columns.append(_typed(name.strip(), cells, "", Provenance.HEADER))
    return columns


def _typed(name: str, cells: list[str], unit: str, provenance: Provenance) -> Column:
    """Read the cells as numbers or times if all are such, and if that keeps different ones apart."""
    from wdgui.tables.readers.frames import column_of  # late, as it brings in pandas

    texts = np.array(cells, object)
    amounts = [AMOUNT.fullmatch(cell) for cell in cells if cell]
    units = {amount[2] if amount else "" for amount in amounts}
    if len(units) == 1 and KNOWN_UNIT.fullmatch(own := units.pop()):
        unit, cells = own, [cell.removesuffix(own).strip() for cell in cells]
    column = column_of(name, np.array(cells, object), name)
    are_labels = provenance == Provenance.NAME and not unit and column.kind == "number"
    if are_labels and len(np.unique(column.values)) < len({cell.lstrip("0") or cell[:1] for cell in cells}):
        column = Column(name, texts)  # 1.1 and 1.10
    if column.kind == "text" or column.stray_rows:
        return Column(name, texts, provenance=provenance)
    return replace(column, unit=column.unit or unit or unit_in_name(name), provenance=provenance)


def with_names(table: Table, text: str, label: str, are_files: bool, strict: bool = True) -> Table:
    """Add the pattern's fields, from the column `label` or else from the table's one file."""
    pattern = NamePattern(text)
    labels = table.column(label).as_text() if label else np.full(len(table), table.source, object)
    starts = np.flatnonzero(np.append(True, labels[1:] != labels[:-1]))
    names = labels[starts].tolist()
    columns, unmatched = name_columns(pattern, names, are_files)
    if strict and len(unmatched) == len(names):
        message = f'No name fits the pattern "{shortened(text, 80)}"; the names are {listed(names, 3)}.'
        raise UserError(message, "name_pattern")
    notes = [Note.warning("names_unmatched", names=unmatched[:MOST_LISTED], count=len(unmatched))]
    rows = np.repeat(np.arange(len(names)), np.diff(starts, append=len(table)))
    return beside(table, label, [column.on_rows(rows) for column in columns], notes if strict and unmatched else [])


def beside(table: Table, label: str, columns: list[Column], notes: list[Note]) -> Table:
    """Put the columns after the one that names each row's file."""
    place = table.names.index(label) + 1 if label else 0
    return replace(
        table, columns=(*table.columns[:place], *columns, *table.columns[place:]), notes=(*table.notes, *notes)
    )
