"""The top of a table, and a proposal for its header."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from wdgui.notes import Note
from wdgui.tables.readers.text.headers.splitting import spans_of
from wdgui.tables.readers.text.rows import Dialect, RowShape, TextRow, setting_in

FEWEST_ROWS = 5


@dataclass(frozen=True)
class Header:
    """A proposal. `rows` are those that it takes, the names first; names from among the settings take none."""

    score: float
    names: list[str] = field(default_factory=list)
    units: list[str] = field(default_factory=list)
    rows: tuple[TextRow, ...] = ()
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True)
class TableTop:
    """The rows `above` the first that is surely `data`, and those from it on. Neither has empty rows."""

    source: str
    dialect: Dialect
    shape: RowShape
    above: list[TextRow]
    data: list[TextRow]
    beside: list[str]  # the lines of a margin

    @cached_property
    def settings(self) -> dict[str, str]:
        return dict(filter(None, map(setting_in, [*(row.text for row in self.above), *self.beside])))

    @cached_property
    def recurring(self) -> set[str]:
        return {row.key for row in self.data if row.begins_with_word}

    @property
    def is_long(self) -> bool:
        """Tell whether it is plain that the rows are meant to be as they are, and are not cut short."""
        return len(self.data) >= FEWEST_ROWS or any(row.opens_data for row in self.above)

    def miscounted(self, row: TextRow) -> Note:
        source, cells = self.source, self.shape.reach
        return Note.warning("names_miscounted", source=source, line=row.line, names=row.reach, cells=cells)

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """Return where each column of aligned text starts and ends, if they keep apart."""
        rows = [spans_of(row.cells, row.text) for row in self.data[:20] if row.reach == self.shape.reach]
        spans = [(min(cells)[0], max(end for _, end in cells)) for cells in zip(*rows, strict=False)]
        return spans if self.dialect.is_aligned and all(a[1] < b[0] for a, b in pairwise(spans)) else []
