"""The last row of a file that is still being written, or whose writer was stopped.

Many whole files lack their last line end too, so a row without one is judged against the rows above it.
"""

import re
from collections import Counter
from enum import Enum, auto

import numpy as np

from wdgui.notes import Note
from wdgui.tables.readers.text.layout import TextLayout
from wdgui.tables.readers.text.row_filter import LONG_LOG
from wdgui.tables.readers.text.rows import TextRow
from wdgui.tables.readers.values.cells import is_missing, is_value, to_number
from wdgui.tables.readers.values.times import DIGITS_AS_ONES

COMPARED_ROWS, COMPARED_BYTES = 200, 4000
FEWEST_ROWS = 3  # to show how many cells a row has, and how they are written
FEWEST_FOR_A_RANGE = 10
FEWEST_FOR_A_FORMAT = 50  # without a fixed format, one number in ten is shorter than the rest
EVIDENT_LOSS = 3  # characters, by which one number in a thousand is shorter by chance
FAR_GAPS = 5  # an outlier lies this many times further from the values than they lie from each other
OFF_SCALE = 100  # times the largest value above, or a share of the smallest
LARGEST = 1e280  # beyond it, the arithmetic here would overflow


class Verdict(Enum):
    WHOLE = auto()
    DOUBTFUL = auto()
    CUT = auto()


def ends_like_others(rows: bytes) -> bool:
    """Tell whether the last row is written like the one above, and ends in as many digits as an earlier one."""
    above, _, last = rows[-COMPARED_BYTES:].translate(DIGITS_AS_ONES, b"\r+-").rpartition(b"\n")
    previous = above.rpartition(b"\n")[2]
    ending = re.search(rb"[^1eE]1+(?:[eE]1+)?$", last)
    has_like_marks = last.translate(None, b"1 ") == previous.translate(None, b"1 ")
    return bool(ending and has_like_marks and len(last.split()) == len(previous.split()) and ending[0] + b"\n" in above)


def without_cut_row(text: str, layout: TextLayout, notes: list[Note]) -> str:
    """Drop a last row that had no line end in the file, if it is evidently cut short."""
    lines = [line + "\n" for line in text.rsplit("\n", COMPARED_ROWS + 1)[-COMPARED_ROWS - 1 : -1]]
    if len(lines) <= FEWEST_ROWS or ends_like_others(text[:-1].encode()):
        return text
    if lines[-1].count('"') % 2 and any(line.count('"') % 2 for line in lines[:-1]):
        return text  # the end of a cell that runs over several lines
    *above, last = (next(layout.dialect.rows(line)) for line in lines)
    if not layout.shape.fits(above[-1]) or last.is_empty or (last.begins_with_word and not layout.shape.is_labelled):
        return text  # It is part of a footer.
    above = [row for row in above if layout.shape.fits(row) and not row.is_empty]
    forms = {form_of(cell) for row in (last, *above) for cell in row.cells[len(last.cells) - 1 : len(last.cells)]}
    can_be_short = len(last.cells) > 2 and len(above) >= LONG_LOG and not layout.dialect.cell
    if can_be_short and len(forms) == 1 and re.match(r"0[.,]0+(?:e\+0+)?$", min(forms)):
        return text  # Its last number is whole, though later cells may be lacking.
    verdict = judge_row(last, above, layout.shape.reach, layout.decimal or ".")
    if verdict is Verdict.CUT:
        notes.append(Note.info("last_row_cut", excerpt=last.excerpt))
        return text.removesuffix(lines[-1])
    if verdict is Verdict.DOUBTFUL:
        notes.append(Note.warning("last_row_may_be_cut", source=layout.top.source, cell=last.cells[-1]))
    return text


def judge_row(last: TextRow, above: list[TextRow], reach: int, decimal: str) -> Verdict:
    if len(above) < FEWEST_ROWS:
        return Verdict.WHOLE
    if len(last.cells) < reach:
        return Verdict.CUT
    place, cell = len(last.cells) - 1, last.cells[-1]
    cells = [row.cells[place] for row in above if place < len(row.cells)]
    if is_missing(cell) and (len(cells) < LONG_LOG or any(map(is_missing, (*cells, *last.cells[1:-1])))):
        return Verdict.WHOLE
    if re.fullmatch(r'"[^"]*', cell):  # its quote is still open
        return Verdict.CUT
    numbers = [(other, number) for other in cells if (number := to_number(other, decimal)) is not None]
    value = to_number(cell, decimal)
    if value is not None and 2 * len(numbers) > len(cells):
        return judge_number(cell, value, *zip(*numbers, strict=True))
    return judge_text(cell, cells)


def judge_text(cell: str, above: list[str]) -> Verdict:
    """A time, a label or a part of a number is cut if nothing above is written like it, but much begins so."""
    form, forms = form_of(cell), Counter(map(form_of, above))
    longer = sum(count for other, count in forms.items() if other.startswith(form))
    is_telling = len(above) >= LONG_LOG or all(map(is_value, above))
    return Verdict.CUT if is_telling and form not in forms and longer >= FEWEST_ROWS else Verdict.WHOLE


def judge_number(cell: str, value: float, above: tuple[str, ...], values: tuple[float, ...]) -> Verdict:
    """A cut takes a number's exponent or its decimals, or then its last whole digits."""
    form, forms = form_of(cell), [form_of(other) for other in above]
    lost = min(map(len, forms)) - len(form) if any(other.startswith(form) for other in forms) else 0
    has_padding = any(re.search(r"[.,]\d+0(?!\d)", other) for other in above)
    is_fixed_format = len(set(forms)) == 1 and (has_padding or len(above) >= FEWEST_FOR_A_FORMAT)
    if (lost > 0 and is_fixed_format) or (form == "0." and form not in forms):
        return Verdict.CUT
    if max(map(abs, (value, *values))) > LARGEST:
        return Verdict.WHOLE
    sizes, size = np.sort(np.abs(np.array(values, float))), abs(value)
    margin = FAR_GAPS * np.diff(sizes).max(initial=0)
    low, high = sizes[0] - margin, sizes[-1] + margin
    would_fit = any(size * 10**digits <= high and (size + 1) * 10**digits > low for digits in range(1, 20))
    lacks_digits = form == "0" and 0 < size < sizes[0] / 2 and would_fit
    is_off_scale = size > OFF_SCALE * sizes[-1] or 0 < size < sizes[0] / OFF_SCALE
    lacks_exponent = 2 * sum(len(other.partition("e")[2]) > len(form.partition("e")[2]) for other in forms) > len(forms)
    if lost >= EVIDENT_LOSS or (lacks_digits and size < low) or (is_off_scale and lacks_exponent):
        return Verdict.CUT if len(above) >= FEWEST_FOR_A_RANGE else Verdict.DOUBTFUL
    is_doubtful = lacks_digits or (lost > 0 and form == "0")
    return Verdict.DOUBTFUL if is_doubtful and len(above) >= FEWEST_FOR_A_RANGE else Verdict.WHOLE


def form_of(cell: str) -> str:
    """Return how a cell is written, but for its signs and its leading number's size: "0.00e+00" for "-12.34e-05"."""
    form = re.sub(r"\d", "0", cell.lstrip("+-−"))
    return re.sub(r"(?<=0)[eE][+-]", "e+", re.sub(r"^0+", "0", form))
