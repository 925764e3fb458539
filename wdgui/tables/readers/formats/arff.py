"""Weka's ARFF: the names in @attribute lines, then rows with commas, in which text may be in either kind of quotes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from wdgui.errors import UserError
from wdgui.tables.readers.decoding import decoded
from wdgui.tables.readers.formats.arrays import TOP, held
from wdgui.tables.readers.formats.signatures import not_read
from wdgui.tables.readers.formats.store import Store
from wdgui.tables.readers.size_checks import check_unpacked

GROWTH = 10  # from text to Python's objects
QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
ATTRIBUTE = re.compile(rf"@attribute\s+({QUOTED}|[^\s{{]+)", re.IGNORECASE)
CELL = re.compile(rf"{QUOTED}|%.*|[^,\t\s][^,\t%]*")


@contextmanager
def opened(path: Path) -> Iterator[Store]:
    check_unpacked(path, GROWTH * path.stat().st_size)
    lines = enumerate(map(str.strip, decoded(path.read_bytes()).splitlines()), 1)
    names, rows = [], []
    for _, line in lines:
        if line.lower().startswith("@data"):
            break
        if attribute := ATTRIBUTE.match(line):
            names.append(_unquoted(attribute[1]))
    for number, line in lines:
        if line.startswith("{"):
            raise not_read(path, "a sparse ARFF file")
        if cells := [_unquoted(cell.strip()) for cell in CELL.findall(line) if cell[0] != "%"]:
            if len(cells) != len(names):
                problem = f"the row has {len(cells):,} values for {len(names):,} attributes"
                raise UserError(f"{path.name}, line {number:,}: {problem}. Correct it.")
            rows.append(cells)
    columns = np.array(rows, object).reshape(len(rows), len(names)).T
    yield Store(path, [held(TOP, name, cells) for name, cells in zip(names, columns, strict=True)])


def _unquoted(cell: str) -> str:
    if cell[0] in "'\"":
        return re.sub(r"\\(['\"\\%])", r"\1", cell[1:-1])
    return "" if cell == "?" else cell
