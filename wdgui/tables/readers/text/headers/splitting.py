"""Splitting a row above the data into cells anew, since names may be set apart in another way than values."""

import re
from collections.abc import Callable

import numpy as np

from wdgui.tables.readers.text.rows import Dialect, TextRow

NAME_LIKE_A_COMMENT = r"#[,;\t|]|# of |% ?(?!(?i:time|freq|wave|[xt]\b))\w[\w ]*[,;|\t]"
MARK = re.compile(rf"\s*(?!{NAME_LIKE_A_COMMENT})(?:(?:#|%|//|~)+(?:[A-Z] )?|(?P<rare>[!*]+|;+(?!.*;)(?= |.*\t))) *")
LIST_LABEL = re.compile(r"(?i)(?:(?:column ?)?(?:columns|titles|labels|names|fields|variables)|data) ?[:=] *")
KEY = re.compile(r"[A-Z]{2,}=(?=[^=]*\t[^=]*$)|\w+=(?=[A-Za-z](?:[^=\t,;]*[\t,;]){3}[^=]*$)")
Split = Callable[[TextRow], TextRow]


def split_by(dialect: Dialect, row: TextRow) -> TextRow:
    """Split the row's text anew, without its comment mark and without a label such as `Columns:` or `DEF=`."""
    text = row.text
    for start in (MARK, LIST_LABEL, KEY):
        text = text[match.end() :] if (match := start.match(text)) else text
    text = text.strip('"') if len(row.cells) == 1 and text.count('"') == 2 else text
    return row.with_cells(next(dialect.rows(text + "\n")).cells)


def split_at(spans: list[tuple[int, int]], row: TextRow) -> TextRow:
    """Give each word to the column that it stands over, or is nearest to."""
    cells: list[list[str]] = [[] for _ in spans]
    starts, ends = np.array(spans).T
    for word in re.finditer(r"(?!^[#%!]+\s)\S+", row.text.expandtabs()):
        cells[np.argmin(np.maximum(starts, word.start()) - np.minimum(ends, word.end()))].append(word[0])
    return row.with_cells([" ".join(words) for words in cells])


def spans_of(cells: list[str], text: str) -> list[tuple[int, int]]:
    text, spans = text.expandtabs(), [(0, 0)]
    for cell in cells:
        start = text.find(cell, spans[-1][1])
        spans.append((start, start + len(cell)))
    return spans[1:]
