"""Measuring a zipped workbook's sheets before they are loaded.

The library makes room for every cell between a sheet's corners, and ends the process if there is none.
"""

import re
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from xml.parsers import expat

from wdgui.data.readers.formats.limits import check_cells, check_unpacked
from wdgui.errors import UserError

WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
CELL_PLACE = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]*)(\d+)["'](?![^<>]*/>)""")  # of a row or cell that is not empty
BYTES_AT_ONCE = 2**22


def check_archive(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        if not WORKBOOK_PARTS & {name.lower().replace("\\", "/") for name in archive.namelist()}:
            raise UserError(f"{path.name} is a zip archive, not a workbook; unpack it and open what it holds.")
        check_unpacked(path, sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            measure = _open_document_cells if member.filename.lower() == "content.xml" else _excel_cells
            with archive.open(member) as file:
                check_cells(path, measure(file))


def _excel_cells(file: IO[bytes]) -> int:
    """Return the area from A1 to the last filled row and column. Reading to the end tests the checksum too."""
    rows, letters, tail = 0, {b"A"}, b""
    while block := file.read(BYTES_AT_ONCE):
        if places := CELL_PLACE.findall(tail + block):
            columns, numbers = zip(*places, strict=True)
            letters.update(columns)
            rows = max(rows, *map(int, set(numbers)))
        tail = block[-200:]
    return rows * max(sum((code & 31) * 26**place for place, code in enumerate(name[::-1])) for name in letters)


@dataclass
class _Extent:
    """Follows OpenDocument's rows and cells, each of which may say that it is repeated."""

    earlier_cells: int = 0
    row: int = 0
    column: int = 0
    height: int = 0
    width: int = 0

    @property
    def cells(self) -> int:
        return self.earlier_cells + self.height * self.width

    def enter(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.earlier_cells, self.row, self.height, self.width = self.cells, 0, 0, 0
        elif tag == "table:table-row":
            self.row, self.column = self.row + abs(int(attributes.get("table:number-rows-repeated", 1))), 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self.column += abs(int(attributes.get("table:number-columns-repeated", 1)))
            if any(name.startswith("office:") or name == "table:formula" for name in attributes):
                self.height, self.width = self.row, max(self.width, self.column)


def _open_document_cells(file: IO[bytes]) -> int:
    """Return the area of all sheets, since the library loads them together."""
    extent, parser = _Extent(), expat.ParserCreate()
    parser.StartElementHandler = extent.enter
    parser.ParseFile(file)
    return extent.cells
