"""From blocks of text to the pieces of each column."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from wdgui.errors import UserError
from wdgui.limits import check_memory
from wdgui.notes import Note
from wdgui.tables.readers.text.blocks import text_of
from wdgui.tables.readers.text.footer import without_footer
from wdgui.tables.readers.text.gathering import Gathering
from wdgui.tables.readers.text.last_row import with_short_row_filled, without_cut_row
from wdgui.tables.readers.text.layout import Layout
from wdgui.tables.readers.text.parts import Parser, Part, in_threads
from wdgui.tables.readers.text.sieve import Sieve, second_table
from wdgui.tables.readers.values.numbers import has_only_strays

BYTES_FOR_A_COLUMN = 80_000  # in a block, so that pandas' cost for each column is shared among enough rows
LARGEST_BLOCK = 16_000_000
GROUPS = 16
SPARE_ROOM = 1.05
TAIL_BYTES = 200_000
ROW_BYTES = 16  # for its line's number, which is copied once


@dataclass(frozen=True)
class Body:
    """The data, as each column's pieces, with the line of the file on which each row begins."""

    columns: list[list[np.ndarray]]
    lines: np.ndarray
    sieve: Sieve
    notes: list[Note]
    mixed: list[int]  # the columns that have to be read again, as text


@dataclass(frozen=True)
class BodyReader:
    """Parses each block as it is, and sifts only those that turn out to hold more than data."""

    layout: Layout
    source: str
    decimal: str
    chosen: bool  # whether the user said which of the file's tables is meant
    pause: Callable[[], None]
    size: int = 0  # of the text in bytes, as far as it is known

    def read(self, blocks: Iterator[bytes], as_text: list[int]) -> Body:
        parser = Parser.of(self.layout, self.decimal, as_text)
        sieve = Sieve(self.layout, self.source)
        ending: list[Note] = []
        gathered: list[Gathering] = []
        found, line = [], self.layout.first_line
        with closing(parsed(self.regrouped(blocks, ending), parser, sieve, self.pause)) as results:
            for part, kept, size, next_line in results:
                found.append(kept)
                line = next_line
                if part:
                    gathered = gathered or self.room_for(part, size)
                    for column, piece in zip(gathered, part, strict=True):
                        column.add(piece)
        if not gathered:
            raise UserError(f"{self.source} has a header but no rows of data.")
        lines = np.concatenate(found)
        if sieve.next_table and not self.chosen and line - sieve.next_table.line > 10 * len(lines) + 500:
            raise second_table(self.source, sieve.next_table)
        columns = [column.pieces for column in gathered]
        del gathered
        columns, lines, notes = up_to_the_end(columns, lines, sieve, ending)
        mixed = [index for index, pieces in enumerate(columns) if is_mixed(pieces, parser.decimal)]
        groups = (columns[start::GROUPS] for start in range(GROUPS))
        for _ in in_threads(join_numbers, groups, self.pause):
            self.pause()
        return Body(columns, lines, sieve, notes, mixed)

    def room_for(self, first: Part, size: int) -> list[Gathering]:
        """Judge the whole from its first block, of `size` bytes."""
        rows = int(SPARE_ROOM * self.size / size * len(first[0])) if self.size > 2 * size else 0
        check_memory(rows * (ROW_BYTES + sum(piece.itemsize for piece in first)), self.source, "save a part of it")
        return [Gathering(piece.dtype, rows) for piece in first]

    def regrouped(self, blocks: Iterator[bytes], ending: list[Note]) -> Iterator[bytes]:
        """Yield blocks of a size that suits the table's width, without the footer, which is told of in `ending`."""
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


def parsed(
    blocks: Iterator[bytes], parser: Parser, sieve: Sieve, pause: Callable[[], None]
) -> Generator[tuple[Part | None, np.ndarray, int, int], None, None]:
    """Yield each block's columns if it has rows of data, their lines, its size in bytes, and the line after it."""
    line = parser.layout.first_line
    with closing(in_threads(parser.parse_if_tidy, blocks, pause)) as results:
        for block, part in results:
            if part:
                lines = np.arange(line, line + len(part[0]))
                line += len(lines)
                sieve.interlude.clear()
            else:
                text = parser.layout.dialect.delimit(text_of(block))
                rows, lines = sieve.sift(text, line, pause)
                line += text.count("\n")
                part = parser.parse(rows) if rows else None
            yield part, lines, len(block), line
            if sieve.next_table:
                return


def up_to_the_end(
    columns: list[list[np.ndarray]], lines: np.ndarray, sieve: Sieve, ending: list[Note]
) -> tuple[list[list[np.ndarray]], np.ndarray, list[Note]]:
    """Drop the rows below the table's end, and return the rest with the notes on all that was skipped."""
    if end := sieve.end_of_table(lines):
        ending = [Note.info("rest_skipped", line=end.line, excerpt=end.excerpt, has_table=bool(sieve.next_table))]
        if lines[0] < end.line <= lines[-1]:
            lines = lines[lines < end.line]
            columns = [first_rows(pieces, len(lines)) for pieces in columns]
    return columns, lines, sieve.notes(lines[-1]) + ending


def first_rows(pieces: list[np.ndarray], count: int) -> list[np.ndarray]:
    starts = np.cumsum([0, *map(len, pieces)])
    return [piece[: count - start] for piece, start in zip(pieces, starts, strict=False) if start < count]


def join_numbers(columns: list[list[np.ndarray]]) -> None:
    """Make one piece of each column that holds only numbers."""
    for pieces in columns:
        if all(piece.dtype.kind in "if" for piece in pieces) and (len(pieces) > 1 or not pieces[0].flags.writeable):
            pieces[:] = [np.concatenate(pieces)]


def is_mixed(pieces: list[np.ndarray], decimal: str) -> bool:
    """Tell whether pandas took some of a column for numbers, though the rest may show that they are not."""
    kinds = {piece.dtype.kind for piece in pieces}
    if len(kinds) == 1 or kinds == {"i", "f"}:
        return False
    return not (kinds <= {"i", "f", "O"} and has_only_strays(pieces, decimal))
