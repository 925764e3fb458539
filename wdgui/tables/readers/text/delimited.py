"""Reading delimited text: finding its tables, and building the one that is selected or is the main one."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from wdgui.errors import UserError
from wdgui.notes import Note, Severity
from wdgui.settings import ReadingSettings
from wdgui.tables.readers.text import blocks, reshaping
from wdgui.tables.readers.text.blocks import TextSpan
from wdgui.tables.readers.text.body import Body, read_body
from wdgui.tables.readers.text.first_rows import doubts_on_first_rows
from wdgui.tables.readers.text.layout import CLEAR_LEAD, TextLayout, find_layout
from wdgui.tables.readers.text.picking import picked
from wdgui.tables.readers.text.rows import LONG_RUN, holds_table, setting_in
from wdgui.tables.readers.values.columns import TableBuilder
from wdgui.tables.table import Entry, ProgressCallback, Table, ignore_progress, step_progress

AS_FOUND = ReadingSettings()
PARSING_SHARE = 6 / 7  # of the time
MOST_TABLES = 200
MOST_SETTINGS = 5000  # lines


@dataclass(frozen=True)
class TextTable:
    """A table in a text. Its `body` is an error if its rows could not be read."""

    layout: TextLayout
    body: Body | UserError

    @property
    def rows(self) -> int:
        if isinstance(self.body, Body):
            return len(self.body.lines)
        return sum(map(self.layout.shape.fits, self.layout.data))

    @property
    def lines(self) -> range:
        last = self.body.lines[-1] if isinstance(self.body, Body) else self.layout.first_line + self.rows - 1
        return range(first := self.layout.first_row.line, max(first, last) + 1)

    @property
    def size(self) -> float:
        """Return the number of values. A label with one value may be a setting, and counts for less."""
        columns = self.layout.shape.value_columns
        return self.rows * (0.2 if self.layout.shape.is_labelled and len(columns) < 2 else len(columns))

    def may_be_settings(self, main: "TextTable") -> bool:
        """Tell whether these are a few lines among the settings of the main table, which only happen to be alike."""
        shape, is_named = self.layout.shape, self.layout.header.score >= CLEAR_LEAD
        is_long, count = self.rows >= LONG_RUN, len(shape.value_columns)
        if shape.is_labelled:
            return not (is_named and (count > 1 or is_long)) and not (count > 2 and self.rows >= 8)
        is_alike = shape.reach == main.layout.shape.reach > 1
        return not (is_long or is_alike or (count > 1 and (is_named or self.rows > 1)))


def read_delimited(path: Path, reading: ReadingSettings = AS_FOUND, watch: ProgressCallback = ignore_progress) -> Table:
    shown = [0.0]

    def tell(share: float) -> None:
        shown[0] = max(shown[0], share)  # though a part may be read twice
        watch(shown[0])

    text = TextSpan.of_file(path, lambda share: tell(PARSING_SHARE * share))
    if text.size > blocks.MOST_TEXT_BYTES:
        raise UserError(f"{path.name} is over the limit of {blocks.MOST_TEXT_BYTES / 1e9:g} GB; save a part of it.")
    try:
        return read_text(text, reading, tell)
    except MemoryError as error:
        raise UserError(f"{path.name} does not fit in this computer's memory; save a part of it.") from error


def parse(
    text: str, name: str, reading: ReadingSettings = AS_FOUND, watch: ProgressCallback = ignore_progress
) -> Table:
    return read_text(TextSpan.of_string(text, name), reading, watch)


def tables_in(text: str | TextSpan, source: str, reading: ReadingSettings = AS_FOUND) -> tuple[Entry, ...]:
    """Return what can be selected, which is nothing unless there are several tables."""
    with suppress(UserError):  # which is for the reading to say
        tables = find_tables(TextSpan.of_string(text, source) if isinstance(text, str) else text, reading, lambda: None)
        if len(tables) > 1:
            return tuple(Entry(name, (one.rows, one.layout.shape.reach), True) for name, one in tables.items())
    return ()


def read_text(whole: TextSpan, reading: ReadingSettings, watch: ProgressCallback) -> Table:
    """The Table's reading has the landmarks of the lines that were picked."""
    text, reading, notes = picked(whole, reading)
    tables = find_tables(text, reading, lambda: watch(0))
    found = selected(tables, reading, text.source, notes)
    layout, body = found.layout, found.body
    if isinstance(body, UserError):
        raise body
    builder = TableBuilder(text.source, "line", body.lines, layout.decimal, [], reading, step_progress(watch, 6, 7))
    table = builder.build(body.columns, *layout.names_and_units)
    if not table.columns:
        raise UserError(f"{text.source} has no names or values.")
    if events := reshaping.with_a_row_for_each_event(table, body.row_filter, builder):
        warnings = [note for note in body.row_filter.notes() if note.is_warning]
        return replace(events, notes=(*notes, *events.notes, *warnings), reading=reading)
    first_doubts = list(doubts_on_first_rows(table, body.lines, body.row_filter))
    if reading.header_row is None:
        table = reshaping.with_a_column_for_each_quantity(table, builder)
    above = enumerate(islice(whole.lines(), min(found.lines[0] - 1, MOST_SETTINGS)), 1)
    lines = [line for number, line in above if not any(number in other.lines for other in tables.values())]
    settings = dict(filter(None, map(setting_in, [*lines, *layout.top.beside])))
    notes += [*layout.notes(), *body.row_filter.notes(), *table.notes]
    notes += first_doubts
    table = replace(table, notes=tuple(notes), reading=reading, header=tuple(settings.items()))
    return reshaping.without_unlabelled_totals(table, int(body.lines[-1]))


def find_tables(text: TextSpan, reading: ReadingSettings, pause: Callable[[], None]) -> dict[str, TextTable]:
    """Return the tables by their names, in their order. Lists of settings are none, unless there is nothing else."""
    layout = find_layout(text, reading)
    layout.check()
    found = list(islice(tables_of(text, layout, pause), MOST_TABLES))
    largest = max(found, key=lambda table: table.size)
    tables = [table for table in found if table is largest or not table.may_be_settings(largest)]
    return {f"table {number}": table for number, table in enumerate(tables, 1)}


def tables_of(text: TextSpan, layout: TextLayout | None, pause: Callable[[], None]) -> Iterator[TextTable]:
    """Yield the table that stands out in the text's first lines, after those above it and before those below it."""
    while layout:
        reading = layout.reading
        has_data = sum(map(layout.shape.is_data, layout.above)) > 1
        is_header = any(row.opens_data and "header" in row.text.lower() for row in layout.top.above)
        if reading.header_row is None and not is_header and (has_data or holds_table(row.text for row in layout.above)):
            above = text.part(text.first, layout.first_row.line - 1)
            yield from tables_of(above, other_layout(above, reading), pause)
        try:
            body = read_body(text, layout, pause)
        except UserError as error:
            yield TextTable(layout, error)
            return
        yield TextTable(layout, body)
        if not (end := body.row_filter.end) or not body.row_filter.is_followed or reading.header_row:
            return
        text = text.part(end.line)
        layout = other_layout(text, reading)


def other_layout(text: TextSpan, reading: ReadingSettings) -> TextLayout | None:
    with suppress(UserError):
        if (layout := find_layout(text, reading)).data and layout.shape.value_columns:
            return layout
    return None


def selected(tables: dict[str, TextTable], reading: ReadingSettings, source: str, notes: list[Note]) -> TextTable:
    """Return the table that is selected, or else the first that is at least half as large as the largest."""
    if reading.select:
        name = " ".join(reading.select).casefold()
        if found := tables.get(name) or tables.get(f"table {name}"):
            return found
        if len(tables) == 1:
            raise UserError(f"{source} has no sheets, groups or arrays to select from; select nothing.", "select")
        raise UserError(f'{source} has no "{name}"; select one of "table 1" to "table {len(tables)}".', "select")
    largest = max(table.size for table in tables.values())
    name, taken = next((name, table) for name, table in tables.items() if 2 * table.size >= largest)
    if others := {name: table for name, table in tables.items() if table is not taken}:
        is_doubtful = any(
            other.rows >= LONG_RUN
            or 5 * other.size >= taken.size
            or (other.layout.shape.reach == taken.layout.shape.reach and not other.layout.header.names)
            for other in others.values()
        )
        places = [[each, table.lines[0], table.lines[-1]] for each, table in {name: taken, **others}.items()]
        note = Note.info("several_tables", source=source, taken=places[0], others=places[1:4], count=len(others))
        notes.append(replace(note, severity=Severity.WARNING) if is_doubtful else note)
    return taken
