"""How a file's cells are separated, and where its header and its data lie."""

import re
from dataclasses import dataclass
from functools import cached_property

from wdgui.errors import UserError
from wdgui.tables.readers.text.header import Header
from wdgui.tables.readers.text.rows import COMMENT_MARK, TextRow
from wdgui.tables.readers.text.shape import RowShape, first_data_index, is_remark
from wdgui.tables.readers.values.cells import decimal_mark, is_word
from wdgui.words import counted

LEADING_MARK = rf"(?:^ *{COMMENT_MARK}+ +)?"


@dataclass(frozen=True)
class Dialect:
    """How cells are separated. Text aligned with spaces has a pattern for a cell, and is given tabs.

    `margin` is the number of cells at the start of each line that are not part of the table.
    """

    separator: str
    aligned_cell: re.Pattern[str] | None = None
    margin: int = 0

    @property
    def rewrites(self) -> bool:
        return bool(self.aligned_cell or self.margin)

    def delimit(self, text: str) -> str:
        if self.margin:
            mark = re.escape(self.separator)
            return re.sub(rf'(?m)^(?:(?:"[^"\n]*"|[^\n{mark}]*){mark}){{{self.margin}}}', "", text)
        if self.aligned_cell is None:
            return text
        find_cells = self.aligned_cell.findall
        return "\n".join(self.separator.join(find_cells(line)) for line in text.split("\n"))


SINGLE_COLUMN = Dialect("\x1f")
WIDE_GAPS = Dialect("\t", re.compile(rf'{LEADING_MARK}(?:"[^"]*"|\S+(?: \S+)*)'))
ANY_GAPS = Dialect("\t", re.compile(rf'{LEADING_MARK}(?:"[^"]*"|[^\s(\[]+ [(\[]\S+|\S+)'))


@dataclass(frozen=True)
class TextLayout:
    """What the start of a file shows. `rows` are those of its rows that are not empty."""

    dialect: Dialect
    rows: list[TextRow]
    shape: RowShape
    header: Header | None
    margin: tuple[TextRow, ...] = ()

    @cached_property
    def above(self) -> list[TextRow]:
        """Return the rows above the header, or above the data if there is no header."""
        if self.header:
            return [row for row in self.rows if row.line < self.header.names.line]
        above = self.rows[: first_data_index(self.rows, self.shape)]
        while above and self.shape.fits(above[-1]) and self.shape.values(above[-1]) and not is_remark(above[-1]):
            if self.shape.reach < 3 and 0 in self.shape.value_columns and is_word(above[-1].cells[0]):
                break
            above.pop()
        return above

    @property
    def top(self) -> TextRow:
        """Return the table's first row, be it the header or data."""
        return self.rows[len(self.above)]

    @cached_property
    def first_line(self) -> int:
        """Return the line below the header, or the data's first if there is no header."""
        return self.header.rows[-1].next_line if self.header else self.top.line

    @cached_property
    def data(self) -> list[TextRow]:
        return [row for row in self.rows if row.line >= self.first_line]

    @cached_property
    def reach(self) -> int:
        """Return the number of cells that a row must have."""
        named = self.header.names.reach if self.header and not self.header.surplus else 0
        return min(max(self.shape.reach, named), self.shape.width)

    @cached_property
    def header_adjoins_data(self) -> bool:
        if self.header is None:
            return False
        below = (row for row in self.rows if row.line >= self.header.names.next_line and not is_remark(row))
        return self.shape.fits(next(below, self.top)) or self.header.surplus or bool(self.header.units)

    @property
    def score(self) -> int:
        """Return how much of the text the layout explains. A header tells one column of `1,5` from two."""
        return (self.shape.weight + 1) * (2 if self.header_adjoins_data else 1)

    @property
    def is_convincing(self) -> bool:
        """Tell whether the separator yields a table. A comma may be a decimal mark, and so needs a header."""
        if not self.shape.weight:  # Words alone, or numbers that each have their unit.
            return self.shape.reach > 1 and all(len(row.cells) == self.shape.width for row in self.rows)
        most_fit = 2 * sum(map(self.shape.fits, self.rows)) > len(self.rows)
        return most_fit and self.shape.reach > 1 and (self.header_adjoins_data or self.dialect.separator != ",")

    @cached_property
    def decimal(self) -> str:
        """Return the decimal mark that the data shows, or "" if it shows none."""
        return decimal_mark(cell for row in self.data for cell in self.shape.value_cells(row))


def ragged(source: str, row: TextRow, model: TextRow) -> UserError:
    fields = counted(len(row.cells), "field")
    return UserError(
        f'{source}, line {row.line}: "{row.excerpt}" has {fields}, but line {model.line} has '
        f"{len(model.cells)}; give every row one field for each column."
    )
