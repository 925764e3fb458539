"""Reading a file of delimited text."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, zip_longest
from pathlib import Path

from wdgui.errors import UserError
from wdgui.settings import ReadingSettings
from wdgui.tables.readers.text.blocks import blocks_of, checked_size, read_blocks
from wdgui.tables.readers.text.body import BodyReader
from wdgui.tables.readers.text.described import described_columns
from wdgui.tables.readers.text.events import with_a_row_for_each_event
from wdgui.tables.readers.text.footer import without_unlabelled_totals
from wdgui.tables.readers.text.header import Header, are_codes, could_name, is_complete
from wdgui.tables.readers.text.layout import Layout
from wdgui.tables.readers.text.rows import line_list
from wdgui.tables.readers.text.search import find_layout
from wdgui.tables.readers.values.columns import TableBuilder
from wdgui.tables.readers.values.units import unit_in_cell
from wdgui.tables.table import Table, Watch, unwatched
from wdgui.tables.waveforms import sample_names

AUTOMATIC = ReadingSettings()
DECIMAL_MARKS = {"point": ".", "comma": ","}
PARSING_SHARE = 0.85
SAMPLE_BYTES = 500_000
KEY = re.compile(r"^[A-Za-z]{2,}=")
LINE_END = re.compile(rb"\r{0,2}\n|\r")


class Progress:
    """Tells a watch a share that never falls, also when there is nothing new to tell."""

    def __init__(self, watch: Watch) -> None:
        self.watch = watch
        self.share = 0.0

    def pause(self) -> None:
        self.watch(self.share)

    def stage(self, start: float, end: float) -> Watch:
        def tell(share: float) -> None:
            self.share = max(self.share, start + share * (end - start))
            self.pause()

        return tell


def read_delimited(path: Path, reading: ReadingSettings = AUTOMATIC, watch: Watch = unwatched) -> Table:
    progress = Progress(watch)
    try:
        blocks = partial(read_blocks, path, progress.stage(0, PARSING_SHARE))
        return read_table(blocks, path.name, reading, progress, checked_size(path))
    except MemoryError as error:
        raise UserError(f"{path.name} does not fit in this computer's memory; save a part of it.") from error


def parse(text: str, source: str, reading: ReadingSettings = AUTOMATIC, watch: Watch = unwatched) -> Table:
    return read_table(lambda: blocks_of(text), source, reading, Progress(watch))


def read_table(
    blocks: Callable[[], Iterator[bytes]], source: str, reading: ReadingSettings, progress: Progress, size: int = 0
) -> Table:
    rest = blocks()
    start = start_of(rest, reading.header_row or 0)
    layout = find_layout(start, source, reading)
    decimal = DECIMAL_MARKS.get(reading.decimal) or layout.decimal
    reader = BodyReader(layout, source, decimal, reading.header_row is not None, progress.pause, size)
    body = reader.read(from_line(layout.first_line, chain([start], rest)), [])
    if body.mixed:
        body = reader.read(from_line(layout.first_line, blocks()), body.mixed)
    builder = TableBuilder(source, "line", body.lines, decimal, [], reading, progress.stage(PARSING_SHARE, 1))
    names, units = names_and_units(layout)
    table = builder.build(body.columns, names, units)
    if not table.columns:
        raise UserError(f"{source} has no names or values.")
    if events := with_a_row_for_each_event(table, body.sieve, builder):
        return replace(events, reading=reading, warnings=tuple(body.warnings))
    table = replace(table, warnings=tuple(body.warnings))
    doubts = choice_notes(layout) if reading.header_row is None else []
    table = replace(table, notes=(*layout_notes(layout, decimal, any(names)), *doubts, *body.notes, *table.notes))
    return replace(without_unlabelled_totals(table, int(body.lines[-1])), reading=reading)


def start_of(blocks: Iterator[bytes], header_row: int) -> bytes:
    """Take the blocks that the layout is judged by."""
    taken, lines = [], 0
    for block in blocks:
        taken.append(block)
        lines += block.count(b"\n", 0, None if header_row else SAMPLE_BYTES) or block.count(b"\n")
        if lines > header_row + 10 and sum(map(len, taken)) >= SAMPLE_BYTES:
            break
    return b"".join(taken)


def from_line(line: int, blocks: Iterator[bytes]) -> Iterator[bytes]:
    for block in blocks:
        start = 0
        while line > 1 and (end := LINE_END.search(block, start)):
            start, line = end.end(), line - 1
        if line == 1:
            yield block[start:]


def names_and_units(layout: Layout) -> tuple[list[str], list[str]]:
    header, width = layout.header, layout.shape.width
    if header:
        names, units = header.names.cells, [unit_in_cell(cell) for cell in header.units.cells] if header.units else []
        names = [first_name(layout, header), *names[1:]]
        if header.is_wrapped:
            names = [" ".join(parts) for parts in zip_longest(names, header.below[0].cells, fillvalue="")]
        if header.spans:
            names = [*header.names.filled[:-1], *sample_names(header.names.filled[-1], header.spans)]
    else:
        names, units = described_columns([*layout.above, *layout.margin], layout.shape.reach)
    return (names + [""] * width)[:width], (units + [""] * width)[:width]


def first_name(layout: Layout, header: Header) -> str:
    """Return the first name without the label that its line has as one of the settings: `Data:` or `DEF=`."""
    first, *others = header.names.cells
    if first.endswith(":") and not any(row.cells[0] for row in layout.data):
        return ""
    is_setting = layout.above and KEY.match(layout.above[-1].cells[0]) and not any(map(KEY.match, others))
    return KEY.sub("", first) if is_setting and others else first.removeprefix("! ")


def choice_notes(layout: Layout) -> list[str]:
    """Say how to choose another line, if one nearby could be the names as well."""
    header, shape = layout.header, layout.shape
    near = layout.above[-2:] + ([row for row in header.below if row is not header.units] if header else [])
    rivals = [row for row in near if could_name(row, shape) and is_complete(row, shape) and not shape.values(row)]
    rivals = [row for row in rivals if not are_codes(row, shape)]
    if not rivals or shape.reach < 2 or (header and header.is_wrapped):
        return []
    taken = f"line {header.names.line}" if header else "no line"
    mend = f'if line {rivals[-1].line} ("{rivals[-1].excerpt}") holds them, choose it as the Header row (--header-row)'
    return [f"Took {taken} as the names; {mend}."]


def layout_notes(layout: Layout, decimal: str, named: bool) -> list[str]:
    notes = []
    above, header = layout.above, layout.header
    if above:
        lines = line_list([row.line for row in above])
        notes.append(f'Skipped {lines} above the table: "{above[0].excerpt}"{" …" if above[1:] else "."}')
    if layout.margin:
        notes.append(f'Skipped the settings beside the data: "{layout.margin[0].excerpt}" …')
    if header is None:
        naming = "as the settings describe them" if named else "by their position"
        notes.append(f"Found no header, so the columns are named {naming}.")
    elif layout.shape.values(header.names):
        notes.append(f"Took line {header.names.line} as the header, though it holds numbers.")
    if header and header.spans:
        notes.append(f'Took "{header.names.filled[-1]}" as the name of the last {header.spans:,} columns.')
    if header and header.surplus:
        notes.append(f"Line {header.names.line} has more names than the rows have cells; the first ones are used.")
    if header and header.units:
        notes.append(f"Took line {header.units.line} as the units.")
    if header and (others := [row.line for row in header.below[header.is_wrapped :] if row is not header.units]):
        notes.append(f"Skipped {line_list(others)} below the {'units' if header.units else 'names'}.")
    if decimal == ",":
        notes.append("Read commas in numbers as decimal marks.")
    return notes
