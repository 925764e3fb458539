"""The one pass over a table's body: from blocks of text to columns, each as a list of chunks."""

from collections.abc import Callable, Collection, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from wdgui.errors import UserError
from wdgui.limits import check_memory
from wdgui.notes import Note
from wdgui.tables.readers.text.block_parser import BlockColumns, BlockParser
from wdgui.tables.readers.text.blocks import TextSpan, text_of
from wdgui.tables.readers.text.last_row import without_cut_row
from wdgui.tables.readers.text.layout import TextLayout
from wdgui.tables.readers.text.row_filter import RowFilter
from wdgui.tables.readers.threads import in_threads
from wdgui.tables.readers.values.numbers import has_only_strays

BYTES_FOR_A_COLUMN = 80_000  # in a block, so that pandas' cost for each column is shared among enough rows
LARGEST_BLOCK = 16_000_000
GROUPS = 16
SPARE_ROOM = 1.05
TAIL_BYTES = 200_000
ROW_BYTES = 16  # for its line's number, which is copied once

Chunks = list[np.ndarray]


class ColumnBuffer:
    """Copies numbers of one type to their final place as they come, as long as there is room for them.

    The next block then reuses their memory. Keeping every chunk to join them later would take twice as much
    from the system, which costs a third as much time as parsing does.
    """

    def __init__(self, kind: np.dtype, room: int) -> None:
        self.store = np.empty(room if kind.kind in "if" else 0, kind)
        self.count = 0
        self.rest: Chunks = []

    def add(self, chunk: np.ndarray) -> None:
        end = self.count + len(chunk)
        if self.rest or chunk.dtype != self.store.dtype or end > len(self.store):
            self.rest.append(chunk)
        else:
            self.store[self.count : end] = chunk
            self.count = end


@dataclass(frozen=True)
class Body:
    """The data, as each column's chunks, with the line of the file on which each row begins."""

    columns: list[Chunks]
    lines: np.ndarray
    row_filter: RowFilter


def read_body(text: TextSpan, layout: TextLayout, pause: Callable[[], None], as_text: Collection[int] = ()) -> Body:
    parser, row_filter = BlockParser(layout, as_text), RowFilter(layout)
    buffers: list[ColumnBuffer] = []
    found = []
    with closing(parsed_blocks(text, parser, row_filter, pause)) as results:
        for parsed, lines, size in results:
            if not buffers:  # The first block shows how long the columns will be.
                rows = int(SPARE_ROOM * text.size / size * len(lines)) if text.size > 2 * size > 0 else 0
                rows = 0 if row_filter.end else rows
                check_memory(rows * (ROW_BYTES + sum(one.itemsize for one in parsed)), text.source, "save a part of it")
                buffers = [ColumnBuffer(chunk.dtype, rows) for chunk in parsed]
            for buffer, chunk in zip(buffers, parsed, strict=True):
                buffer.add(chunk)
            found.append(lines)
    columns = [[one.store[: one.count], *one.rest] if one.count else one.rest for one in buffers]
    del buffers, buffer
    if not as_text and (mixed := mixed_columns(columns, parser.decimal)):
        del columns
        return read_body(text, layout, pause, mixed)
    for _ in in_threads(join_numbers, (columns[start::GROUPS] for start in range(GROUPS)), pause):
        pause()
    return Body(columns, np.concatenate(found), row_filter)


def parsed_blocks(
    text: TextSpan, parser: BlockParser, row_filter: RowFilter, pause: Callable[[], None]
) -> Generator[tuple[BlockColumns, np.ndarray, int], None, None]:
    """Yield each block's columns, their lines and its size. Only blocks that hold more than data are filtered."""
    layout = parser.layout
    line, cut = layout.first_line, list[Note]()
    with closing(in_threads(parser.parse_if_regular, regrouped(text.part(line), layout, cut), pause)) as results:
        for block, parsed in results:
            if parsed and not row_filter.held:
                row_filter.last_line = line + len(parsed[0]) - 1
                yield parsed, np.arange(line, row_filter.last_line + 1), len(block)
                line = row_filter.last_line + 1
                continue
            delimited = layout.dialect.delimit(text_of(block))
            rows, lines = row_filter.data_rows(delimited, line, pause)
            line += delimited.count("\n")
            if rows:
                yield parser.parse(rows), lines, len(block)
            if row_filter.end:
                return
    rows, lines = row_filter.data_rows(None, line, pause)
    row_filter.ending += cut
    if rows:
        yield parser.parse(rows), lines, 0
    if not row_filter.last_line:
        raise UserError(f"{text.source} has a header but no rows of data.")


def regrouped(text: TextSpan, layout: TextLayout, notes: list[Note]) -> Iterator[bytes]:
    """Yield blocks of a size that suits the table's width, without a last row that is cut short."""
    size = min(layout.shape.width * BYTES_FOR_A_COLUMN, LARGEST_BLOCK)
    group: list[bytes] = []
    for block in text.blocks():
        if sum(map(len, group)) >= size and len(block) >= min(TAIL_BYTES, size):
            yield b"".join(group)
            group = []
        group.append(block)
    last = b"".join(group)
    cut = last.rfind(b"\n", 0, max(len(last) - TAIL_BYTES, 0)) + 1
    tail = text_of(last[cut:])
    is_ended = last.endswith((b"\n", b"\r", b"\x1a"))
    yield last[:cut] + (tail if is_ended else without_cut_row(tail, layout, notes)).encode()


def join_numbers(columns: list[Chunks]) -> None:
    """Make one chunk of each column that holds only numbers."""
    for chunks in columns:
        if all(chunk.dtype.kind in "if" for chunk in chunks) and (len(chunks) > 1 or not chunks[0].flags.writeable):
            chunks[:] = [np.concatenate(chunks)]


def mixed_columns(columns: list[Chunks], decimal: str) -> set[int]:
    """Return the columns of which pandas took a part for numbers, though the rest may show that they are not."""
    kinds = ({chunk.dtype.kind for chunk in chunks} for chunks in columns)
    mixed = {place: found for place, found in enumerate(kinds) if len(found) > 1 and found != {"i", "f"}}
    return {at for at, found in mixed.items() if found - {"i", "f", "O"} or not has_only_strays(columns[at], decimal)}
