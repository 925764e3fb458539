"""How to read a file, where the reader's own finding is to be overridden."""

import re
from dataclasses import dataclass

from wdgui.errors import UserError
from wdgui.settings.declaration import Section, declare

SEPARATORS = {
    "auto": "Automatic",
    "comma": "Comma",
    "semicolon": "Semicolon",
    "tab": "Tab",
    "spaces": "Spaces",
    "bar": "Bar",
}
DECIMALS = {"auto": "Automatic", "point": "Point (1.5)", "comma": "Comma (1,5)"}
DATES = {"auto": "Automatic", "day-first": "Day first", "month-first": "Month first"}
# `12-340`, to which the reader adds the landmarks of those lines: `12-340 from Wavelength #1 before [Peaks] #1`.
LINES = re.compile(
    r"(?P<first>[1-9]\d{0,9})?-(?P<last>[1-9]\d{0,9})?"
    r"(?: from (?P<start>\S+) #(?P<starts>[1-9]\d{0,9})(?: before (?P<stop>\S+) #(?P<stops>[1-9]\d{0,9}))?)?",
    re.ASCII,
)


def _checked_lines(value: object) -> str:
    text = re.sub(r"^(\d*) ?[-–] ?(?! ?from)", r"\1-", str(value).strip())
    match = LINES.fullmatch(text)
    if not match or (match["last"] and int(match["last"]) < int(match["first"] or 1)):
        raise UserError(f'Lines must be a range such as 12-340, or 12- up to the end, not "{value}".', "lines")
    return text


@dataclass(frozen=True)
class ReadingSettings(Section):
    """These belong to a table, not to a run."""

    select: tuple[str, ...] = declare(
        (), "Select", "The sheet, table, group, tree or array to read, where a file holds several.", refers_to="name"
    )
    separator: str = declare("auto", "Separator", "What stands between the cells of a row.", choices=SEPARATORS)
    decimal: str = declare(
        "auto", "Decimal mark", "It also settles whether 1,234 is over a thousand.", choices=DECIMALS
    )
    header_row: int | None = declare(
        None, "Header row", "The line that holds the columns' names, from 1; 0 if there is none.", low=0, high=1e9
    )
    dates: str = declare("auto", "Dates", "Whether 03/04/2026 is in April or in March.", choices=DATES)
    lines: str = declare(
        "",
        "Lines",
        "The lines that hold the table, with its header: 12-340, or 12- up to the end.",
        refers_to="lines",
        checked=_checked_lines,
    )
    leave_out: tuple[str, ...] = declare(
        (), "Leave out", "A file that is not to be stacked with the others, by its name.", refers_to="name"
    )
