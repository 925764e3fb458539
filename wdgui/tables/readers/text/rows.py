"""Splitting text into rows of cells, and the shape that the rows of data have in common."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby, pairwise

from wdgui.tables.readers.values.cells import is_missing, is_value
from wdgui.words import shortened

VALUE, WORD, GAP = "v", "w", "-"  # the kinds of cell
COMMENT_MARK = r"(?:#|%|//)"
LEADING_MARK = rf"(?:^ *{COMMENT_MARK}+ +)?"
RULE = re.compile(r"[-=_:+*| ]{3,}")
SECTION = re.compile(r"<+[^<>]+>+|>+[^<>]+<+|\[[^\[\]]{4,}\]|[$*@:][A-Z_ ]{3,}[:*]?|([-=*])\1+ ?\w.*\1|END")
OPENING = re.compile(r"(?:begin|start)\b.*|\w+[ _](?:data|start|begin):?|end[ _]of[ _]header|(?:xy)?data:?", re.I)
# What sets a value off from its name, the plainest first. A colon in a time or a path does not.
SETTING_MARKS = [
    re.compile(r"(?:=|(?<!\d):(?![\\/])|:(?!\S))[\s,;|]*|\t|[;|]|,(?=\S)"),
    re.compile(r",|\s{2,}| - | (?=[-+.\d]+$)"),
]
LETTER = re.compile(r"[^\W\d_]")
LONG_RUN = 16  # rows


@dataclass(frozen=True)
class Dialect:
    """How cells are separated. Where no single character does that, `cell` matches a cell, and tabs are put in.

    `margin` is the number of cells at the start of each line that are not part of the table.
    """

    separator: str
    cell: re.Pattern[str] | None = None
    margin: int = 0

    @property
    def is_aligned(self) -> bool:
        return self in ALIGNED

    def delimit(self, text: str) -> str:
        if self.margin:
            mark = re.escape(self.separator)
            return re.sub(rf'(?m)^(?:(?:"[^"\n]*"|[^\n{mark}]*){mark}){{{self.margin}}}', "", text)
        if self.cell is None:
            return text
        return "\n".join(self.separator.join(self.cell.findall(line)) for line in text.split("\n"))

    def rows(self, text: str, line: int = 1) -> Iterator["TextRow"]:
        """Yield the rows of a text that begins on `line`, and ends with a line feed."""
        written = text.split("\n")
        for row in split_rows(self.delimit(text), self.separator, 0, line):
            row.text = "\n".join(written[row.line - line : row.next_line - line])
            yield row


SINGLE_COLUMN = Dialect("\x1f")
WIDE_GAPS = Dialect("\t", re.compile(rf'{LEADING_MARK}(?:"[^"]*"|\S+(?: \S+)*)'))
ANY_GAPS = Dialect("\t", re.compile(rf'{LEADING_MARK}(?:"[^"]*"|[^\s(\[]+ (?:\([^()]*\)|\[[^][]*\])\S*|\S+)'))
GAPS_BUT_IN_TIMES = Dialect("\t", re.compile(rf'{LEADING_MARK}(?:"[^"]*"|\d+[-/.]\w+[-/.]\d+ \d+:\S+(?: [AP]M)?|\S+)'))
ALIGNED = (WIDE_GAPS, ANY_GAPS, GAPS_BUT_IN_TIMES)


class TextRow:
    """The cells of one row, without quotes or padding, and the `text` that it has from `line` on."""

    def __init__(self, cells: list[str], line: int, next_line: int, text: str) -> None:
        self.cells, self.line, self.next_line, self.text = cells, line, next_line, text
        self.filled = list(filter(None, cells))
        self.kinds = "".join(GAP if is_missing(cell) else VALUE if is_value(cell) else WORD for cell in cells)
        self.reach = len(cells)  # without the empty cells at the end
        while self.reach and not cells[self.reach - 1]:
            self.reach -= 1

    def with_cells(self, cells: list[str]) -> "TextRow":
        return TextRow(cells, self.line, self.next_line, self.text)

    @property
    def is_empty(self) -> bool:
        """Tell whether the row holds nothing, or only a line drawn across the table."""
        return all(map(RULE.fullmatch, self.filled))

    @property
    def weight(self) -> int:
        """Count the characters of its values, and their separators. `1 200` weighs less as one number than as two."""
        values = (cell for cell, kind in zip(self.cells, self.kinds, strict=True) if kind == VALUE)
        return sum(len(cell.replace(" ", "")) + 1 for cell in values)

    @property
    def begins_with_word(self) -> bool:
        return self.kinds.lstrip(GAP).startswith(WORD)

    @property
    def has_comment_mark(self) -> bool:
        return self.kinds[0] == WORD and bool(re.match(COMMENT_MARK, self.cells[0]))

    @property
    def is_section(self) -> bool:
        """Tell whether the row's signs show that it opens or closes a section: `[Data]`, `<<ROI>>`, `$DATA:`."""
        return len(self.filled) < 6 and bool(SECTION.fullmatch(" ".join(self.filled)))

    @property
    def opens_data(self) -> bool:
        return self.is_section and bool(re.search(r"(?i)^(?!\W*end).*data|end.of.header", self.text))

    @property
    def is_marker(self) -> bool:
        return self.is_section or (self.reach == 1 and bool(OPENING.fullmatch(self.cells[0])))

    @property
    def key(self) -> str:
        """Return what a setting has in common with its repeats, in other blocks of the file."""
        name = re.split("[:=]", "".join(self.filled[:1]))[0]
        return re.sub(r"[-+]?\d[\d.]*", "0", name).strip("#%/ ")

    @property
    def excerpt(self) -> str:
        return shortened(" ".join(self.filled))


def setting_in(line: str) -> tuple[str, str] | None:
    """Return the name and the value of `Gain: 12`, `# Gain = 12`, `Gain,12` or `Event 12`."""
    line = line[:1000].replace('"', "").lstrip("#%/*!;~\t ").rstrip("\t\r ,;|")
    mark = SETTING_MARKS[0].search(line) or SETTING_MARKS[1].search(line)
    if not mark or not LETTER.search(name := line[: mark.start()].strip()):
        return None
    value = " ".join(line[mark.end() :].split()).lstrip(":= ")
    return (name, value) if value else None


def holds_table(lines: Iterable[str]) -> bool:
    """Tell whether two lines in a row hold mostly numbers, whatever separates them."""
    cells = (re.split(r'[\s,;|"]+', line[:200].strip(' \t,;|"')) for line in lines)
    are_rows = (2 * sum(map(is_value, each)) > len(each) and each[0][:1] not in "#%*!" for each in cells)
    return any(map(all, pairwise(are_rows)))


def split_rows(text: str, separator: str, start: int = 0, line: int = 1) -> Iterator[TextRow]:
    """Yield the rows from `start` on. The text must end with a line feed."""
    while start < len(text):
        end = text.index("\n", start) + 1
        cells = text[start:end].split(separator)
        if '"' in text[start:end]:
            cells = []
            for match in cell_pattern(separator).finditer(text, start):
                cells.append(match["bare"] if match["quoted"] is None else match["quoted"].replace('""', '"'))
                end = match.end()
                if match["end"] == "\n":
                    break
        next_line = line + text.count("\n", start, end)
        yield TextRow([cell.strip() for cell in cells], line, next_line, text[start : end - 1])
        start, line = end, next_line


@cache
def cell_pattern(separator: str) -> re.Pattern[str]:
    """Match a cell and what ends it.

    The csv module lets a stray quote (a ditto mark, a typing slip) swallow the rows below it.
    Here a quote that does not properly enclose a cell is an ordinary character.
    """
    mark = re.escape(separator)
    ditto = rf'(?:\n|{mark}[^"\n]*\n)(?:[^"]*[{mark}\n])?"'
    quoted = rf' *"(?!{ditto})(?P<quoted>(?:[^"]++|"")*+)" *'
    return re.compile(rf"(?:{quoted}|(?P<bare>[^{mark}\n]*))(?P<end>[{mark}\n])")


@dataclass(frozen=True)
class RowShape:
    """Rows of `width` cells, of which only the first `reach` are in use; the rest are trailing separators.

    `value_columns` mostly hold numbers or times. `weight` is how many characters those values cover.
    """

    width: int
    reach: int
    value_columns: tuple[int, ...]
    weight: int

    @classmethod
    def of(cls, rows: list[TextRow]) -> "RowShape":
        """Return the shape of the rows that hold most of the values, or in a table of words most of the cells."""
        rows = [row for row in rows if not row.has_comment_mark or VALUE in row.kinds] or rows
        weights: dict[int, float] = defaultdict(float)
        has_values = any(VALUE in row.kinds for row in rows)
        for row in rows:
            may_be_setting = row.has_comment_mark or (row.begins_with_word and row.kinds.count(VALUE) == 1)
            weights[len(row.cells)] += row.weight / (5 if may_be_setting else 1) if has_values else len(row.cells)
        width = max(weights, key=weights.__getitem__)
        typical = [row for row in rows if len(row.cells) == width]
        patterns = [row.kinds for row in typical if VALUE in row.kinds]
        run = max((list(alike) for _, alike in groupby(patterns)), key=len, default=[])
        columns = [
            place
            for place, kinds in enumerate(zip(*patterns, strict=True))
            if kinds.count(VALUE) >= max(kinds.count(WORD), 1) or (len(run) >= LONG_RUN and run[0][place] == VALUE)
        ]
        return cls(width, max(row.reach for row in typical), tuple(columns), sum(row.weight for row in typical))

    @property
    def is_labelled(self) -> bool:
        """Tell whether the rows begin with something other than a value."""
        return 0 not in self.value_columns

    def fits(self, row: TextRow) -> bool:
        return len(row.cells) >= self.reach and row.reach <= self.width

    def value_cells(self, row: TextRow) -> list[str]:
        """Return the row's cells in the columns where numbers or times belong."""
        return [row.cells[place] for place in self.value_columns if place < len(row.cells)]

    def kinds(self, row: TextRow) -> str:
        """Return the kinds of those cells."""
        return "".join(row.kinds[place] for place in self.value_columns if place < len(row.cells))

    def is_data(self, row: TextRow) -> bool:
        """Tell whether the row has values, and no word where one belongs."""
        kinds = self.kinds(row)
        return self.fits(row) and VALUE in kinds and WORD not in kinds

    def is_comment(self, row: TextRow) -> bool:
        """Tell a comment from a row that only starts like one, such as `#12,0.5,3`."""
        if not row.has_comment_mark:
            return False
        is_label = self.is_labelled and not re.match(rf"{COMMENT_MARK}+\s", row.cells[0] + " ")
        return not self.fits(row) or (bool(self.value_columns) and not (is_label and VALUE in self.kinds(row)))
