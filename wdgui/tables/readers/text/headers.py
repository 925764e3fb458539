"""The rules that propose names for a table's columns, each with a score. To have no header scores 0.

A row of words right above the data, with the data's separator, scores 4. Each sign for or against adds or takes off.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import pairwise, takewhile, zip_longest

import numpy as np

from wdgui.notes import Note, first_and_count
from wdgui.tables.readers.text.rows import ANY_GAPS, VALUE, WIDE_GAPS, WORD, Dialect, RowShape, TextRow, setting_in
from wdgui.tables.readers.values.cells import DECORATED_NUMBER, decimal_mark, is_word, to_number
from wdgui.tables.readers.values.units import UNIT_LABEL, are_units, unit_in_cell, unit_in_name
from wdgui.tables.waveforms import FEWEST_SAMPLES, sample_names

FEWEST_ROWS = 5
MOST_CANDIDATES = 40  # the rows next above the data that are tried as its names
UNITS_BELOW_NAMES = 3  # lines, at most
NAME_LIKE_A_COMMENT = r"#[,;\t|]|# of |% ?(?!(?i:time|freq|wave|[xt]\b))\w[\w ]*[,;|\t]"
MARK = re.compile(rf"\s*(?!{NAME_LIKE_A_COMMENT})(?:(?:#|%|//|~)+(?:[A-Z] )?|(?P<rare>[!*]+|;+(?!.*;)(?= |.*\t))) *")
LIST_LABEL = re.compile(r"(?i)(?:(?:column ?)?(?:columns|titles|labels|names|fields|variables)|data) ?[:=] *")
KEY = re.compile(r"[A-Z]{2,}=(?=[^=]*\t[^=]*$)|\w+=(?=[A-Za-z](?:[^=\t,;]*[\t,;]){3}[^=]*$)")
AXIS = re.compile(  # what a first column is often called, and a last setting is not
    r"(?i)[tx]|time|index|wave ?(?:length|number)|freq(?:uency)?|energy|angle|2.?theta|position|depth|strain|potential"
)
CODE = re.compile(r"\d+:\d+|%[\d.]*[defg]|[^=]+= ?[-+.\d]\S*|(?i:float|double|u?int|real|single)\d*")
PROSE = re.compile(r"of|the|and|with|for|by|from|on|=.*|.*[=:,;]")  # between single spaces
SAMPLES = re.compile(r"(?i)sample|wave|trace|pulse|spectr|data|value|signal|count|adc")
NUMBERED = re.compile(r"(?i)(\D*?(?:sig|signal|col|column|field|var|variable|name))\W*(\d{1,9})")
AXIS_UNITS = [re.compile(rf"(?i)(?:{axis})[ _-]?(?:axis )?units?") for axis in ("horizontal|x", "vertical|y")]
SOURCE = re.compile(r"(?i)source|channel")
ANY_MARKS = Dialect("\t", re.compile(r"[^,;\s][^,;\t]*"))
MIXED = (ANY_MARKS, WIDE_GAPS)  # which may split a line that also has the data's separator
QUANTITIES = {"s": "Time", "Hz": "Frequency"}


@dataclass(frozen=True)
class Header:
    """A proposal. `rows` are those that it takes, the names first; names from among the settings take none."""

    score: float
    names: list[str] = field(default_factory=list)
    units: list[str] = field(default_factory=list)
    rows: tuple[TextRow, ...] = ()
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True)
class TableTop:
    """The rows `above` the first that is surely `data`, and those from it on. Neither has empty rows."""

    source: str
    dialect: Dialect
    shape: RowShape
    above: list[TextRow]
    data: list[TextRow]
    beside: list[str]  # the lines of a margin

    @cached_property
    def settings(self) -> dict[str, str]:
        return dict(filter(None, map(setting_in, [*(row.text for row in self.above), *self.beside])))

    @cached_property
    def recurring(self) -> set[str]:
        return {row.key for row in self.data if row.begins_with_word}

    @property
    def is_long(self) -> bool:
        """Tell whether it is plain that the rows are meant to be as they are, and are not cut short."""
        return len(self.data) >= FEWEST_ROWS or any(row.opens_data for row in self.above)

    def miscounted(self, row: TextRow) -> Note:
        source, cells = self.source, self.shape.reach
        return Note.warning("names_miscounted", source=source, line=row.line, names=row.reach, cells=cells)

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """Return where each column of aligned text starts and ends, if they keep apart."""
        rows = [spans_of(row.cells, row.text) for row in self.data[:20] if row.reach == self.shape.reach]
        spans = [(min(cells)[0], max(end for _, end in cells)) for cells in zip(*rows, strict=False)]
        return spans if self.dialect.is_aligned and all(a[1] < b[0] for a, b in pairwise(spans)) else []


Split = Callable[[TextRow], TextRow]


def proposals(top: TableTop) -> list[Header]:
    """Return what the rules propose, the best first."""
    rules = (names_in_a_row, more_names, fewer_names, names_over_cells, names_among_settings)
    found = [Header(0), *(header for rule in rules for header in rule(top))]
    if not any(header.score > 0 for header in found):
        found += numbers_as_names(top)
    return sorted(found, key=lambda header: -header.score)


def names_in_a_row(top: TableTop) -> Iterator[Header]:
    """A name for each column, with the data's separator or another."""
    count, own = top.shape.reach, top.dialect
    scores = {
        Dialect("\t"): 3.0,
        Dialect(";"): 3,
        Dialect(","): 3,
        WIDE_GAPS: 3.5 if own.is_aligned else 3,
    }
    scores |= {own: 4 + (count > 3) / 2} if not own.is_aligned else {}
    scores |= {ANY_MARKS: 2.5} if count > 2 and own.separator in ",;" else {}
    scores[ANY_GAPS] = (2.5 if own.is_aligned else 1) + (count > 3)
    for dialect, score in scores.items() if count > 1 else [(own, 4)]:
        for row in candidates(top, split := partial(split_by, dialect)):
            is_split_twice = dialect != own and not own.cell and own.separator in row.text and dialect not in MIXED
            if top.shape.fits(row) and (dialect == own or (len(row.filled) == count and not is_split_twice)):
                words = row.cells if dialect.is_aligned else row.text.split()[1:] if count == 1 else []
                is_prose = any(map(PROSE.fullmatch, words))
                yield judged(top, row, split, score - 5 * is_prose - 2 * (dialect.is_aligned and VALUE in row.kinds))


def more_names(top: TableTop) -> Iterator[Header]:
    """The rows may leave out their last cells. Names with a value below them in the header are settings."""
    shape, split = top.shape, partial(split_by, top.dialect)
    for row in candidates(top, split) if top.is_long and not top.dialect.cell and shape.reach > 1 else ():
        if row.reach > shape.width and VALUE not in shape.kinds(row) and row.kinds.count(VALUE) < 2:
            header = judged(top, row, split, 3)
            names = header.names[: shape.reach] if VALUE in header.rows[-1].kinds[shape.reach :] else header.names
            surplus = len(names) - shape.width
            note = Note.info("surplus_names", line=row.line) if surplus < 2 else top.miscounted(row)
            score = header.score - 2 * (surplus > 1) - 3 * (surplus > shape.width)
            yield replace(header, score=score, names=names, notes=(*header.notes, note))


def fewer_names(top: TableTop) -> Iterator[Header]:
    """The rows may have doubled tabs, or end in several cells under one name, or begin with a label as R's do."""
    shape, split = top.shape, partial(split_by, ANY_GAPS if top.dialect.is_aligned else top.dialect)
    used = [place for place, cell in enumerate(top.data[0].cells) if cell]
    for row in candidates(top, split):
        count, lacking = row.reach, shape.reach - row.reach
        if shape.fits(row) or lacking < 1 or not re.fullmatch("[-w]w+", row.kinds[:count]):
            continue
        if top.dialect.cell and count <= max(3, *shape.value_columns):  # Any title has spaces.
            continue
        if top.dialect.separator == "\t" and count == len(used) and top.is_long:
            placed = dict(zip(used, row.cells, strict=False))
            yield judged(top, row.with_cells([placed.get(place, "") for place in range(shape.width)]), split, 3)
        elif lacking + 1 >= FEWEST_SAMPLES and (count > 2 or SAMPLES.search(row.filled[-1])):
            names = [*row.cells[: count - 1], *sample_names(row.filled[-1], lacking + 1)]
            note = Note.info("spanning_name", name=row.filled[-1], count=lacking + 1)
            yield Header(judged(top, row, split, 3).score, names, rows=(row,), notes=(note,))
        elif top.is_long and lacking <= count:
            header = judged(top, row, split, 1 if count > 2 else -0.5)
            corner = (
                [""] if lacking == 1 and shape.is_labelled and row.cells[0] and count in shape.value_columns else []
            )
            yield replace(header, names=[*corner, *header.names], notes=(*header.notes, top.miscounted(row)))


def names_over_cells(top: TableTop) -> Iterator[Header]:
    """In aligned text a name stands over its column, whatever spaces it has."""
    for row in candidates(top, split := partial(split_at, top.spans)) if len(top.spans) > 1 else ():
        if row.kinds == WORD * len(top.spans) and not any(map(PROSE.fullmatch, row.text.split()[1:])):
            edges = zip(spans_of(row.cells, row.text), top.spans, strict=True)
            is_flush = len(top.spans) > 2 and all(name[0] == span[0] or name[1] == span[1] for name, span in edges)
            yield judged(top, row, split, 2.4 if is_flush else -1)


def names_among_settings(top: TableTop) -> Iterator[Header]:
    """`Sig1 Time`, `# name 0 = pres: Pressure [db]`, a line for each below `Data:`, or `X Units: nm`."""
    count = top.shape.reach
    numbered: dict[str, dict[int, str]] = defaultdict(dict)
    for name, value in top.settings.items():
        if (match := NUMBERED.fullmatch(name)) and is_word(value):
            numbered[match[1]][int(match[2])] = value
    lists = [list(names.values()) for names in numbered.values() if min(names) < 2 and max(names) <= count]
    label, *lines = [row.text.strip(" #\t") for row in top.above[-count - 1 :]] or [""]
    if LIST_LABEL.fullmatch(label) and all(is_word(line) and not re.search(r"[:=\t]|.{40}", line) for line in lines):
        lists.append(lines)
    for names in lists:
        if len(names) == count > 1:
            yield Header(3, [re.sub(r"^(\S+): .*", r"\1", name) for name in names], list(map(unit_in_name, names)))
    x_unit, y_unit, source = (
        next((value for name, value in top.settings.items() if pattern.fullmatch(name) and is_word(value)), "")
        for pattern in (*AXIS_UNITS, SOURCE)
    )
    if count == 2 and x_unit and y_unit:
        yield Header(2, [QUANTITIES.get(x_unit, "x"), source or "y"], [x_unit, y_unit])


def numbers_as_names(top: TableTop) -> Iterator[Header]:
    """The first row of numbers labels the columns, as wavelengths or 0, 1, 2… do, or has an empty corner."""
    corner = [row for row in top.above[-1:] if re.fullmatch("-v+-*", row.kinds) and row.reach + 1 >= top.shape.reach]
    row, *others = [*corner, *top.data[:20]]
    score = axis_score(row, others, top.shape)
    has_labels = len(others) > 1 and (top.shape.is_labelled or all(each.cells[0] for each in others))
    if has_labels and not row.cells[0] and re.fullmatch("-v+-*", row.kinds):
        numbers = [to_number(cell.replace(",", "."), ".") or 0 for cell in row.filled]
        score += 3 if len(numbers) > 2 and is_ordered(numbers) else 1.5
    if score:
        yield Header(score, row.cells, rows=(row,), notes=(Note.info("header_of_numbers", line=row.line),))


def axis_score(row: TextRow, others: list[TextRow], shape: RowShape) -> float:
    """Score how much the row's numbers look like the labels of the columns of the other rows."""
    decimal = decimal_mark(cell for each in (row, *others) for cell in each.cells) or "."
    spelled = ([to_number(cell, decimal) for cell in shape.value_cells(each)] for each in (row, *others))
    labels, *rows = ([number for number in each if number is not None and abs(number) < 1e150] for each in spelled)
    rows = [numbers for numbers in rows if numbers]
    if len(labels) < 2 or not rows or not is_ordered(labels):
        return 0
    if labels == list(range(len(labels))) and all(isinstance(label, int) for label in labels):
        return (3 if len(labels) > 2 else -1) * all(isinstance(number, float) for number in rows[0])
    is_counter = labels == list(range(1, len(labels) + 1)) and len(labels) > 3 and row.kinds[0] != VALUE
    if is_counter or (is_even(labels) and not any(map(is_even, rows))):
        return 3
    is_far_above = min(labels) > 10 * max(abs(number) for numbers in rows for number in numbers)
    return is_far_above * (3 if len(labels) > 2 else 1.5)


def is_ordered(numbers: list[float]) -> bool:
    return all(a < b for a, b in pairwise(numbers)) or all(a > b for a, b in pairwise(numbers))


def is_even(numbers: list[float]) -> bool:
    steps = np.diff(np.array(numbers, float))
    return len(steps) >= 4 and bool(np.allclose(steps, steps[0], rtol=0.1, atol=0))


def candidates(top: TableTop, split: Split) -> Iterator[TextRow]:
    """Yield the rows that have a word where the data has a value."""
    rows = [row for row in top.above if 2 * top.shape.kinds(row).count(VALUE) <= len(top.shape.value_columns)]
    for row in map(split, dict.fromkeys([*top.above[:1], *top.above[-MOST_CANDIDATES:], *rows[-MOST_CANDIDATES:]])):
        words = (cell for cell in top.shape.value_cells(row) if cell == "Na" or is_word(cell))
        if not row.is_marker and not all(map(DECORATED_NUMBER.fullmatch, words)):
            yield row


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


def judged(top: TableTop, names: TextRow, split: Split, score: float) -> Header:
    """Return the header that begins with this row. It goes on as far as the rows below describe the columns."""
    shape, mark = top.shape, MARK.match(names.text)
    between = [row for row in top.above if row.line > names.line]
    below = [row for row in between[:MOST_CANDIDATES] if mark or not MARK.match(row.text)]
    near = takewhile(lambda row: not row.is_marker, below[:6])
    taken, units = describing_rows(top, names, [split_like(top, split, row) for row in near])
    cells, others = names.cells[: max(names.reach, shape.width)], [row for row in taken if row is not units]
    fills_gaps = bool(others) and others[0].kinds.startswith("--w") and bool(re.match("ww+-+w", names.kinds))
    if others and others[0] is taken[0] and (fills_gaps or not is_distinct(names.filled)) and VALUE not in names.kinds:
        joined = [" ".join(pair).strip() for pair in zip_longest(names.cells, others[0].cells, fillvalue="")]
        if is_distinct(list(filter(None, joined))):  # The names go on in the next row.
            cells, others, score = joined, others[1:], score + 1 + fills_gaps
    rivals = [row for row in others if is_complete(row, shape) and (not units or row.line < units.line)]
    is_plain = (has_sign_of_names(names, shape) and VALUE not in names.kinds) or (units and "(" in units.text)
    likeness = 0 if is_plain else likeness_to_settings(top, names, between)
    signs = [
        (3, bool(units) and not rivals and score > 1 and likeness < 2 and all(shape.value_cells(names)[1:])),
        (3, bool(LIST_LABEL.match(names.text, mark.end() if mark else 0)) and not rivals),
        (-2.5 if mark and mark["rare"] else -1.5, bool(mark)),
        (-1.5, any(row.is_section for row in between)),
        (-2, len(rivals)),
        (-1, likeness + distance(top, names, below[len(taken) :])),
        *signs_in_cells(top, names.with_cells(cells)),
    ]
    notes = [Note.info("header_of_numbers", line=names.line)] * (VALUE in shape.kinds(names))
    notes += [Note.info("units_line", line=units.line)] if units else []
    if lines := [row.line for row in others]:
        notes.append(Note.info("lines_below_header", has_units=bool(units), **first_and_count(lines)))
    score += sum(points * count for points, count in signs)
    return Header(score, cells, list(map(unit_in_cell, units.cells)) if units else [], (names, *taken), tuple(notes))


def split_like(top: TableTop, split: Split, row: TextRow) -> TextRow:
    """Split a row below the names as they are, or as the data is. Aligned units may leave columns out."""
    found = next((each for each in (split(row), row) if top.shape.fits(each)), split(row))
    return split_at(top.spans, row) if top.spans and not top.shape.fits(found) and are_units(row.cells) else found


def describing_rows(top: TableTop, names: TextRow, below: list[TextRow]) -> tuple[list[TextRow], TextRow | None]:
    """Return the rows below the names that are no data either, and the one of them that holds the units."""
    shape, taken = top.shape, list[TextRow]()
    near = (row for row in below if row.line - names.next_line < UNITS_BELOW_NAMES)
    units = next((row for row in near if is_units_row(row, shape)), None)
    for row in below:
        cells = list(filter(None, shape.value_cells(row)))
        are_words = VALUE not in shape.kinds(row) and not all(map(DECORATED_NUMBER.fullmatch, filter(is_word, cells)))
        differ = bool(taken) or len(set(cells)) > 1 or (len(cells) > 1 and not row.cells[0])  # unlike `ERR,ERR`
        remarks = all(cell.split()[0] in names.cells or unit_in_name(cell) for cell in row.filled)
        leads_to_units = units is not None and row.line <= units.line and len(row.cells) >= shape.reach
        if not leads_to_units and not (shape.fits(row) and are_words and (differ or remarks or are_codes(row, shape))):
            break
        taken.append(row)
    return taken, units if units in taken else None


def signs_in_cells(top: TableTop, row: TextRow) -> list[tuple[float, float]]:
    """Return the points for each sign that a row of names may have, and how much of it this row has."""
    shape, first = top.shape, row.cells[0]
    kinds, later = shape.kinds(row), [place for place in shape.value_columns if 0 < place < len(row.cells)]
    is_short = shape.reach < 4
    return [
        (2, has_sign_of_names(row, shape)),
        (-4.5, kinds.count(VALUE) / max(len(kinds), 1)),
        (1, kinds.count(VALUE) > 1 and max(axis_score(row, top.data[:20], shape), 0)),
        (-6, sum(not row.cells[place] for place in later) / max(len(later), 1)),
        (-2, not is_distinct(row.filled)),
        (-1.5, shape.reach > 1 and (is_units_row(row, shape) or (not shape.is_labelled and are_units([first])))),
        (-6, "= " in first),
        (-3, first.count("(") != first.count(")")),
        (-6, are_codes(row, shape)),
        (-7 if is_short else -2.5, first.endswith(":") and (is_short or not shape.is_labelled)),
        (-7 if is_short else -1, bool(re.search(r": |=" if shape.reach > 1 else r"[:=] *\S|^[\d\W]+$|^[<>$]", first))),
        (-7, bool(SOURCE.fullmatch(first)) and shape.reach == 2 and row.line < top.above[-1].line),
    ]


def distance(top: TableTop, names: TextRow, between: list[TextRow]) -> float:
    """Score against a header the rows that lie between it and the data, unless they recur between blocks."""
    shape = top.shape
    worded = [row for row in between if row.begins_with_word and not row.is_marker and row.key.strip(";")]
    worded = [row for row in worded if row.key not in top.recurring]
    texts = sum(not shape.fits(row) or row.reach == 1 < shape.reach for row in worded)
    pairs = {row.key for row in worded if shape.fits(row) and 1 < row.reach < 4 and not shape.is_labelled}
    rivals = [row for row in worded if row.reach >= shape.reach > 3 and is_complete(row, shape)]
    each = 0.25 if shape.reach > 3 and not top.dialect.is_aligned and not MARK.match(names.text) else 1.5
    return max(texts - 0.67, 0) * each + 2.5 * len(pairs) + 3 * (bool(rivals) or VALUE in map(shape.kinds, worded))


def likeness_to_settings(top: TableTop, names: TextRow, between: list[TextRow]) -> float:
    """Score against a row that it ends a list of rows like it, all the more if a line sets the data apart."""
    shape, above = top.shape, [row for row in top.above if row.line < names.line]
    if not above or above[-1].next_line < names.line or above[-1].reach != names.reach:
        return 0
    if shape.reach not in (2, 3):
        return 2.5 * (len(above) > 2 and all(row.reach == names.reach for row in above[-3:]))
    if len(shape.value_columns) == 1 < shape.reach:  # It may be data with a stray word, which must not be lost.
        return 1 if WORD in shape.kinds(above[-1]) else 2
    has_values = any(row.reach == names.reach > 1 and row.kinds[:2] == WORD + VALUE for row in above)
    is_apart = has_values and not between and names.next_line < top.data[0].line
    return (2 if has_values else 0.5) + 4 * (is_apart or any(row.is_marker for row in between))


def has_sign_of_names(row: TextRow, shape: RowShape) -> bool:
    """Tell whether the first cell names an axis, or a name has a unit, unless it is like `Gain (dB),12`."""
    has_unit = any(unit_in_name(cell) for cell in row.cells if cell[:1] not in "([") and row.kinds[: row.reach] != "wv"
    return has_unit or (not shape.is_labelled and bool(AXIS.fullmatch(row.cells[0])))


def is_units_row(row: TextRow, shape: RowShape) -> bool:
    if set(row.filled) == {"-"} or (UNIT_LABEL.fullmatch(row.cells[0]) and shape.reach > 2):
        return shape.reach > 1
    cells = [cell for cell in shape.value_cells(row) if cell != "1"]  # which is the unit of a ratio
    is_setting = shape.reach == 2 and not shape.is_labelled and row.cells[0] and not are_units(row.cells[:1])
    has_values = shape.kinds(row).count(VALUE) > len(shape.value_cells(row)) - len(cells) or row.cells[0] == "1"
    return are_units(cells) and not is_setting and not has_values


def are_codes(row: TextRow, shape: RowShape) -> bool:
    """Tell whether the row describes the columns without naming them, as `6:0,6:0` or `Gain=2,Gain=5` do."""
    cells = list(filter(None, shape.value_cells(row)))
    return len(cells) > 1 and all(map(CODE.fullmatch, cells))


def is_complete(row: TextRow, shape: RowShape) -> bool:
    """Tell whether the row could name the columns by itself."""
    differ = is_distinct(row.filled) or has_sign_of_names(row, shape)
    return set(shape.kinds(row)) == {WORD} and not are_codes(row, shape) and differ


def is_distinct(cells: list) -> bool:
    return len(set(cells)) == len(cells)
