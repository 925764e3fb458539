"""How to read a file, where the reader's own finding is to be overridden."""

from dataclasses import dataclass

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


@dataclass(frozen=True)
class ReadingSettings(Section):
    """These belong to a table, not to a run."""

    select: tuple[str, ...] = declare(
        (), "Select", "The sheet, group, tree or array to read, where a file holds several.", refers_to="name"
    )
    separator: str = declare("auto", "Separator", "What stands between the cells of a row.", choices=SEPARATORS)
    decimal: str = declare(
        "auto", "Decimal mark", "It also settles whether 1,234 is over a thousand.", choices=DECIMALS
    )
    header_row: int | None = declare(
        None, "Header row", "The line that holds the columns' names, from 1; 0 if there is none.", low=0, high=1e9
    )
    dates: str = declare("auto", "Dates", "Whether 03/04/2026 is in April or in March.", choices=DATES)
