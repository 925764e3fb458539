"""Reading many small text files of one layout at once.

The first is read alone, and becomes a template. A file is like it if its lines above and below the numbers have the
same form, and its names and units are the same. The numbers of such files are parsed together, a batch in one call.
A file that is in any way irregular is left to be read alone.
"""

import re
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from wdgui.tables.readers.decoding import decoded
from wdgui.tables.readers.formats import format_of
from wdgui.tables.readers.text.block_parser import BlockParser, count_lines
from wdgui.tables.readers.text.blocks import TextSpan
from wdgui.tables.readers.text.headers.rules import AXIS_UNITS, NUMBERED
from wdgui.tables.readers.text.headers.scoring import SOURCE, has_sign_of_names
from wdgui.tables.readers.text.last_row import ends_like_others, without_cut_row
from wdgui.tables.readers.text.layout import TextLayout, find_layout
from wdgui.tables.readers.text.picking import form_of, picked
from wdgui.tables.readers.text.row_filter import LONG_LOG
from wdgui.tables.readers.text.rows import VALUE, RowShape, TextRow, setting_in
from wdgui.tables.readers.values.cells import decimal_mark
from wdgui.tables.readers.values.columns import TableBuilder
from wdgui.tables.readers.values.times import DIGITS_AS_ONES
from wdgui.tables.readers.values.units import are_units
from wdgui.tables.table import Header, Table

LARGEST_FILE, LONGEST_HEAD = 1_000_000, 50_000  # bytes
MOST_TEMPLATES = 300
NUMBERS = rb"[ \t]*+[-+.]{0,2}\d[-+.,;|\deE \t]*+\r?"
FIRST_ROWS = re.compile(rb"(?:%b\n){2}" % NUMBERS)
LATER_ROWS = re.compile(rb"\n((?:%b\n){2})" % NUMBERS)
COUNT = re.compile(rb" *\d+ *\r?\n(?= *[-+.\deE]+[,;|\t ]+[-+.\d])")  # of the rows, above them
ROW = re.compile(NUMBERS + rb"\n?")
NUMBERS_ONLY = RowShape(1, 1, (0,), 0)
NAMING = (NUMBERED, SOURCE, *AXIS_UNITS)


@dataclass(frozen=True)
class SplitFile:
    """A file's lines above its numbers, and those numbers. Files that may be alike have the same `form`."""

    head: list[bytes]
    body: bytes
    rows: int
    form: Hashable


@dataclass(frozen=True)
class Template:
    """`naming` are the lines that give the names and units, by their places. Files of one `kind` can share a batch."""

    table: Table
    parser: BlockParser
    naming: dict[int, bytes]
    settings_end: int
    kind: Hashable


@dataclass(frozen=True)
class AlikeFile:
    template: Template
    body: bytes
    rows: int
    header: Header


@dataclass
class Templates:
    """The templates so far, by their forms. None stands for a form whose files have to be read alone."""

    known: dict[Hashable, list[Template | None]] = field(default_factory=lambda: defaultdict(list))
    count: int = 0

    def match(self, file: SplitFile) -> AlikeFile | None:
        for template in self.known.get(file.form, ()):
            if template and all(file.head[place] == line for place, line in template.naming.items()):
                if not is_plain(file.body, template.parser.layout):
                    return None
                settings = dict(filter(None, map(setting_of, file.head[: template.settings_end])))
                return AlikeFile(template, file.body.removesuffix(b"\n"), file.rows, tuple(settings.items()))
        return None

    def learn(self, path: Path, file: SplitFile, table: Table) -> None:
        """Take note of a file that was read alone."""
        if self.count < MOST_TEMPLATES and None not in self.known[file.form] and not self.match(file):
            self.known[file.form].append(None if format_of(path) else template_of(path, file, table))
            self.count += 1


def split_file(path: str, is_picked: bool) -> SplitFile | None:
    """Return None unless the file is small, and has rows of numbers. Where lines are picked, their number matters."""
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123, a Path would take as long as the reading
            raw = file.read() if file.seek(0, 2) <= LARGEST_FILE and not file.seek(0) else b""
    except OSError:
        return None
    if not raw.isascii() or b"\0" in raw:
        raw = decoded(raw).encode()
    later = None if FIRST_ROWS.match(raw) else LATER_ROWS.search(raw, 0, LONGEST_HEAD)
    start, end = later.start(1) if later else 0, len(raw)
    if not FIRST_ROWS.match(raw, start):
        return None
    start = count.end() if (count := COUNT.match(raw, start)) else start
    while not ROW.fullmatch(raw, last := raw.rfind(b"\n", 0, end - 1) + 1, end):
        end = last
    head, body, tail = raw[:start].split(b"\n")[:-1], raw[start:end], raw[end:].split(b"\n")
    rows = count_lines(body) + (not body.endswith(b"\n"))
    size = rows if is_picked or rows < LONG_LOG else -rows.bit_length()
    return SplitFile(head, body, rows, (size, *map(line_form, head), None, *map(line_form, tail)))


@lru_cache(10_000)
def setting_of(line: bytes) -> tuple[str, str] | None:
    return setting_in(line.decode())


@lru_cache(10_000)
def line_form(line: bytes) -> Hashable:
    return masked_form(line.translate(DIGITS_AS_ONES).decode().removesuffix("\r"))


@lru_cache(10_000)
def masked_form(text: str) -> Hashable:
    """Return what the reader's rules can see of a line, but for the very words of a title or of a setting's value."""
    name, _ = setting_in(text) or ("", "")
    row = TextRow([cell.strip(' "') for cell in re.split("[\t,;|]", text)], 0, 0, text)
    words = "" if re.search(": |=", text) else row.with_cells(text.split()).kinds
    signs = (
        row.is_empty,
        row.is_marker,
        has_sign_of_names(row, NUMBERS_ONLY),
        are_units(row.cells[1:]),
        "\r" in text,
    )
    marks = re.sub(r"[^\t,;|:=#%!*\"]", "", text)
    return numbered_form(name, row.kinds, words, marks, signs, form_of(text) if name or row.is_marker else "")


@cache
def numbered_form(*form: Hashable) -> int:
    """Return a number for the form, which is quicker to compare."""
    return numbered_form.cache_info().currsize


def template_of(path: Path, file: SplitFile, table: Table) -> Template | None:
    """Return None unless the table is just the file's rows of numbers, and nothing in them decided its layout."""
    codes = {note.code for note in table.notes}
    if len(table) != file.rows or codes & {"several_tables", "stray_words", "last_row_may_be_cut", "transposed"}:
        return None
    layout = find_layout(picked(TextSpan.of_file(path), table.reading)[0], table.reading)
    header, is_numeric = layout.header, all(column.kind == "number" for column in table.columns)
    has_numbers = header.rows and VALUE in layout.shape.kinds(header.rows[0]) and not header.units
    if not is_numeric or not layout.data or layout.data[0].line != len(file.head) + 1 or has_numbers:
        return None
    places = [place for row in header.rows for place in range(row.line - 1, row.next_line - 1)]
    for place, line in enumerate(file.head if not header.rows else ()):
        name, _ = setting_of(line) or ("", "")
        is_naming = any(pattern.fullmatch(name) for pattern in NAMING)
        places += [place] * bool(is_naming or (header.names and not re.search(rb"[:=\t,;]", line)))
    kind = (*map(tuple, layout.names_and_units), layout.dialect, layout.decimal, layout.shape.value_columns)
    naming = {place: file.head[place] for place in places}
    return Template(table, BlockParser(layout), naming, layout.first_row.line - 1, numbered_form(*kind))


def is_plain(body: bytes, layout: TextLayout) -> bool:
    """Tell whether the last row is whole, and the first rows show a decimal comma if the template has one."""
    if layout.decimal == "," and decimal_mark(re.split(r"[;|\s]+", body[:200].decode(errors="replace"))[:-1]) != ",":
        return False
    if body.endswith(b"\n") or ends_like_others(body):
        return True
    text, doubts = body.decode().replace("\r\n", "\n") + "\n", []  # type: ignore[var-annotated]
    return without_cut_row(text, layout, doubts) == text and not doubts


def parse_together(files: list[AlikeFile]) -> Table | None:
    """Return the files' rows one below another, unless some file has more than plain numbers."""
    template = files[0].template
    layout, rows = template.parser.layout, [file.rows for file in files]
    parsed = template.parser.parse_if_regular(b"\n".join([*(file.body for file in files), b""]))
    if not parsed or len(parsed[0]) != sum(rows) or any(column.dtype.kind not in "if" for column in parsed):
        return None
    if not all(
        np.isnan(column).all() for place, column in enumerate(parsed) if place not in layout.shape.value_columns
    ):
        return None
    starts = np.cumsum([0, *rows[:-1]])
    first, second = (
        np.array([parsed[place][at] for place in layout.shape.value_columns]) for at in (starts, starts + 1)
    )
    if not np.isfinite(first).all() or (not layout.header.names and may_be_names(first, second).any()):
        return None
    builder = TableBuilder(template.table.source, "line", starts, layout.decimal)
    return builder.build([[column] for column in parsed], *layout.names_and_units)


def may_be_names(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Tell for which files `axis_score` may be other than 0, given their first two rows [columns, files]."""
    steps = np.diff(first.astype(float), axis=0)
    is_ordered = (len(steps) > 0) & ((steps > 0).all(axis=0) | (steps < 0).all(axis=0))
    is_counter = (np.arange(len(first)) == first.T).all(axis=1)
    is_even = len(steps) > 3 and np.isclose(steps, steps[0], rtol=0.1, atol=0).all(axis=0)
    return is_ordered & (is_counter | is_even | ~(first.min(axis=0) <= 10 * np.abs(second).max(axis=0)))
