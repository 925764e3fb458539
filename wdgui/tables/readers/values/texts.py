"""A column of text, processed in chunks so that a long read can report progress and be cancelled."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate

import numpy as np
import pandas as pd

from wdgui.tables.readers.values.cells import ALSO_LABELS, MISSING, is_missing, unguarded

ROWS_AT_ONCE = 20_000
SAMPLE_CELLS = 1000
LONGEST_MOMENT = 48
UNTIDY = re.compile(r"\0\s|\s\0|'")


class Texts:
    """Each chunk holds strings (with NaN for gaps), or UTF-8 bytes, or numbers that are already read."""

    def __init__(self, name: str, chunks: list[np.ndarray], pause: Callable[[], object]) -> None:
        self.name = name
        self.pause = pause
        self.chunks = [chunk[at : at + ROWS_AT_ONCE] for chunk in chunks for at in range(0, len(chunk), ROWS_AT_ONCE)]
        self.starts = [0, *accumulate(map(len, self.chunks))]

    def cell(self, row: int | np.integer) -> str:
        index = bisect_right(self.starts, row) - 1
        return tidied(self.chunks[index][row - self.starts[index]])

    def sample(self, count: int) -> list[str]:
        """Return about `count` cells that have a value, from all over the column."""
        step = self.starts[-1] // count + 1
        cells = [cell for row in range(0, self.starts[-1], step) if not is_missing(cell := self.cell(row))]
        if step == 1 or len(cells) > count / 10:
            return cells
        rows = np.flatnonzero(self.present)
        return [self.cell(row) for row in rows[:: len(rows) // count + 1]]

    def distinct(self) -> Iterator[str]:
        for chunk in self.chunks:
            self.pause()
            if chunk.dtype.kind not in "if":
                yield from factorized(chunk)[1]

    def converted(self, convert: Callable[[np.ndarray], np.ndarray], numbers: bool = True) -> np.ndarray:
        """Convert each distinct text once. Chunks of numbers pass as they are, or else give False."""
        results = []
        for chunk in self.chunks:
            self.pause()
            if chunk.dtype.kind in "if":
                results.append(chunk if numbers else np.zeros(len(chunk), bool))
            else:
                codes, distinct = factorized(chunk)
                results.append(convert(distinct)[codes])
        return np.concatenate(results)

    @cached_property
    def present(self) -> np.ndarray:
        """Return True for each row that has a value."""
        return ~pd.isna(self.converted(lambda cells: np.array([np.nan if is_missing(c) else 0.0 for c in cells])))

    @property
    def labels(self) -> np.ndarray:
        """Return what the column holds if it stays text."""
        labels = np.empty(self.starts[-1], object)
        kept = ALSO_LABELS | {"NA"} if self.are_codes() else ALSO_LABELS
        for start, chunk in zip(self.starts, self.chunks, strict=False):
            self.pause()
            codes, distinct = factorized(chunk)
            if not MISSING.isdisjoint(map(str.lower, distinct)):
                distinct[[is_missing(cell) and cell not in kept for cell in distinct]] = ""
            labels[start : start + len(chunk)] = distinct[codes]
        return labels

    def are_codes(self) -> bool:
        """Tell whether the labels are pairs of capitals, such as EU and AS, among which NA is one more."""
        labels = set(self.sample(SAMPLE_CELLS))
        return len(labels) > 1 and all(re.fullmatch("[A-Z]{2}", label) for label in labels)

    def as_bytes(self) -> Iterator[np.ndarray]:
        for chunk in self.chunks:
            self.pause()
            if chunk.dtype.kind == "S":
                yield chunk
            else:
                codes, distinct = factorized(chunk)
                yield np.array([cell.encode(errors="replace") for cell in distinct], f"S{LONGEST_MOMENT}")[codes]


def factorized(chunk: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each row's place among the distinct texts, and those texts."""
    codes, distinct = pd.factorize(chunk, use_na_sentinel=False)
    if pd.api.types.infer_dtype(distinct, skipna=False) == "string":
        joined = "\0".join(["", *distinct, ""])
        if joined.isascii() and not (any(mark in joined for mark in " \t\n'") and UNTIDY.search(joined)):
            return codes, distinct
    return codes, np.array([tidied(cell) for cell in distinct], object)


def tidied(cell: object) -> str:
    if isinstance(cell, bytes):
        cell = cell.decode(errors="replace")
    if not isinstance(cell, str):
        return "" if cell is None or cell is pd.NA or cell != cell else str(cell)
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell).replace("\xa0", " ").replace("\u202f", " ")
    return unguarded(cell.strip())
