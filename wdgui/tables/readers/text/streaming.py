"""Streaming a large text file as a sequence of tables, its pieces, with one type for each column throughout."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

import numpy as np

from wdgui.errors import UserError
from wdgui.notes import Note
from wdgui.settings import ReadingSettings
from wdgui.tables.readers.text import delimited
from wdgui.tables.readers.text.block_parser import BlockColumns, BlockParser
from wdgui.tables.readers.text.blocks import read_blocks
from wdgui.tables.readers.text.body import BodyReader, is_mixed, parsed_blocks, up_to_the_end
from wdgui.tables.readers.text.footer import without_unlabelled_totals
from wdgui.tables.readers.text.layout import TextLayout
from wdgui.tables.readers.text.row_filter import RowFilter
from wdgui.tables.readers.text.search import find_layout
from wdgui.tables.readers.values.columns import Findings, TableBuilder, is_empty
from wdgui.tables.readers.values.texts import Texts
from wdgui.tables.table import Column, ProgressCallback, Table

PIECE_CELLS = 1_000_000

ParsedBlock = tuple[BlockColumns, np.ndarray]  # its columns, and its lines


class ReadAgain(Exception):
    """Discard the pieces so far and restart: the reader has changed a column's type, or a setting."""


class NeedsWhole(Exception):
    """The data cannot be read piece by piece. The message says why."""


@dataclass
class TextStream:
    """`earlier`, the training table's reading, settles what the file leaves open."""

    path: Path
    reading: ReadingSettings
    earlier: ReadingSettings
    unparsed: set[int] = field(default_factory=set)  # the columns that pandas is to leave as text
    labels: set[int] = field(default_factory=set)  # those of them that stay text

    def tables(self, watch: ProgressCallback) -> Generator[Table, None, None]:
        first: Table | None = None
        for table, places, findings in self._built(watch):
            columns = list(zip(places, table.columns, strict=True))
            if first is None:
                self._settle(findings, watch)
            first = first or replace(
                table, columns=tuple(replace(c, values=c.values[:1].copy()) for c in table.columns)
            )
            if table.names != first.names:
                raise NeedsWhole("a column without a name is empty in parts")
            changed = {
                place
                for (place, column), model in zip(columns, first.columns, strict=True)
                if column.kind == "text"
                or ((column.kind, column.unit) != (model.kind, model.unit) and not column.missing.all())
            }
            if changed - self.labels:
                self.labels |= changed
                raise ReadAgain
            yield table

    def _settle(self, first: Findings, watch: ProgressCallback) -> None:
        """Fix the order of dates, for which the file may have to be read on, and an ambiguous decimal mark."""
        reading = self.reading
        if reading.dates == "auto" and first.has_ambiguous_dates:
            orders = (order for _, _, findings in self._built(watch) for order in findings.date_orders)
            reading = replace(reading, dates=next(orders, self.earlier.dates))
        elif reading.dates == "auto" and first.date_orders:
            reading = replace(reading, dates=first.date_orders[0])
        if reading.decimal == "auto" and first.has_ambiguous_commas:
            reading = replace(reading, decimal=self.earlier.decimal)
        if reading != self.reading:
            self.reading = reading
            raise ReadAgain

    def _built(self, watch: ProgressCallback) -> Iterator[tuple[Table, list[int], Findings]]:
        """Yield each piece, the places in the file of its columns, and what its cells showed."""
        source, reading = self.path.name, self.reading
        blocks = read_blocks(self.path, watch)
        start = delimited.start_of(blocks, reading.header_row or 0)
        layout = find_layout(start, source, reading)
        decimal = delimited.DECIMAL_MARKS.get(reading.decimal) or layout.decimal
        names, units = delimited.names_and_units(layout)
        notes = delimited.layout_notes(layout, decimal, any(names), reading)
        body = delimited.from_line(layout.first_line, chain([start], blocks))
        for columns, lines, ending in self._pieces(layout, decimal, body):
            places = [place for place, name in enumerate(names) if name or not is_empty(columns[place])]
            texts = {place: Texts("", columns[place], lambda: None).labels for place in self.labels}
            data = [[np.zeros(len(lines))] if place in texts else chunks for place, chunks in enumerate(columns)]
            builder = TableBuilder(source, "line", lines, decimal, [], reading)
            table = builder.build(data, names, units)
            pairs = zip(places, table.columns, strict=True)
            built = tuple(Column(c.name, texts[place], c.unit) if place in texts else c for place, c in pairs)
            table = Table(source, built, (*notes, *table.notes))
            notes.clear()
            if ending is not None:
                table = replace(table, notes=(*table.notes, *ending))
                table = without_unlabelled_totals(table, int(lines[-1]))
            yield replace(table, reading=reading), places, builder.findings

    def _pieces(
        self, layout: TextLayout, decimal: str, blocks: Iterator[bytes]
    ) -> Iterator[tuple[list[list[np.ndarray]], np.ndarray, list[Note] | None]]:
        """Yield each piece's columns and lines, and the notes on the rows with the last, which is never a short one."""
        row_filter = RowFilter(layout, self.path.name)
        ending: list[Note] = []
        blocks = BodyReader(layout, self.path.name, decimal, False, lambda: None).regrouped(blocks, ending)
        held: list[ParsedBlock] = []
        filling: list[ParsedBlock] = []
        parser = BlockParser.of(layout, decimal, self.unparsed | self.labels)
        for parsed, kept, _, _ in parsed_blocks(blocks, parser, row_filter, lambda: None):
            if row_filter.settings:
                raise NeedsWhole("it has settings between its rows")
            filling += [(parsed, kept)] if parsed else []
            if sum(len(lines) for _, lines in filling) * layout.shape.width >= PIECE_CELLS:
                if held:
                    yield *self._joined(held, parser.decimal), None
                held, filling = filling, []
        if not held + filling:
            raise UserError(f"{self.path.name} has a header but no rows of data.")
        columns, lines = self._joined(held + filling, parser.decimal)
        if row_filter.next_table or any(
            row.line <= lines[0] and row_filter.ends_section(row) for row in row_filter.worded_rows
        ):
            raise NeedsWhole("it holds more than one table")
        yield up_to_the_end(columns, lines, row_filter, ending)

    def _joined(self, blocks: list[ParsedBlock], mark: str) -> tuple[list[list[np.ndarray]], np.ndarray]:
        columns = [list(chunks) for chunks in zip(*(parsed for parsed, _ in blocks), strict=True)]
        if mixed := {place for place, chunks in enumerate(columns) if is_mixed(chunks, mark)} - self.unparsed:
            self.unparsed |= mixed
            raise ReadAgain
        return columns, np.concatenate([lines for _, lines in blocks])
