"""Turning the text of a column into numbers."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from wdgui.tables.readers.values.cells import is_missing, is_number, to_number
from wdgui.tables.readers.values.units import KNOWN_UNIT

STRAY_SHARE = 0.05
FEWEST_BESIDE_A_STRAY = 4
NEGATIVE_IN_ACCOUNTS = re.compile(r"\([\d.,]+\)|[\d.,]+-")
FLAGGED = re.compile(r"(?i)[-+\d.,]+ +[(\[](?:invalid|error|overflow|overload|out of range)[)\]]")
GROUPED = re.compile(r"[+-]?\d{1,3}(?:[., '’]\d{2,3})+(?:[.,]\d+)?")


def are_strays(distinct: Iterable[str], count: int, present: int) -> bool:
    """Tell whether `count` unreadable cells are slips, and not numbers in a spelling that was missed."""
    distinct = list(distinct)
    few = count <= STRAY_SHARE * present or (count == 1 and present > FEWEST_BESIDE_A_STRAY)
    few = few or (2 * count < present and all(map(FLAGGED.fullmatch, distinct)))
    return few and not any(
        is_number(cell) or NEGATIVE_IN_ACCOUNTS.fullmatch(cell) or GROUPED.fullmatch(cell) for cell in distinct
    )


def has_only_strays(chunks: list[np.ndarray], decimal: str) -> bool:
    """Tell whether the chunks that pandas left as text hold plain numbers, but for a few strays."""
    plain = re.compile(rf"[+-]?\d+(?:[{decimal}]\d+)?(?:[eE][+-]?\d+)?")
    present = sum(int(pd.notna(chunk).sum()) for chunk in chunks)
    odd: list[str] = []
    for chunk in chunks:
        if chunk.dtype.kind == "O":
            cells = (str(cell).strip() for cell in chunk)
            odd += [cell for cell in cells if not plain.fullmatch(cell) and not is_missing(cell)]
            if not are_strays(set(odd), len(odd), present):
                return False
    return True


def shared_unit(cells: list[str]) -> str:
    """Return "mV" if every cell is like `1.5 mV`. The space is needed: `2A` is more often a label."""
    unit = cells[0].rpartition(" ")[2]
    alike = all(cell.endswith(f" {unit}") and is_number(cell.removesuffix(f" {unit}")) for cell in cells)
    return unit if alike and KNOWN_UNIT.fullmatch(unit) else ""


def without_unit(cells: Iterable[str], unit: str) -> Iterable[str]:
    return (cell.removesuffix(f" {unit}") for cell in cells) if unit else cells


def to_numbers(cells: Iterable[str], decimal: str) -> np.ndarray:
    """Return integers if every cell is one, and otherwise floats, with NaN for a cell that is no number."""
    parsed = [to_number(cell, decimal) for cell in cells]
    if all(isinstance(number, int) and abs(number) < 2**63 for number in parsed):
        return np.array(parsed, np.int64)
    return np.array(parsed, float)


def narrowed(numbers: np.ndarray) -> np.ndarray:
    """Return integers if every number is one, and otherwise the numbers with NaN for infinities."""
    if numbers.dtype.kind == "i":
        return numbers
    for part in (numbers[:100], numbers):
        if not np.all((np.abs(part) <= 2**53) & (part == np.round(part))):
            infinite = np.isinf(numbers)
            return np.where(infinite, np.nan, numbers) if infinite.any() else numbers
    return numbers.astype(np.int64)
