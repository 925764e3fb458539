"""Row numbers as people type them: 7,120-135. The text counts from 1, and the arrays from 0."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from wdgui.errors import UserError

SPAN = re.compile(r"([0-9]{1,12})(?:[-–:]([0-9]{1,12}))?")


def tidy_rows(value: Any) -> str:
    """Return typed rows, or a list of their numbers from 1, in order and with neighbours joined."""
    text = ",".join(map(str, value)) if isinstance(value, Iterable) and not isinstance(value, str) else str(value)
    return _written(_spans(text))


def rows_as_text(rows: np.ndarray) -> str:
    return _written((row + 1, row + 1) for row in rows.tolist())


def marked_rows(text: str, count: int, source: str) -> np.ndarray:
    """Mark the rows that `text` names, among the `count` of a table."""
    marked = np.zeros(count, bool)
    for first, last in _spans(text):
        if last > count:
            raise UserError(f"{source} has {count:,} rows, so row {last:,} cannot be excluded.", "exclude")
        marked[first - 1 : last] = True
    return marked


def _spans(text: str) -> list[tuple[int, int]]:
    spans = []
    for word in re.sub(r"\s*([-–:])\s*", r"\1", text).replace(",", " ").replace(";", " ").split():
        match = SPAN.fullmatch(word)
        first, last = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
        if not 1 <= first <= last:
            raise UserError(f'"{word}" names no rows; count from 1, as in 7,120-135.', "exclude")
        spans.append((first, last))
    return spans


def _written(spans: Iterable[tuple[int, int]]) -> str:
    joined: list[list[int]] = []
    for first, last in sorted(spans):
        if joined and first <= joined[-1][1] + 1:
            joined[-1][1] = max(joined[-1][1], last)
        else:
            joined.append([first, last])
    return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in joined)
