"""The apostrophe that keeps text from being a formula in a spreadsheet: written out, and dropped on reading."""

import re

from wdgui.tables.readers.values.cells import NUMBER

# Where commas are decimal marks, a spreadsheet starts a new cell at a semicolon, even inside our quotes.
CELL_START = r"(^|[;\t\r\n])"
FORMULA = r"(?=['\"\s]*[=+\-@＝＋－＠])"


def guarded(text: str) -> str:
    """Put an apostrophe wherever a spreadsheet could take what follows for a formula."""
    return text if NUMBER["."].fullmatch(text) else re.sub(CELL_START + FORMULA, r"\1'", text)


def unguarded(text: str) -> str:
    """Undo `guarded`."""
    return re.sub(CELL_START + "'" + FORMULA, r"\1", text) if "'" in text else text
