"""The lines that the user picks, and the landmarks by which they are found in files whose headers differ in length."""

import re
from dataclasses import replace
from itertools import islice

from wdgui.errors import UserError
from wdgui.notes import Note
from wdgui.settings import ReadingSettings
from wdgui.settings.reading import LINES
from wdgui.tables.readers.text.blocks import TextSpan

WORDS = re.compile(r'[^\s,;|:="]+')


def picked(text: TextSpan, reading: ReadingSettings) -> tuple[TextSpan, ReadingSettings, list[Note]]:
    """Return the part of the text that `reading.lines` picks, and the reading with the landmarks of that part."""
    if not (choice := LINES.fullmatch(reading.lines)):
        return text, reading, []
    if not choice["start"]:
        first, last = int(choice["first"] or 1), int(choice["last"] or 0)
        return text.part(first, last), replace(reading, lines=reading.lines + landmarks(text, first, last)), []
    if not (first := line_of(text, choice["start"], int(choice["starts"]))):
        return text, replace(reading, lines=""), [Note.warning("lines_not_found", source=text.source)]
    below = line_of(text.part(first), choice["stop"], int(choice["stops"])) if choice["stop"] else 0
    return text.part(first, max(below - 1, 0)), reading, []


def carried(earlier: ReadingSettings, reading: ReadingSettings) -> ReadingSettings:
    """Return the reading for rows to test or predict on. A number of rows that was picked does not limit them."""
    lines = re.sub(r" before numbers? #\d+$", "", earlier.lines) if " " in earlier.lines else ""
    return (
        reading if reading.lines or reading.select or reading.header_row is not None else replace(reading, lines=lines)
    )


def landmarks(text: TextSpan, first: int, last: int) -> str:
    """Describe the first line that is picked and the first below them, each as the nth line of its form."""
    found, start = "", 1
    for word, line in (("from", first), ("before", last + 1))[: 2 if last else 1]:
        filled = ((number, form) for number, form in enumerate(map(form_of, text.part(line).lines()), line) if form)
        number, form = next(filled, (0, ""))
        if not form and not found:
            raise UserError(f"{text.source} has nothing from line {first} on; choose other Lines.", "lines")
        if form:
            count = sum(form_of(each) == form for each in islice(text.part(start).lines(), number - start + 1))
            found, start = f"{found} {word} {form} #{count}", number
    return found


def line_of(text: TextSpan, form: str, count: int) -> int:
    found = (number for number, line in enumerate(text.lines(), text.first) if form_of(line) == form)
    return next(islice(found, count - 1, None), 0)


def form_of(line: str) -> str:
    """Return what a line shares with its like in other files: its first word, or that it begins with a number."""
    first = WORDS.search(line.lstrip("#%! "))
    if first and re.match(r"[-+]?\.?\d", first[0]):
        return "numbers" if WORDS.search(line.lstrip("#%! "), first.end()) else "number"
    return re.sub(r"\d+", "0", first[0])[:40] if first else ""
