"""Measuring a workbook's sheets before they are loaded.

The library makes room for every cell between a sheet's corners, and ends the process if there is none.
"""

import re
import struct
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO
from xml.parsers import expat

import olefile

from wdgui.errors import UserError
from wdgui.files import start_of
from wdgui.limits import MOST_CELLS
from wdgui.tables.readers.formats.signatures import not_read
from wdgui.tables.readers.formats.workbook_cells import MergedCells
from wdgui.tables.readers.size_checks import check_cells, check_unpacked

WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
CELL_PLACE = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]*)(\d+)["'](?![^<>]*/>)""")  # of a row or cell that is not empty
BYTES_AT_ONCE = 2**22
# The types of record in [MS-XLS] and [MS-XLSB]
XLS_START, XLS_DIMENSIONS, XLS_RUN = 0x809, 0x200, 0xBD
XLS_CELLS = {0x6, 0xD6, 0xFD, 0x203, 0x204, 0x205, 0x27E, XLS_RUN}
XLSB_ROW, XLSB_CELLS = 0, range(2, 12)


def check_workbook(path: Path) -> dict[str, list[MergedCells]] | None:
    """Return OpenDocument's merged cells, by sheet, which are met on the way. Return None for Excel."""
    if not start_of(path).startswith(b"PK"):
        with olefile.OleFileIO(path) as compound:
            if not any(map(compound.exists, ("Workbook", "Book", "EncryptedPackage"))):
                raise not_read(path, "a compound file that is no workbook, such as a document or a maker's own format")
            for name in filter(compound.exists, ("Workbook", "Book")):
                check_unpacked(path, compound.get_size(name))
                check_cells(path, _old_excel_cells(compound.openstream(name).read()))
        return None
    spans = None
    with zipfile.ZipFile(path) as archive:
        if not WORKBOOK_PARTS & {name.lower().replace("\\", "/") for name in archive.namelist()}:
            raise UserError(f"{path.name} is a zip archive, not a workbook; unpack it and open what it holds.")
        check_unpacked(path, sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            name = member.filename.lower()
            with archive.open(member) as file:
                if name == "content.xml":
                    extent, parser = _Extent(), expat.ParserCreate()
                    parser.StartElementHandler = extent.enter
                    parser.ParseFile(file)
                    cells, spans = extent.cells, extent.spans
                elif name.endswith(".bin") and "worksheets" in name:
                    cells = _binary_cells(file)
                else:
                    cells = _excel_cells(file)
            check_cells(path, cells)
    return spans


def _old_excel_cells(stream: bytes) -> int:
    """Return the area of all sheets of an .xls file, since the library loads them together."""
    earlier = height = width = start = 0
    while start + 8 <= len(stream):
        kind, size, row, column = struct.unpack_from("<4H", stream, start)
        if kind in XLS_CELLS:
            height, width = max(height, row + 1), max(width, column + (size // 6 - 1 if kind == XLS_RUN else 1))
        elif kind == XLS_START:
            earlier, height, width = earlier + height * width, 0, 0
        elif kind == XLS_DIMENSIONS and size in (10, 14):
            _, rows, _, columns = struct.unpack_from("<2I2H" if size == 14 else "<4H", stream, start + 4)
            if rows * columns > MOST_CELLS:  # room is reserved for these, but not touched
                return int(rows * columns)
        start += 4 + size
    return earlier + height * width


def _binary_cells(file: IO[bytes]) -> int:
    """Return the area from A1 to the last filled row and column of an .xlsb sheet."""
    stream, height, width, row, start = file.read(), 0, 0, 0, 0
    while start < len(stream):
        kind, start = _seven_bit_number(stream, start)
        size, start = _seven_bit_number(stream, start)
        if kind == XLSB_ROW:
            row = int.from_bytes(stream[start : start + 4], "little")
        elif kind in XLSB_CELLS:
            height, width = max(height, row + 1), max(width, int.from_bytes(stream[start : start + 4], "little") + 1)
        start += size
    return height * width


def _seven_bit_number(stream: bytes, start: int) -> tuple[int, int]:
    """Return the number at `start`, whose bytes each say whether another follows, and where it ends."""
    number = 0
    for shift in (0, 7, 14, 21):
        byte, start = stream[start], start + 1
        number |= (byte & 127) << shift
        if byte < 128:
            break
    return number, start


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
    """Follows OpenDocument's rows and cells, which may be repeated, through all sheets: they are loaded together."""

    earlier_cells: int = 0
    row: int = 0
    column: int = 0
    height: int = 0
    width: int = 0
    sheet: str = ""
    spans: dict[str, list[MergedCells]] = field(default_factory=dict)

    @property
    def cells(self) -> int:
        return self.earlier_cells + self.height * self.width

    def enter(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.earlier_cells, self.row, self.height, self.width = self.cells, 0, 0, 0
            self.sheet = attributes.get("table:name", "")
        elif tag == "table:table-row":
            self.row, self.column = self.row + abs(int(attributes.get("table:number-rows-repeated", 1))), 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            if (rows := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                self.spans.setdefault(self.sheet, []).append(
                    MergedCells(self.row - 1, self.column, self.row + rows - 2)
                )
            self.column += abs(int(attributes.get("table:number-columns-repeated", 1)))
            if any(name.startswith("office:") or name == "table:formula" for name in attributes):
                self.height, self.width = self.row, max(self.width, self.column)
