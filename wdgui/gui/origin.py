"""Where a table comes from, kept so that it can be read again in another way. Used in a worker."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from wdgui.data.readers import Entry, contents, read, read_pasted
from wdgui.data.readers.text import first_lines
from wdgui.data.table import Table, Watch
from wdgui.errors import UserError
from wdgui.settings import ReadingSettings

FIRST_LINES = 200
LONGEST_LINE = 400  # characters shown of each


@dataclass(frozen=True)
class Origin:
    """Files, a folder, or else pasted text. `lines` and `entries` are those of the first file, once `looked_into`."""

    paths: tuple[Path, ...] = ()
    pasted: str = field(default="", repr=False)
    reading: ReadingSettings = field(default_factory=ReadingSettings)
    lines: tuple[str, ...] = ()
    entries: tuple[Entry, ...] = ()

    @property
    def name(self) -> str:
        if len(self.paths) > 1:
            return f"{len(self.paths)} files"
        return self.paths[0].name if self.paths else "the pasted table"

    def read(self, watch: Watch) -> Table:
        return read(self.paths, self.reading, watch) if self.paths else read_pasted(self.pasted, self.reading)

    def looked_into(self) -> "Origin":
        """Add what helps to choose how it is read. What is wrong with the file is for `read` to say."""
        if self.lines or self.entries:
            return self
        lines = self.pasted[: FIRST_LINES * 10_000].splitlines()[:FIRST_LINES]
        entries: tuple[Entry, ...] = ()
        for path in self.paths[:1]:
            with suppress(UserError):
                first = min(path.glob("[!.]*"), default=path) if path.is_dir() else path
                if not (entries := contents(first)):
                    lines = first_lines(first, FIRST_LINES)
        shown = tuple(line if len(line) <= LONGEST_LINE else line[:LONGEST_LINE] + "…" for line in lines)
        return replace(self, lines=shown if any(shown) else (), entries=entries)


class Unread(UserError):
    """The file gave no table as it was read, but may in another way."""

    def __init__(self, error: UserError, origin: Origin) -> None:
        super().__init__(str(error), error.setting)
        self.origin = origin
