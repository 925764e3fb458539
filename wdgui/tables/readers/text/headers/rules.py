"""The rules that propose names for a table's columns, each with a score."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from wdgui.notes import Note
from wdgui.tables.column_names import may_count_up
from wdgui.tables.readers.text.headers.scoring import (
    MOST_CANDIDATES,
    SOURCE,
    axis_score,
    is_distinct,
    is_ordered,
    judged,
)
from wdgui.tables.readers.text.headers.splitting import LIST_LABEL, Split, spans_of, split_at, split_by
from wdgui.tables.readers.text.headers.top import Header, TableTop
from wdgui.tables.readers.text.rows import ANY_GAPS, VALUE, WIDE_GAPS, WORD, Dialect, TextRow
from wdgui.tables.readers.values.cells import DECORATED_NUMBER, is_word, to_number
from wdgui.tables.readers.values.units import unit_in_name
from wdgui.tables.waveforms import FEWEST_SAMPLES, sample_names

PROSE = re.compile(r"of|the|and|with|for|by|from|on|=.*|.*[=:,;]")  # between single spaces
SAMPLES = re.compile(r"(?i)sample|wave|trace|pulse|spectr|data|value|signal|count|adc")
NUMBERED = re.compile(r"(?i)(\D*?(?:sig|signal|col|column|field|var|variable|name))\W*(\d{1,9})")
AXIS_UNITS = [re.compile(rf"(?i)(?:{axis})[ _-]?(?:axis )?units?") for axis in ("horizontal|x", "vertical|y")]
ANY_MARKS = Dialect("\t", re.compile(r"[^,;\s][^,;\t]*"))
MIXED = (ANY_MARKS, WIDE_GAPS)  # which may split a line that also has the data's separator
QUANTITIES = {"s": "Time", "Hz": "Frequency"}


def proposals(top: TableTop) -> list[Header]:
    """Return what the rules propose, the best first."""
    rules = (names_in_a_row, more_names, fewer_names, names_after_row_names, names_over_cells, names_among_settings)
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
    """The rows may have doubled tabs, or end in several cells under one name, or begin with a label."""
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


def names_after_row_names(top: TableTop) -> Iterator[Header]:
    """R's `write.table` gives the first column no name. It holds numbers or labels, by default in quotes."""
    split, rows = partial(split_by, ANY_GAPS if top.dialect.is_aligned else top.dialect), top.data[:20]
    if len(top.above) != 1 or (names := split(top.above[0])).kinds != WORD * (top.shape.reach - 1):
        return
    firsts = [row.cells[0] for row in rows]
    are_quoted = all(row.text[:1] == '"' for row in (names, *rows)) and rows[0].text.count('"') < 2 * rows[0].reach
    is_sure = are_quoted and all(map(str.isdigit, firsts))
    count_up = top.is_long and firsts == [str(number + 1) for number in range(len(rows))]
    is_likely = (count_up or (are_quoted and top.shape.is_labelled)) and not may_count_up(names.cells[0])
    if is_distinct(firsts) and (is_sure or is_likely):
        shifted = names.with_cells(["", *names.cells])
        yield Header(6, shifted.cells, rows=(shifted,), notes=() if is_sure else (top.miscounted(names),))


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


def candidates(top: TableTop, split: Split) -> Iterator[TextRow]:
    """Yield the rows that have a word where the data has a value."""
    rows = [row for row in top.above if 2 * top.shape.kinds(row).count(VALUE) <= len(top.shape.value_columns)]
    for row in map(split, dict.fromkeys([*top.above[:1], *top.above[-MOST_CANDIDATES:], *rows[-MOST_CANDIDATES:]])):
        words = (cell for cell in top.shape.value_cells(row) if cell == "Na" or is_word(cell))
        if not row.is_marker and not all(map(DECORATED_NUMBER.fullmatch, words)):
            yield row
