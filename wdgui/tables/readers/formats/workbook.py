"""Excel and OpenDocument. A sheet goes to the text reader, so that titles, units and footers are found as in a CSV."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from wdgui.errors import UserError
from wdgui.notes import Note
from wdgui.settings import ReadingSettings
from wdgui.tables.readers.formats.store import choice_note, named
from wdgui.tables.readers.formats.workbook_cells import MergedCells, fill_down, restore_durations
from wdgui.tables.readers.formats.workbook_size import check_workbook
from wdgui.tables.readers.size_checks import check_cells
from wdgui.tables.readers.text.delimited import parse, tables_in
from wdgui.tables.table import Entry, ProgressCallback, Table, ignore_progress, step_progress
from wdgui.words import listed

ROWS_AT_ONCE = 2000
MOST_SEARCHED = 200_000  # cells of a sheet whose tables are listed; those of a larger one can still be selected
BLOCK = re.compile(r"(?:(?P<sheet>.+)/)?(?P<table>table \d+)", re.IGNORECASE)  # one of several tables in a sheet


@contextmanager
def opened(path: Path) -> Iterator["Workbook"]:
    spans = check_workbook(path)
    with path.open("rb") as file:
        try:
            book = CalamineWorkbook.from_filelike(file)  # by its content, whatever it is called
        except PasswordError as error:
            raise UserError(f"{path.name} is protected by a password; save a copy without one.") from error
        with book:
            yield Workbook(path, book, spans)


class Workbook:
    """`spans` are each sheet's merged cells, for a format in which the library does not give them."""

    def __init__(self, path: Path, book: CalamineWorkbook, spans: dict[str, list[MergedCells]] | None) -> None:
        self.path, self.source, self.book, self.spans = path, path.name, book, spans
        self.sheets = {sheet.name: sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet}

    def entries(self) -> tuple[Entry, ...]:
        found = []
        for sheet in self._filled():
            found.append(Entry(sheet.name, (sheet.height, sheet.width), True))
            if sheet.height * sheet.width <= MOST_SEARCHED:
                text, as_text = self._as_text(sheet, ReadingSettings(), ignore_progress)
                found += [
                    replace(one, name=f"{sheet.name}/{one.name}") for one in tables_in(text, self.source, as_text)
                ]
        return tuple(found)

    def table(self, reading: ReadingSettings, watch: ProgressCallback) -> Table:
        select, block = reading.select, BLOCK.fullmatch(",".join(reading.select))
        if block and block[0].casefold() in map(str.casefold, self.sheets):
            block = None
        if block:
            select = (block["sheet"],) if block["sheet"] else ()
        sheet, notes = self._selected(select) if select else self._obvious()
        text, as_text = self._as_text(sheet, reading, step_progress(watch, 0, 2))
        as_text = replace(as_text, select=(block["table"],) if block else ())
        table = parse(text, self.source, as_text, step_progress(watch, 1, 2))
        return replace(table, notes=(*notes, *table.notes), reading=replace(reading, lines=table.reading.lines))

    def _as_text(
        self, sheet: CalamineSheet, reading: ReadingSettings, watch: ProgressCallback
    ) -> tuple[str, ReadingSettings]:
        """Return a sheet as text, and how that is to be read."""
        check_cells(self.path, sheet.height * sheet.width)
        rows = sheet.to_python()
        restore_durations(rows)
        fill_down(rows, self._merged(sheet), sheet.start or (0, 0))
        decimal = reading.decimal
        if decimal == "auto" and any(type(cell) is float and not cell.is_integer() for row in rows for cell in row):
            decimal = "point"
        above = "\n" * (sheet.start or (0, 0))[0]  # so that a line's number is its row's
        return above + _spelled(rows, decimal, watch), replace(reading, separator="tab", decimal=decimal)

    def _load(self, name: str) -> CalamineSheet:
        return self.book.get_sheet_by_name(name, load_merged_cells=self.spans is None)

    def _merged(self, sheet: CalamineSheet) -> list[MergedCells]:
        if self.spans is not None:
            return self.spans.get(sheet.name, [])
        return [MergedCells(top, column, bottom) for (top, column), (bottom, _) in sheet.merged_cell_ranges]

    def _filled(self) -> Iterator[CalamineSheet]:
        return (sheet for sheet in map(self._load, self.sheets) if sheet.height)

    def _selected(self, select: tuple[str, ...]) -> tuple[CalamineSheet, list[Note]]:
        if select[1:]:
            raise UserError(f"{self.source} is read one sheet at a time; select one of {listed(select)}.", "select")
        sheet = self._load(named(select[0], list(self.sheets), self.source))
        if not sheet.height:
            raise UserError(f"{self.source}: the sheet {listed([sheet.name])} is empty; select another.", "select")
        return sheet, []

    def _obvious(self) -> tuple[CalamineSheet, list[Note]]:
        names = []

        def merit(sheet: CalamineSheet) -> tuple[bool, int]:
            names.append(sheet.name)
            return self.sheets[sheet.name].visible == SheetVisibleEnum.Visible, sheet.height * sheet.width

        largest = max(self._filled(), key=merit, default=None)
        if largest is None:
            raise UserError(f"{self.source} is empty.")
        return largest, choice_note(largest.name, [name for name in names if name != largest.name])


def _spelled(rows: list[list[Any]], decimal: str, watch: ProgressCallback) -> str:
    def number(value: float) -> str:
        text = str(int(value)) if value.is_integer() and abs(value) <= 2**53 else repr(value)
        return text.replace(".", ",") if decimal == "comma" else text

    # The library gives a date for midnight, and a column's times have to be spelled alike.
    has_times = any(type(cell) is datetime for row in rows for cell in row)
    has_fractions = any(type(cell) is datetime and cell.microsecond for row in rows for cell in row)
    precision = "microseconds" if has_fractions else "seconds"
    spellings: dict[type, Callable[[Any], str]] = {
        float: number,
        str: lambda text: " ".join(text.replace("\0", " ").split()),
        bool: lambda truth: str(truth).upper(),
        date: lambda day: datetime.combine(day, time()).isoformat(" ", precision) if has_times else str(day),
        datetime: lambda moment: moment.isoformat(" ", precision),
        timedelta: _clock,
    }
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    for start in range(0, len(rows), ROWS_AT_ONCE):
        watch(start / len(rows))
        part = rows[start : start + ROWS_AT_ONCE]
        writer.writerows([spellings.get(type(cell), str)(cell) for cell in row] for row in part)
    return text.getvalue()


def _clock(duration: timedelta) -> str:
    hours, rest = divmod(abs(duration), timedelta(hours=1))
    return f"{'-' if duration.days < 0 else ''}{hours:02}{str(rest)[1:]}"
