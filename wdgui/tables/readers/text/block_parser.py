"""Parsing blocks of rows with pandas, in parallel threads."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd

from wdgui.tables.readers.text.layout import TextLayout
from wdgui.tables.readers.text.rows import TextRow
from wdgui.tables.readers.text.shape import RowShape
from wdgui.tables.readers.values.cells import ALSO_LABELS, MISSING, MOMENT, is_missing, to_number
from wdgui.tables.readers.values.texts import LONGEST_MOMENT

Item = TypeVar("Item")
Result = TypeVar("Result")
BlockColumns = list[np.ndarray]  # a block's columns

MOST_THREADS = 4
NARROW = 20  # columns
REUSED_BYTES = 30_000_000
# pandas matches these exactly. Other spellings make a column text, which is then read more slowly.
COMMON_MISSING = sorted(({*MISSING, *map(str.upper, MISSING), "NaN"}) - ALSO_LABELS)


class BlockFile:
    """A file of one block. pandas would decode a BytesIO and encode it again, while no other thread can run."""

    def __init__(self, block: bytes) -> None:
        self.rest = iter([block])

    def __iter__(self) -> Iterator[bytes]:
        return self.rest

    def read(self, size: int = -1) -> bytes:
        return next(self.rest, b"")


@dataclass
class BlockParser:
    """`types` are those of the columns that pandas is not to judge for itself."""

    layout: TextLayout
    decimal: str
    types: dict[Any, Any]
    expects_gaps: bool = False  # looking for them takes half as long again

    @classmethod
    def of(cls, layout: TextLayout, decimal: str, as_text: Iterable[int]) -> "BlockParser":
        mark = "," if decimal == "," and layout.dialect.separator != "," else "."
        return cls(layout, mark, moment_types(layout) | dict.fromkeys(as_text, object), has_empty_cells(layout))

    def parse(self, rows: bytes, with_gaps: bool = True) -> BlockColumns:
        frame = pd.read_csv(
            cast(Any, BlockFile(rows)),
            engine="c",
            header=None,
            sep=self.layout.dialect.separator,
            decimal=self.decimal,
            skipinitialspace=b" " in rows,
            skip_blank_lines=False,
            na_filter=with_gaps,
            na_values=COMMON_MISSING if with_gaps else None,
            keep_default_na=False,
            dtype=self.types or None,
            low_memory=False,
        )
        return columns_of(frame)

    def parse_if_regular(self, block: bytes) -> BlockColumns | None:
        """Return the columns if they show that each line of the block is a whole row of data."""
        shape, header = self.layout.shape, self.layout.header
        if self.layout.dialect.rewrites or not block or self.is_mostly_short(block):
            return None
        try:
            parsed = self.parse(block, self.expects_gaps)
            if not self.expects_gaps and not self.has_values(parsed):
                self.expects_gaps = True
                parsed = self.parse(block)
        except ValueError:
            return None
        if not self.has_values(parsed):
            return None
        rows, quoted = len(parsed[0]), b'"' in block
        if quoted and block.count(b"\n") != rows:
            return None
        # pandas fills a short row with gaps.
        if has_gaps(parsed[self.layout.reach - 1]) and (
            quoted or block.count(self.layout.dialect.separator.encode()) != rows * (shape.width - 1)
        ):
            return None
        if header and shape.is_data(header.names) and holds(parsed, header.names, shape, self.decimal):
            return None
        return parsed if all_have_numbers(parsed, shape.value_columns) else None

    def is_mostly_short(self, block: bytes) -> bool:
        """pandas pads every row to the width of the first, which could fill the memory from a small block."""
        width = block.count(self.layout.dialect.separator.encode(), 0, block.find(b"\n"))
        if width <= NARROW:
            return False
        return width * int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n"))) > 2 * len(block)

    def has_values(self, parsed: BlockColumns) -> bool:
        shape = self.layout.shape
        return len(parsed) == shape.width and all(parsed[index].dtype.kind in "ifbS" for index in shape.value_columns)


def moment_types(layout: TextLayout) -> dict[int, object]:
    """Have times read as bytes, which are many times quicker to make than strings."""
    rows = [row for row in layout.data[:20] if layout.shape.fits(row)]
    return {
        index: f"S{LONGEST_MOMENT}"
        for index in layout.shape.value_columns
        if rows and all(MOMENT.fullmatch(row.cells[index]) for row in rows)
    }


def has_empty_cells(layout: TextLayout) -> bool:
    """Tell whether a column is empty at first. Its gaps would be taken for text, unless pandas looks for them."""
    shape, rows = layout.shape, layout.data[:20]
    others = set(range(shape.width)) - set(shape.value_columns)
    return any(index >= len(row.cells) or is_missing(row.cells[index]) for row in rows for index in others)


def columns_of(frame: pd.DataFrame) -> BlockColumns:
    """Take the numbers of each type at once: a Series for each column would cost more than parsing does."""
    if len(frame.columns) > 10 and set(frame.dtypes) in ({np.dtype(float)}, {np.dtype(np.int64)}):
        return list(frame.to_numpy().T)
    return [np.asarray(series.array) for _, series in frame.items()]


def holds(parsed: BlockColumns, row: TextRow, shape: RowShape, decimal: str) -> bool:
    """Tell whether the row, a header of numbers, may be among those parsed."""
    index = shape.value_columns[-1]
    return bool(np.any(parsed[index] == to_number(row.cells[index], decimal)))


def has_gaps(values: np.ndarray) -> bool:
    if values.dtype.kind in "SO":
        return bool((values == (b"" if values.dtype.kind == "S" else "")).any() or pd.isna(values).any())
    return bool(np.isnan(values).any())


def all_have_numbers(parsed: BlockColumns, columns: Sequence[int]) -> bool:
    lacking = np.ones(len(parsed[0]), bool)
    for index in columns:
        if parsed[index].dtype.kind in "if":
            lacking &= np.isnan(parsed[index])
            if not lacking.any():
                return True
    return False


def in_threads(
    work: Callable[[Item], Result], blocks: Iterator[Item], pause: Callable[[], object]
) -> Generator[tuple[Item, Result], None, None]:
    """Yield each block with the work's result, in order. Only a few blocks are in memory at once."""
    # Once glibc has seen so large a piece freed, it reuses smaller ones, such as pandas' buffers for each block,
    # and does not fetch them anew from the system. That saves a quarter of the time.
    bytes(REUSED_BYTES)
    threads = min(os.cpu_count() or 1, MOST_THREADS)
    pool = ThreadPoolExecutor(threads)
    waiting: deque[tuple[Item, Future[Result]]] = deque()
    try:
        while True:
            waiting += ((block, pool.submit(work, block)) for block in islice(blocks, threads + 2 - len(waiting)))
            if not waiting:
                return
            block, future = waiting.popleft()
            while not wait([future], timeout=0.04).done:
                pause()
            yield block, future.result()
    finally:
        pool.shutdown(cancel_futures=True)
