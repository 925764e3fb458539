"""Reading a file of delimited text."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, zip_longest
from pathlib import Path

from wdgui.errors import UserError
from wdgui.notes import Note, first_and_count
from wdgui.settings import ReadingSettings
from wdgui.tables.readers.text.blocks import blocks_of, checked_size, read_blocks
from wdgui.tables.readers.text.body import BodyReader
from wdgui.tables.readers.text.described import described_columns
from wdgui.tables.readers.text.events import with_a_row_for_each_event
from wdgui.tables.readers.text.footer import without_unlabelled_totals
from wdgui.tables.readers.text.header import Header, are_codes, could_name, is_complete
from wdgui.tables.readers.text.layout import TextLayout
from wdgui.tables.readers.text.search import find_layout
from wdgui.tables.readers.values.columns import TableBuilder
from wdgui.tables.readers.values.units import unit_in_cell
from wdgui.tables.table import ProgressCallback, Table, ignore_progress
from wdgui.tables.waveforms import sample_names

AUTOMATIC = ReadingSettings()
DECIMAL_MARKS = {"point": ".", "comma": ","}
PARSING_SHARE = 0.85
SAMPLE_BYTES = 500_000
KEY = re.compile(r"^[A-Za-z]{2,}=")
LINE_END = re.compile(rb"\r{0,2}\n|\r")


class StagedProgress:
    """Maps the progress of each stage onto one fraction that never falls. `pause` reports it again."""

    def __init__(self, watch: ProgressCallback) -> None:
        self.watch = watch
        self.share = 0.0

    def pause(self) -> None:
        self.watch(self.share)

    def stage(self, start: float, end: float) -> ProgressCallback:
        def tell(share: float) -> None:
            self.share = max(self.share, start + share * (end - start))
            self.pause()

        return tell


def read_delimited(
    path: Path, reading: ReadingSettings = AUTOMATIC, watch: ProgressCallback = ignore_progress
) -> Table:
    progress = StagedProgress(watch)
    try:
        blocks = partial(read_blocks, path, progress.stage(0, PARSING_SHARE))
        return read_table(blocks, path.name, reading, progress, checked_size(path))
    except MemoryError as error:
        raise UserError(f"{path.name} does not fit in this computer's memory; save a part of it.") from error


def parse(
    text: str, source: str, reading: ReadingSettings = AUTOMATIC, watch: ProgressCallback = ignore_progress
) -> Table:
    return read_table(lambda: blocks_of(text), source, reading, StagedProgress(watch))


def read_table(
    blocks: Callable[[], Iterator[bytes]],
    source: str,
    reading: ReadingSettings,
    progress: StagedProgress,
    size: int = 0,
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
    if events := with_a_row_for_each_event(table, body.row_filter, builder):
        warnings = [note for note in body.notes if note.is_warning]
        return replace(events, reading=reading, notes=(*events.notes, *warnings))
    table = replace(table, notes=(*layout_notes(layout, decimal, any(names), reading), *body.notes, *table.notes))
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


def names_and_units(layout: TextLayout) -> tuple[list[str], list[str]]:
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


def first_name(layout: TextLayout, header: Header) -> str:
    """Return the first name without the label that its line has as one of the settings: `Data:` or `DEF=`."""
    first, *others = header.names.cells
    if first.endswith(":") and not any(row.cells[0] for row in layout.data):
        return ""
    is_setting = layout.above and KEY.match(layout.above[-1].cells[0]) and not any(map(KEY.match, others))
    return KEY.sub("", first) if is_setting and others else first.removeprefix("! ")


def choice_notes(layout: TextLayout) -> list[Note]:
    """Say how to choose another line, if one nearby could be the names as well."""
    header, shape = layout.header, layout.shape
    near = layout.above[-2:] + ([row for row in header.below if row is not header.units] if header else [])
    rivals = [row for row in near if could_name(row, shape) and is_complete(row, shape) and not shape.values(row)]
    rivals = [row for row in rivals if not are_codes(row, shape)]
    if not rivals or shape.reach < 2 or (header and header.is_wrapped):
        return []
    taken = header.names.line if header else None
    return [Note.info("other_header", taken=taken, line=rivals[-1].line, excerpt=rivals[-1].excerpt)]


def layout_notes(layout: TextLayout, decimal: str, named: bool, reading: ReadingSettings) -> list[Note]:
    notes = []
    if above := layout.above:
        lines = [row.line for row in above]
        notes.append(Note.info("lines_above", excerpt=above[0].excerpt, **first_and_count(lines)))
    if layout.margin:
        notes.append(Note.info("settings_beside", excerpt=layout.margin[0].excerpt))
    notes += header_notes(layout, layout.header) if layout.header else [Note.info("no_header", described=named)]
    if decimal == ",":
        notes.append(Note.info("decimal_comma"))
    return notes + choice_notes(layout) if reading.header_row is None else notes


def header_notes(layout: TextLayout, header: Header) -> Iterator[Note]:
    if layout.shape.values(header.names):
        yield Note.info("header_of_numbers", line=header.names.line)
    if header.spans:
        yield Note.info("spanning_name", name=header.names.filled[-1], count=header.spans)
    if header.surplus:
        yield Note.info("surplus_names", line=header.names.line)
    if header.units:
        yield Note.info("units_line", line=header.units.line)
    if others := [row.line for row in header.below[header.is_wrapped :] if row is not header.units]:
        yield Note.info("lines_below_header", has_units=bool(header.units), **first_and_count(others))
