"""Working out, from the start of a file, how its cells are separated and where its data begins."""

import re
from dataclasses import dataclass

from wdgui.data.readers.cells import decimal_mark, is_value
from wdgui.data.readers.header import Header, find_header, first_data_index, is_remark
from wdgui.data.readers.rows import COMMENT_MARK, Row, split_rows
from wdgui.data.readers.shape import Shape, find_shape
from wdgui.errors import UserError

SAMPLE_LINES = 1000
SAMPLE_CHARACTERS = 100_000
FEWEST_SAMPLE_LINES = 50
SEPARATORS = "\t;|,"  # the earlier one wins a tie
SEPARATOR_HINT = re.compile(r'"?sep=([\t;|,:])"?\W*?\n', re.IGNORECASE)
LEADING_MARK = rf"(?:^ *{COMMENT_MARK}+ +)?"


@dataclass(frozen=True)
class Dialect:
    """How cells are separated. Text aligned with spaces has a pattern for a cell, and is given tabs."""

    separator: str
    aligned_cell: re.Pattern[str] | None = None

    def delimit(self, text: str) -> str:
        if self.aligned_cell is None:
            return text
        find_cells = self.aligned_cell.findall
        return "\n".join(self.separator.join(find_cells(line)) for line in text.split("\n"))


SINGLE_COLUMN = Dialect("\x1f")
WIDE_GAPS = Dialect("\t", re.compile(rf'{LEADING_MARK}(?:"[^"]*"|\S+(?: \S+)*)'))
ANY_GAPS = Dialect("\t", re.compile(rf'{LEADING_MARK}(?:"[^"]*"|[^\s(\[]+ [(\[]\S+|\S+)'))


@dataclass(frozen=True)
class Layout:
    """What the start of a file shows. `rows` are those of its rows that are not empty."""

    dialect: Dialect
    rows: list[Row]
    shape: Shape
    header: Header | None

    @property
    def above(self) -> list[Row]:
        """Return the rows above the header, or above the data if there is no header."""
        if self.header:
            return [row for row in self.rows if row.line < self.header.names.line]
        above = self.rows[: first_data_index(self.rows, self.shape)]
        while above and self.shape.fits(above[-1]) and self.shape.values(above[-1]) and not is_remark(above[-1]):
            above.pop()
        return above

    @property
    def top(self) -> Row:
        """Return the table's first row, be it the header or data."""
        return self.rows[len(self.above)]

    @property
    def header_adjoins_data(self) -> bool:
        if self.header is None:
            return False
        below = (row for row in self.rows if row.line > self.top.line and not is_remark(row))
        return self.shape.fits(next(below, self.top))

    @property
    def score(self) -> int:
        """Return how much of the text the layout explains. A header tells one column of `1,5` from two."""
        return (self.shape.weight + 1) * (2 if self.header_adjoins_data else 1)

    @property
    def is_convincing(self) -> bool:
        """Tell whether the separator yields a table. A comma may be a decimal mark, and so needs a header."""
        most_fit = 2 * sum(map(self.shape.fits, self.rows)) > len(self.rows)
        has_values = self.shape.reach > 1 and self.shape.weight > 0
        return most_fit and has_values and (self.header_adjoins_data or self.dialect.separator != ",")

    @property
    def decimal(self) -> str:
        """Return the decimal mark that the data shows, or "" if it shows none."""
        data = self.rows[len(self.above) + bool(self.header) :]
        return decimal_mark(cell for row in data for cell in self.shape.value_cells(row))


def find_layout(text: str, source: str) -> Layout:
    """Try each dialect on the start of the text, and keep the one that makes most sense of it."""
    sample = text[: sample_end(text)]
    hint = SEPARATOR_HINT.match(sample)
    separators = hint[1] if hint else [separator for separator in SEPARATORS if separator in sample]
    layouts = try_dialects(sample, [Dialect(separator) for separator in separators])
    if not hint and not any(layout.is_convincing for layout in layouts):
        layouts += try_dialects(sample, [SINGLE_COLUMN, WIDE_GAPS, ANY_GAPS])
    if not layouts or not any(character.isalnum() for character in sample):
        raise UserError(f"{source} has no names or values that form a table in its first lines.")
    best = max(layouts, key=lambda layout: layout.score)
    check_above(best, source)
    return best


def sample_end(text: str) -> int:
    end = 0
    for count in range(SAMPLE_LINES):
        if end == len(text) or (end > SAMPLE_CHARACTERS and count >= FEWEST_SAMPLE_LINES):
            break
        end = text.index("\n", end) + 1
    return end


def try_dialects(sample: str, dialects: list[Dialect]) -> list[Layout]:
    first_line = 2 if SEPARATOR_HINT.match(sample) else 1
    layouts = []
    for dialect in dialects:
        every_row = split_rows(dialect.delimit(sample), dialect.separator)
        if rows := [row for row in every_row if row.line >= first_line and not row.is_empty]:
            shape = find_shape(rows)
            layouts.append(Layout(dialect, rows, shape, find_header(rows, shape)))
    return [layout for layout in layouts if is_plausible(layout, sample)]


def is_plausible(layout: Layout, sample: str) -> bool:
    if layout.dialect == SINGLE_COLUMN:
        top = sample[layout.top.start : layout.top.end].strip()
        return top.startswith('"') or not any(separator in top for separator in SEPARATORS)
    if layout.dialect.aligned_cell:  # Any title has spaces, and many have a number.
        return layout.shape.reach > 1 and sum(map(layout.shape.is_data, layout.rows)) + bool(layout.header) > 1
    return layout.shape.width > 1 or layout.shape.weight > 0


def check_above(layout: Layout, source: str) -> None:
    """Refuse to skip, as if it were a title, what looks like data or like a header of another width."""
    above = [row for row in layout.above if not is_remark(row)]
    top = layout.top
    if not layout.header and above:
        last = above[-1]
        touching = last.end == top.start or all(map(is_value, last.filled))
        if touching and len(last.filled) > 1 and not layout.shape.fits(last):
            raise ragged(source, top, last)
    numeric = [row for row in above if len(row.filled) > 1 and all(map(is_value, row.filled))]
    if len(numeric) > 1 and not layout.header:
        raise ragged(source, top, numeric[-1])
    if len(numeric) > 1:
        raise UserError(
            f"{source} has data on line {numeric[0].line}, above the header on line {top.line}; "
            "keep one table in a file."
        )


def ragged(source: str, row: Row, model: Row) -> UserError:
    fields = f"{len(row.cells)} field{'' if len(row.cells) == 1 else 's'}"
    return UserError(
        f'{source}, line {row.line}: "{row.excerpt}" has {fields}, but line {model.line} has '
        f"{len(model.cells)}; give every row one field for each column."
    )
