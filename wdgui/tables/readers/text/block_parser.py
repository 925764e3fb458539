"""Parsing blocks of rows with pandas."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, cast

import numpy as np
import pandas as pd

from wdgui.tables.readers.text.layout import TextLayout
from wdgui.tables.readers.text.row_filter import SUMMARY
from wdgui.tables.readers.text.rows import GAP
from wdgui.tables.readers.values.cells import ALSO_LABELS, MISSING, MOMENT
from wdgui.tables.readers.values.texts import LONGEST_MOMENT

BlockColumns = list[np.ndarray]  # a block's columns

NARROW = 20  # columns
# pandas matches these exactly. Other spellings make a column text, which is then read more slowly.
COMMON_MISSING = {*MISSING, *map(str.upper, MISSING), "NaN"} - ALSO_LABELS
TOTALS = re.compile(rf'\n\W*{SUMMARY}["\t,;|]'.encode())


class BlockFile:
    """A file of one block. pandas would decode a BytesIO and encode it again, while no other thread can run."""

    def __init__(self, block: bytes) -> None:
        self.rest = iter([block])

    def __iter__(self) -> Iterator[bytes]:
        return self.rest

    def read(self, size: int = -1) -> bytes:
        return next(self.rest, b"")


class BlockParser:
    """`as_text` are the columns that pandas is not to judge for itself."""

    def __init__(self, layout: TextLayout, as_text: Iterable[int] = ()) -> None:
        self.layout, self.shape, self.separator = layout, layout.shape, layout.dialect.separator
        self.decimal = "," if layout.decimal == "," and self.separator != "," else "."
        rows, values = [row for row in layout.data[:20] if self.shape.fits(row)], self.shape.value_columns
        # Times are read as bytes, which are many times quicker to make than strings.
        times = [place for place in values if rows and all(MOMENT.fullmatch(row.cells[place]) for row in rows)]
        self.types: dict[Any, Any] = dict.fromkeys(times, f"S{LONGEST_MOMENT}") | dict.fromkeys(as_text, object)
        others = set(range(self.shape.width)) - set(values)
        self.gaps = list(COMMON_MISSING - {"NA"} if others else COMMON_MISSING)  # among words, it may be a label
        # Looking for gaps takes half as long again, but an empty column would be taken for text without it.
        self.expects_gaps = any(row.kinds[place : place + 1] in GAP for row in rows for place in others)
        # A header of numbers would pass for data where it is repeated, and so would a last row of totals.
        names = [row.text[:12] for row in layout.header.rows[:1] if self.shape.is_data(row)]
        self.header_starts = [b"\n" + start.encode() for start in names]

    def parse(self, rows: bytes, with_gaps: bool = True, separator: str = "") -> BlockColumns:
        frame = pd.read_csv(
            cast(Any, BlockFile(rows)),
            engine="c",
            header=None,
            sep=separator or self.separator,
            decimal=self.decimal,
            skipinitialspace=b" " in rows,
            skip_blank_lines=False,
            na_filter=with_gaps,
            na_values=self.gaps if with_gaps else None,
            keep_default_na=False,
            dtype=self.types or None,
            low_memory=False,
        )
        return columns_of(frame)

    def parse_if_regular(self, block: bytes) -> BlockColumns | None:
        """Return the columns if they show that each line of the block is a whole row of data."""
        shape, dialect = self.shape, self.layout.dialect
        is_spaced = dialect.is_aligned and len(shape.value_columns) == shape.width and not self.types
        if ((dialect.cell or dialect.margin) and not is_spaced) or not block or self.is_mostly_short(block):
            return None
        if any(start in block for start in self.header_starts) or TOTALS.search(block[-2000:]):
            return None
        parse = partial(self.parse, block, separator=r"\s+" if is_spaced else "")
        try:
            parsed = parse(self.expects_gaps)
            if not self.expects_gaps and not self.has_values(parsed):
                self.expects_gaps = True
                parsed = parse(True)
        except ValueError:
            return None
        rows, quoted = len(parsed[0]), b'"' in block
        if not self.has_values(parsed) or (quoted and block.count(b"\n") != rows):
            return None
        last = parsed[shape.reach - 1]  # pandas fills a short row with gaps.
        has_gaps = pd.isna(last).any() or (last.dtype.kind in "SO" and not last.astype(bool).all())
        if has_gaps and (quoted or is_spaced or block.count(self.separator.encode()) != rows * (shape.width - 1)):
            return None
        return parsed if all_have_numbers(parsed, shape.value_columns) else None

    def is_mostly_short(self, block: bytes) -> bool:
        """pandas pads every row to the width of the first, which could fill the memory from a small block."""
        first = block[: block.find(b"\n")]
        width = len(first.split()) if self.layout.dialect.is_aligned else first.count(self.separator.encode())
        return width > NARROW and width * count_lines(block) > 2 * len(block)

    def has_values(self, parsed: BlockColumns) -> bool:
        kinds = (parsed[place].dtype.kind for place in self.shape.value_columns)
        return len(parsed) == self.shape.width and all(kind in "ifbS" for kind in kinds)


def count_lines(block: bytes) -> int:
    """Count three times as fast as bytes.count does."""
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))


def columns_of(frame: pd.DataFrame) -> BlockColumns:
    """Take the numbers of each type at once: a Series for each column would cost more than parsing does."""
    if len(frame.columns) > 10 and set(frame.dtypes) in ({np.dtype(float)}, {np.dtype(np.int64)}):
        return list(frame.to_numpy().T)
    return [np.asarray(series.array) for _, series in frame.items()]


def all_have_numbers(parsed: BlockColumns, columns: Sequence[int]) -> bool:
    lacking = np.ones(len(parsed[0]), bool)
    for index in columns:
        if parsed[index].dtype.kind in "if":
            lacking &= np.isnan(parsed[index])
            if not lacking.any():
                return True
    return False
