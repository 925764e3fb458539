"""Where a table comes from, kept so that it can be read again in another way. Used in a worker."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from wdgui.errors import UserError
from wdgui.settings import ReadingSettings
from wdgui.tables.readers import Entry, contents, read, read_pasted
from wdgui.tables.readers.formats import format_of
from wdgui.tables.readers.text.blocks import first_lines
from wdgui.tables.table import Table, Watch

FIRST_LINES = 200
LONGEST_LINE = 400  # characters shown of each
SHEET = ("decimal", "header_row", "dates")


@dataclass(frozen=True)
class Origin:
    """Files, a folder, or else pasted text. `lines` and `entries` are those of one file, once `looked_into`."""

    paths: tuple[Path, ...] = ()
    pasted: str = field(default="", repr=False)
    reading: ReadingSettings = field(default_factory=ReadingSettings)
    lines: tuple[str, ...] = ()
    entries: tuple[Entry, ...] = ()
    overrides: tuple[str, ...] = ()  # the reading settings that have a say in this kind of file

    def read(self, watch: Watch) -> Table:
        return read(self.paths, self.reading, watch) if self.paths else read_pasted(self.pasted, self.reading)

    def looked_into(self) -> "Origin":
        """Add what helps to choose how it is read. What is wrong with the file is for `read` to say."""
        if self.lines or self.entries:
            return self
        if not self.paths:
            return self._with_lines(self.pasted[: FIRST_LINES * 10_000].split("\n")[:FIRST_LINES])
        with suppress(UserError, OSError):
            path = self.paths[0]
            if path.is_dir():  # its largest file is data, where its first may be a note
                path = max(filter(Path.is_file, path.iterdir()), key=lambda file: file.stat().st_size, default=path)
            if known := format_of(path):
                return replace(self, entries=contents(path), overrides=SHEET * (known.module == "workbook"))
            return self._with_lines(first_lines(path, FIRST_LINES))
        return self

    def _with_lines(self, lines: list[str]) -> "Origin":
        while lines and not lines[-1].strip():
            lines.pop()
        shown = tuple(line.rstrip("\r")[:LONGEST_LINE] + "…" * (len(line) > LONGEST_LINE) for line in lines)
        return replace(self, lines=shown, overrides=("separator", *SHEET) if shown else ())


class Unread(UserError):
    """The file gave no table as it was read, but may in another way."""

    def __init__(self, error: UserError, origin: Origin) -> None:
        super().__init__(str(error), error.setting)
        self.origin = origin
