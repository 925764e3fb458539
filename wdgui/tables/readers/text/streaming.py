"""Streaming a large text file as a sequence of tables, its pieces, with one type for each column throughout."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from wdgui.notes import Note
from wdgui.settings import ReadingSettings
from wdgui.tables.readers.text.block_parser import BlockColumns, BlockParser
from wdgui.tables.readers.text.blocks import TextSpan
from wdgui.tables.readers.text.body import Chunks, mixed_columns, parsed_blocks
from wdgui.tables.readers.text.layout import TextLayout, find_layout
from wdgui.tables.readers.text.picking import carried, picked
from wdgui.tables.readers.text.reshaping import without_unlabelled_totals
from wdgui.tables.readers.text.row_filter import RowFilter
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
        first: dict[str, tuple[str, str]] = {}  # each column's kind and unit
        for table, places, findings in self._built(watch):
            if not first:
                self._settle(findings, watch)
                first = {column.name: (column.kind, column.unit) for column in table.columns}
            if table.names != tuple(first):
                raise NeedsWhole("a column without a name is empty in parts")
            columns = dict(zip(places, table.columns, strict=True))
            others = {at for at, c in columns.items() if (c.kind, c.unit) != first[c.name] and not c.missing.all()}
            changed = others | {at for at, column in columns.items() if column.kind == "text"}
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
        text, reading, notes = picked(TextSpan.of_file(self.path, watch), carried(self.earlier, self.reading))
        layout, source = find_layout(text, reading), text.source
        names, units = layout.names_and_units
        notes += layout.notes()
        for columns, lines, ending in self._pieces(text, layout):
            places = [place for place, name in enumerate(names) if name or not is_empty(columns[place])]
            texts = {place: Texts("", columns[place], lambda: None).labels for place in self.labels}
            data = [[np.zeros(len(lines))] if place in texts else chunks for place, chunks in enumerate(columns)]
            builder = TableBuilder(source, "line", lines, layout.decimal, [], reading)
            table = builder.build(data, names, units)
            pairs = zip(places, table.columns, strict=True)
            built = tuple(Column(c.name, texts[place], c.unit) if place in texts else c for place, c in pairs)
            table, notes = Table(source, built, (*notes, *table.notes, *(ending or ())), reading=reading), []
            yield table if ending is None else without_unlabelled_totals(table, lines[-1]), places, builder.findings

    def _pieces(
        self, text: TextSpan, layout: TextLayout
    ) -> Iterator[tuple[list[Chunks], np.ndarray, list[Note] | None]]:
        """Yield each piece's columns and lines, and the notes on the rows with the last, which is never a short one."""
        parser, row_filter = BlockParser(layout, self.unparsed | self.labels), RowFilter(layout)
        held: list[ParsedBlock] = []
        filling: list[ParsedBlock] = []
        for parsed, kept, _ in parsed_blocks(text, parser, row_filter, lambda: None):
            if row_filter.settings:
                raise NeedsWhole("it has settings between its rows")
            filling.append((parsed, kept))
            if sum(len(lines) for _, lines in filling) * layout.shape.width >= PIECE_CELLS:
                if held:
                    yield *self._joined(held, parser.decimal), None
                held, filling = filling, []
        if row_filter.is_followed:
            raise NeedsWhole("it may hold more than one table")
        yield *self._joined(held + filling, parser.decimal), row_filter.notes()

    def _joined(self, blocks: list[ParsedBlock], mark: str) -> tuple[list[Chunks], np.ndarray]:
        columns = [list(chunks) for chunks in zip(*(parsed for parsed, _ in blocks), strict=True)]
        if mixed := mixed_columns(columns, mark) - self.unparsed:
            self.unparsed |= mixed
            raise ReadAgain
        return columns, np.concatenate([lines for _, lines in blocks])
