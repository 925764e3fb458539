"""Splitting text into rows of cells."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal

from wdgui.tables.readers.values.cells import is_missing
from wdgui.words import shortened

COMMENT_MARK = r"(?:#|%|//)"
RULE = re.compile(r"[-=_:+* ]{3,}")
SECTION = re.compile(r"<+[^<>]+>+|>+[^<>]+<+|\[[^\[\]]{4,}\]|[$*@:][A-Z_ ]{3,}:?|([-=*])\1+ ?\w.*\1")
OPENING = re.compile(r"(?:begin|start)\b.*|\w+[ _](?:data|start|begin):?|end[ _]of[ _]header|(?:xy)?data:?", re.I)


@dataclass(frozen=True)
class TextRow:
    """The cells of one row, without quotes or padding. It spans `text[start:end]`, from line `line` on."""

    cells: list[str]
    line: int
    start: int
    end: int
    next_line: int

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def reach(self) -> int:
        """Return the number of cells, not counting empty ones at the end."""
        reach = len(self.cells)
        while reach and not self.cells[reach - 1]:
            reach -= 1
        return reach

    @property
    def is_empty(self) -> bool:
        """Tell whether the row holds nothing, or only a line drawn across the table."""
        return all(RULE.fullmatch(cell) for cell in self.cells if cell)

    @property
    def has_comment_mark(self) -> bool:
        first = self.cells[0]
        return bool(re.match(COMMENT_MARK, first)) and not is_missing(first)

    @property
    def is_marker(self) -> bool:
        """Tell whether the row only opens a section, as `[Data]`, `<<ROI>>`, `$DATA:` and `Waveform Data` do."""
        return bool(self.section) or (self.reach == 1 and bool(OPENING.fullmatch(self.cells[0])))

    @property
    def section(self) -> Literal["data", "other", ""]:
        """Return what a marker opens, if its signs tell it from a message such as `Missing data`."""
        if self.reach != 1 or not SECTION.fullmatch(self.cells[0]):
            return ""
        return "data" if "data" in self.cells[0].lower() else "other"

    @property
    def setting(self) -> tuple[str, str]:
        """Return the name and the value of `Gain: 12`, `Gain = 12`, `Gain,12` or `Event 12`."""
        first, *others = self.filled or [""]
        first = re.sub(rf"^{COMMENT_MARK}+\s*", "", first)
        name, *value = re.split(r"[:=]" if others else r"[:=]| (?=\d+$)", first, maxsplit=1)
        return name.strip(), " ".join([*value, *others]).strip()

    @property
    def key(self) -> str:
        """Return what a setting has in common with its repeats, in other blocks of the file."""
        return re.sub(r"\d+", "0", self.setting[0])

    @property
    def excerpt(self) -> str:
        return shortened(" ".join(self.filled))


def split_rows(text: str, separator: str, start: int = 0, line: int = 1) -> Iterator[TextRow]:
    """Yield the rows from `start` on. The text must end with a line feed."""
    while start < len(text):
        end = text.index("\n", start) + 1
        if '"' in text[start:end]:
            cells, end = split_quoted(text, separator, start)
        else:
            cells = text[start:end].split(separator)
        next_line = line + text.count("\n", start, end)
        yield TextRow([cell.strip() for cell in cells], line, start, end, next_line)
        start, line = end, next_line


def split_quoted(text: str, separator: str, start: int) -> tuple[list[str], int]:
    """Return the cells of the row at `start`, and where it ends."""
    cells = []
    for match in cell_pattern(separator).finditer(text, start):
        cells.append(match["bare"] if match["quoted"] is None else match["quoted"].replace('""', '"'))
        if match["end"] == "\n":
            break
    return cells, match.end()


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
