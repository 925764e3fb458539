"""From blocks of text to columns, each as a list of chunks."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from wdgui.errors import UserError
from wdgui.limits import check_memory
from wdgui.notes import Note
from wdgui.tables.readers.text.block_parser import BlockColumns, BlockParser, in_threads
from wdgui.tables.readers.text.blocks import text_of
from wdgui.tables.readers.text.footer import without_footer
from wdgui.tables.readers.text.last_row import with_short_row_filled, without_cut_row
from wdgui.tables.readers.text.layout import TextLayout
from wdgui.tables.readers.text.row_filter import RowFilter, second_table
from wdgui.tables.readers.values.numbers import has_only_strays

BYTES_FOR_A_COLUMN = 80_000  # in a block, so that pandas' cost for each column is shared among enough rows
LARGEST_BLOCK = 16_000_000
GROUPS = 16
SPARE_ROOM = 1.05
TAIL_BYTES = 200_000
ROW_BYTES = 16  # for its line's number, which is copied once


class ColumnBuffer:
    """Copies numbers of one type to their final place as they come, as long as there is room for them.

    The next block then reuses their memory. Keeping every chunk to join them later would take twice as much
    from the system, which costs a third as much time as parsing does.
    """

    def __init__(self, kind: np.dtype, room: int) -> None:
        self.store = np.empty(room if kind.kind in "if" else 0, kind)
        self.count = 0
        self.rest: list[np.ndarray] = []

    def add(self, chunk: np.ndarray) -> None:
        end = self.count + len(chunk)
        if self.rest or chunk.dtype != self.store.dtype or end > len(self.store):
            self.rest.append(chunk)
        else:
            self.store[self.count : end] = chunk
            self.count = end

    @property
    def chunks(self) -> list[np.ndarray]:
        return [self.store[: self.count], *self.rest] if self.count else self.rest


@dataclass(frozen=True)
class Body:
    """The data, as each column's chunks, with the line of the file on which each row begins."""

    columns: list[list[np.ndarray]]
    lines: np.ndarray
    row_filter: RowFilter
    notes: list[Note]
    mixed: list[int]  # the columns that have to be read again, as text


@dataclass(frozen=True)
class BodyReader:
    """Parses each block as it is, and filters only those that turn out to hold more than data."""

    layout: TextLayout
    source: str
    decimal: str
    chosen: bool  # whether the user said which of the file's tables is meant
    pause: Callable[[], None]
    size: int = 0  # of the text in bytes, as far as it is known

    def read(self, blocks: Iterator[bytes], as_text: list[int]) -> Body:
        parser = BlockParser.of(self.layout, self.decimal, as_text)
        row_filter = RowFilter(self.layout, self.source)
        ending: list[Note] = []
        buffers: list[ColumnBuffer] = []
        found, line = [], self.layout.first_line
        with closing(parsed_blocks(self.regrouped(blocks, ending), parser, row_filter, self.pause)) as results:
            for parsed, kept, size, next_line in results:
                found.append(kept)
                line = next_line
                if parsed:
                    buffers = buffers or self.buffers_for(parsed, size)
                    for column, chunk in zip(buffers, parsed, strict=True):
                        column.add(chunk)
        if not buffers:
            raise UserError(f"{self.source} has a header but no rows of data.")
        lines = np.concatenate(found)
        if row_filter.next_table and not self.chosen and line - row_filter.next_table.line > 10 * len(lines) + 500:
            raise second_table(self.source, row_filter.next_table)
        columns = [column.chunks for column in buffers]
        del buffers
        columns, lines, notes = up_to_the_end(columns, lines, row_filter, ending)
        mixed = [index for index, chunks in enumerate(columns) if is_mixed(chunks, parser.decimal)]
        groups = (columns[start::GROUPS] for start in range(GROUPS))
        for _ in in_threads(join_numbers, groups, self.pause):
            self.pause()
        return Body(columns, lines, row_filter, notes, mixed)

    def buffers_for(self, first: BlockColumns, size: int) -> list[ColumnBuffer]:
        """Preallocate the columns, estimating their length from the first block, of `size` bytes."""
        rows = int(SPARE_ROOM * self.size / size * len(first[0])) if self.size > 2 * size else 0
        check_memory(rows * (ROW_BYTES + sum(chunk.itemsize for chunk in first)), self.source, "save a part of it")
        return [ColumnBuffer(chunk.dtype, rows) for chunk in first]

    def regrouped(self, blocks: Iterator[bytes], ending: list[Note]) -> Iterator[bytes]:
        """Yield blocks of a size that suits the table's width, without the footer, whose notes go to `ending`."""
        size = min(self.layout.shape.width * BYTES_FOR_A_COLUMN, LARGEST_BLOCK)
        group: list[bytes] = []
        for block in blocks:
            if sum(map(len, group)) >= size and len(block) >= min(TAIL_BYTES, size):
                yield b"".join(group)
                group = []
            group.append(block)
        last = b"".join(group)
        cut = last.rfind(b"\n", 0, max(len(last) - TAIL_BYTES, 0)) + 1
        whole_tail = text_of(last[cut:])
        tail, footer = without_footer(whole_tail, self.layout)
        if tail != whole_tail or last.endswith((b"\n", b"\r", b"\x1a")):
            tail = with_short_row_filled(tail, self.layout, ending)
        else:
            tail = without_cut_row(tail, self.layout, self.decimal, self.source, ending)
        if footer:
            ending.append(Note.info("footer", excerpt=footer[0].excerpt, count=len(footer)))
        yield last[:cut] + tail.encode()


def parsed_blocks(
    blocks: Iterator[bytes], parser: BlockParser, row_filter: RowFilter, pause: Callable[[], None]
) -> Generator[tuple[BlockColumns | None, np.ndarray, int, int], None, None]:
    """Yield each block's columns if it has rows of data, their lines, its size in bytes, and the line after it."""
    line = parser.layout.first_line
    with closing(in_threads(parser.parse_if_regular, blocks, pause)) as results:
        for block, parsed in results:
            if parsed:
                lines = np.arange(line, line + len(parsed[0]))
                line += len(lines)
                row_filter.since_data.clear()
            else:
                text = parser.layout.dialect.delimit(text_of(block))
                rows, lines = row_filter.data_rows(text, line, pause)
                line += text.count("\n")
                parsed = parser.parse(rows) if rows else None
            yield parsed, lines, len(block), line
            if row_filter.next_table:
                return


def up_to_the_end(
    columns: list[list[np.ndarray]], lines: np.ndarray, row_filter: RowFilter, ending: list[Note]
) -> tuple[list[list[np.ndarray]], np.ndarray, list[Note]]:
    """Drop the rows below the table's end, and return the rest with the notes on all that was skipped."""
    if end := row_filter.end_of_table(lines):
        ending = [Note.info("rest_skipped", line=end.line, excerpt=end.excerpt, has_table=bool(row_filter.next_table))]
        if lines[0] < end.line <= lines[-1]:
            lines = lines[lines < end.line]
            columns = [first_rows(chunks, len(lines)) for chunks in columns]
    return columns, lines, row_filter.notes(lines[-1]) + ending


def first_rows(chunks: list[np.ndarray], count: int) -> list[np.ndarray]:
    starts = np.cumsum([0, *map(len, chunks)])
    return [chunk[: count - start] for chunk, start in zip(chunks, starts, strict=False) if start < count]


def join_numbers(columns: list[list[np.ndarray]]) -> None:
    """Make one chunk of each column that holds only numbers."""
    for chunks in columns:
        if all(chunk.dtype.kind in "if" for chunk in chunks) and (len(chunks) > 1 or not chunks[0].flags.writeable):
            chunks[:] = [np.concatenate(chunks)]


def is_mixed(chunks: list[np.ndarray], decimal: str) -> bool:
    """Tell whether pandas took some of a column for numbers, though the rest may show that they are not."""
    kinds = {chunk.dtype.kind for chunk in chunks}
    if len(kinds) == 1 or kinds == {"i", "f"}:
        return False
    return not (kinds <= {"i", "f", "O"} and has_only_strays(chunks, decimal))
