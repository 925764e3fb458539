"""From blocks of text to the pieces of each column."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from wdgui.errors import ResultWarning, UserError
from wdgui.limits import check_memory
from wdgui.tables.readers.text.blocks import text_of
from wdgui.tables.readers.text.footer import without_footer
from wdgui.tables.readers.text.gathering import Gathering
from wdgui.tables.readers.text.last_row import Ending, with_short_row_filled, without_cut_row
from wdgui.tables.readers.text.layout import Layout
from wdgui.tables.readers.text.parts import Parser, Part, in_threads
from wdgui.tables.readers.text.rows import Row
from wdgui.tables.readers.text.sieve import Sieve, second_table
from wdgui.tables.readers.values.cells import MOMENT, is_missing
from wdgui.tables.readers.values.numbers import has_only_strays
from wdgui.tables.readers.values.texts import LONGEST_MOMENT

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
    notes: list[str]
    warnings: list[ResultWarning]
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
        layout = self.layout
        decimal = "," if self.decimal == "," and layout.dialect.separator != "," else "."
        parser = Parser(layout, decimal, moment_types(layout) | dict.fromkeys(as_text, object), has_empty_cells(layout))
        sieve = Sieve(layout, self.source)
        ending = Ending()
        gathered: list[Gathering] = []
        found, line = [], layout.first_line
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
        end = sieve.end_of_table(lines)
        if end and lines[0] < end.line <= lines[-1]:
            lines = lines[lines < end.line]
            columns = [first_rows(pieces, len(lines)) for pieces in columns]
        mixed = [index for index, pieces in enumerate(columns) if is_mixed(pieces, decimal)]
        groups = (columns[start::GROUPS] for start in range(GROUPS))
        for _ in in_threads(join_numbers, groups, self.pause):
            self.pause()
        if end:
            ending = Ending([end_note(end, sieve)])
        return Body(columns, lines, sieve, sieve.notes(lines[-1]) + ending.notes, ending.warnings, mixed)

    def room_for(self, first: Part, size: int) -> list[Gathering]:
        """Judge the whole from its first block, of `size` bytes."""
        rows = int(SPARE_ROOM * self.size / size * len(first[0])) if self.size > 2 * size else 0
        check_memory(rows * (ROW_BYTES + sum(piece.itemsize for piece in first)), self.source, "save a part of it")
        return [Gathering(piece.dtype, rows) for piece in first]

    def regrouped(self, blocks: Iterator[bytes], ending: Ending) -> Iterator[bytes]:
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
        ending.notes += footer_notes(footer)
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


def moment_types(layout: Layout) -> dict[int, object]:
    """Have times read as bytes, which are many times quicker to make than strings."""
    rows = [row for row in layout.data[:20] if layout.shape.fits(row)]
    return {
        index: f"S{LONGEST_MOMENT}"
        for index in layout.shape.value_columns
        if rows and all(MOMENT.fullmatch(row.cells[index]) for row in rows)
    }


def has_empty_cells(layout: Layout) -> bool:
    """Tell whether a column is empty at first. Its gaps would be taken for text, unless pandas looks for them."""
    shape, rows = layout.shape, layout.data[:20]
    others = set(range(shape.width)) - set(shape.value_columns)
    return any(index >= len(row.cells) or is_missing(row.cells[index]) for row in rows for index in others)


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


def end_note(end: Row, sieve: Sieve) -> str:
    other = " It holds another table, which can be chosen by its Header row (--header-row)." if sieve.next_table else ""
    return f'Skipped the rest of the file, from line {end.line} on: "{end.excerpt}" …{other}'


def footer_notes(footer: list[Row]) -> list[str]:
    if not footer:
        return []
    what = "1 line" if len(footer) == 1 else f"{len(footer)} lines"
    return [f'Skipped {what} below the data: "{footer[0].excerpt}"{" …" if footer[1:] else "."}']
