"""Names and units that a file gives among its settings, in place of a header."""

import re
from collections import defaultdict

from wdgui.tables.readers.text.rows import TextRow
from wdgui.tables.readers.values.cells import is_value, is_word

MOST_SETTINGS = 100
NUMBERED = re.compile(r"(\D*?(?:sig|signal|col|column|field|var|variable|name))\W*(\d+)", re.IGNORECASE)
UNIT_OF_X = re.compile(r"(?:horizontal|x)[ _-]?(?:axis )?units?", re.IGNORECASE)
UNIT_OF_Y = re.compile(r"(?:vertical|y)[ _-]?(?:axis )?units?", re.IGNORECASE)
SOURCE = re.compile(r"source|channel", re.IGNORECASE)
QUANTITIES = {"s": "Time", "Hz": "Frequency"}


def margin_width(rows: list[TextRow]) -> int:
    """Return how many leading columns hold settings, beside the first rows of data, and nothing below them."""
    if len(rows) < 6 or rows[-1].cells[0]:
        return 0
    width = next(index for index, cell in enumerate(rows[-1].cells) if cell)
    beside = [row for row in rows[:MOST_SETTINGS] if any(row.cells[:width])]
    keys = [row.cells[0] for row in beside if is_word(row.cells[0]) and any(map(is_value, row.cells[width:]))]
    are_settings = len(keys) > 2 and len(set(keys)) == len(keys) and keys[0] == rows[0].cells[0]
    return width if width > 1 and are_settings and not any(any(r.cells[:width]) for r in rows[MOST_SETTINGS:]) else 0


def described_columns(settings: list[TextRow], count: int) -> tuple[list[str], list[str]]:
    """Return the names and units of `count` columns, or as many of them as the settings give."""
    pairs = [row.setting for row in settings]
    lists: dict[str, dict[int, str]] = defaultdict(dict)
    for name, value in pairs:
        if (match := NUMBERED.fullmatch(name)) and is_word(value):
            lists[match[1]][int(match[2][:9])] = value
    for names in lists.values():
        if count > 1 and list(names) in (list(range(count)), list(range(1, count + 1))):
            return list(names.values()), []
    x_unit, y_unit, source = (
        next((value for name, value in pairs if pattern.fullmatch(name) and is_word(value)), "")
        for pattern in (UNIT_OF_X, UNIT_OF_Y, SOURCE)
    )
    if count == 2 and x_unit and y_unit:
        return [QUANTITIES.get(x_unit, "x"), source or "y"], [x_unit, y_unit]
    return [], []
