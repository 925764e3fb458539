"""Where a table is read from, and what helps to choose how. Made in a worker."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from wdgui.errors import UserError
from wdgui.notes import Note
from wdgui.settings import ReadingSettings, RecipeSettings
from wdgui.tables.readers import Entry, contents, read, read_pasted
from wdgui.tables.readers.formats import format_of
from wdgui.tables.table import ProgressCallback, Table

if TYPE_CHECKING:  # it loads pandas, for which the window does not wait
    from wdgui.tables.readers.text.preview import RawText

OF_A_SHEET: tuple[str, ...] = ("decimal", "header_row", "dates")
OF_A_TEXT = ("separator", *OF_A_SHEET, "lines")


@dataclass(frozen=True)
class Origin:
    """Files, a folder, or else pasted text. `text` and `entries` are those of one file, once it has been read."""

    paths: tuple[Path, ...] = ()
    pasted: str = field(default="", repr=False)
    reading: ReadingSettings = field(default_factory=ReadingSettings)
    recipe: RecipeSettings | None = None  # the user's; until there is one, the files suggest it
    join: str = ""  # a second table that came with the files
    earlier_lines: tuple[str, ...] = ()  # picked in other files, and tried where this one's reading is in doubt
    text: "RawText | None" = None
    entries: tuple[Entry, ...] = ()
    overrides: tuple[str, ...] = ()  # the reading settings that have a say in this kind of file
    doubts: tuple[Note, ...] = ()  # about which lines hold the table

    def read(self, watch: ProgressCallback) -> tuple["Origin", Table]:
        """Return the origin with what was found in it, and its table as read; or raise Unread."""
        from wdgui.tables.readers.text.preview import READING_DOUBTS

        origin = self._looked_into()
        try:
            table = read(self.paths, self.reading, watch) if self.paths else read_pasted(self.pasted, self.reading)
        except UserError as error:
            if as_before := self._like_an_earlier_file():
                return as_before.read(watch)
            raise Unread(error, origin) from error
        doubts = tuple(note for note in table.warnings if note.code in READING_DOUBTS)
        if doubts and (as_before := self._like_an_earlier_file()):
            return as_before.read(watch)
        return replace(origin, doubts=doubts), table

    def _like_an_earlier_file(self) -> "Origin | None":
        from wdgui.tables.readers.text.preview import fits

        lines = next((lines for lines in self.earlier_lines if fits(lines, self.paths)), "")
        return replace(self, reading=replace(self.reading, lines=lines), earlier_lines=()) if lines else None

    def _looked_into(self) -> "Origin":
        """What is wrong with the file is for `read` to say."""
        from wdgui.tables.readers.stack.listing import example_file
        from wdgui.tables.readers.text.preview import raw_text

        text = raw_text(self.paths or self.pasted, self.reading)
        entries, overrides = self.entries, OF_A_TEXT if text and text.lines else ()
        with suppress(UserError, OSError):
            if self.paths:
                path = example_file(self.paths, self.reading.leave_out)
                known = format_of(path)
                overrides = OF_A_SHEET if known and known.module == "workbook" else overrides
                entries = (known and entries) or contents(path)
        text = text if overrides else None
        return replace(self, text=text, entries=entries, overrides=overrides, earlier_lines=(), doubts=())


class Unread(UserError):
    """The files gave no table as they were read, but may in another way, or without the `misfits`."""

    def __init__(self, error: UserError, origin: Origin) -> None:
        super().__init__(str(error), error.setting)
        self.origin = origin
        self.misfits: tuple[str, ...] = getattr(error, "files", ())
