"""The start of a text as it is written, with the place of its table, for a user who wants to pick other lines."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from wdgui.errors import UserError
from wdgui.settings import ReadingSettings
from wdgui.tables.readers.formats import format_of
from wdgui.tables.readers.stack.listing import example_file
from wdgui.tables.readers.text.blocks import TextSpan
from wdgui.tables.readers.text.delimited import find_tables, selected
from wdgui.tables.readers.text.picking import picked

SHOWN_LINES, SHOWN_CHARACTERS = 5000, 400
READING_DOUBTS = frozenset(
    {"other_header", "header_in_doubt", "names_not_found", "names_miscounted"}
    | {"several_tables", "numbers_skipped", "first_rows_in_doubt", "lines_not_found"}
)


@dataclass(frozen=True)
class RawText:
    """`header` and `data` are numbers of lines, from 1. They are empty if no table was found."""

    source: str
    lines: tuple[str, ...]
    header: range = range(0)
    data: range = range(0)


def raw_text(origin: Sequence[str | Path] | str, reading: ReadingSettings) -> RawText | None:
    """Take paths, of which the file is shown in which `reading.lines` count, or pasted text. None if it is no text."""
    shown = None
    with suppress(UserError):
        if isinstance(origin, str):
            whole = TextSpan.of_string(origin, "the pasted table")
        elif format_of(path := example_file([Path(path) for path in origin], reading.leave_out)):
            return None
        else:
            whole = TextSpan.of_file(path).start()
        lines = islice(whole.lines(), SHOWN_LINES)
        shown = RawText(
            whole.source, tuple(line[:SHOWN_CHARACTERS] + "…" * (len(line) > SHOWN_CHARACTERS) for line in lines)
        )
        text, reading, _ = picked(whole, reading)
        found = selected(find_tables(text, reading, lambda: None), reading, text.source, [])
        body = found.layout.first_line
        return RawText(shown.source, shown.lines, range(found.lines.start, body), range(body, found.lines.stop))
    return shown


def fits(lines: str, paths: Sequence[str | Path]) -> bool:
    """Tell whether the landmarks of the lines that were picked in another file, as its Table has them, are in these."""
    with suppress(UserError):
        if " " in lines and not format_of(path := example_file([Path(path) for path in paths])):
            return bool(picked(TextSpan.of_file(path).start(), ReadingSettings(lines=lines))[1].lines)
    return False
