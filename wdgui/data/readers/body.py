"""Picking out the rows of data, so that pandas is handed nothing else."""

import csv
import io
import re
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from wdgui.data.readers.cells import is_value, is_word
from wdgui.data.readers.header import without_comment_mark
from wdgui.data.readers.layout import Layout, ragged
from wdgui.data.readers.rows import COMMENT_MARK, Row, line_list, split_rows
from wdgui.data.readers.shape import Shape
from wdgui.errors import UserError

CHUNK_CHARACTERS = 65_536
PROSE = re.compile(r": |(?: \S+){2}")
SUMMARY_LABEL = re.compile(
    r"(?:grand )?(?:totals?|sum|summe|gesamt|mean|average|avg|median|std\.? ?(?:dev)?|stdev|sd|count"
    r"|min(?:imum)?|max(?:imum)?) ?:?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Body:
    """The rows of data as UTF-8, all of one width, with the line of the file on which each begins."""

    data: io.BytesIO
    lines: np.ndarray
    notes: list[str]


def find_body(text: str, layout: Layout, source: str) -> Body:
    """Collect the rows between the header and the footer. Tidy stretches are copied whole, for speed."""
    separator = layout.dialect.separator
    start = layout.header.rows[-1].end if layout.header else layout.top.start
    line = text.count("\n", 0, start) + 1
    end, footer = find_footer(text, start, layout)
    sieve = Sieve(layout, source)
    data, lines = io.BytesIO(), []
    while start < end:
        stop = text.index("\n", min(start + CHUNK_CHARACTERS, end - 1)) + 1
        chunk = text[start:stop].encode()
        if count := sieve.count_if_tidy(chunk):
            lines.append(np.arange(line, line + count))
        else:
            rows = []
            for row in split_rows(text, separator, start, line):
                rows.append(row)
                if row.end >= stop:
                    break
            stop = rows[-1].end
            count = text.count("\n", start, stop)
            kept = [row for row in rows if sieve.keeps(row)]
            chunk = joined(kept, separator, layout.shape.width)
            lines.append(np.array([row.line for row in kept], int))
        data.write(chunk)
        start, line = stop, line + count
    if not data.tell():
        raise UserError(f"{source} has a header but no rows of data.")
    notes = [f"Skipped {what}: {line_list(where)}." for what, where in sieve.skipped.items()]
    if footer:
        what = "1 line" if len(footer) == 1 else f"{len(footer)} lines"
        notes.append(f'Skipped {what} below the data: "{footer[0].excerpt}"{" …" if footer[1:] else "."}')
    return Body(data, np.concatenate(lines), notes)


class Sieve:
    """Tells rows of data from the others, and records the lines of those that it skips."""

    def __init__(self, layout: Layout, source: str) -> None:
        self.source = source
        self.top = layout.top
        self.shape = layout.shape
        header = layout.header.rows if layout.header else ()
        self.header = [row.filled for row in header if not self.shape.is_data(row) or len(row.filled) > 4]
        if header:
            self.shape = replace(self.shape, reach=max(self.shape.reach, header[0].reach))
        self.skipped: dict[str, list[int]] = defaultdict(list)

        separator = layout.dialect.separator
        self.tidy_skeleton = (separator * (self.shape.width - 1) + "\n").encode()
        self.content = bytes(set(range(256)) - set(f'{separator}"\n'.encode()))
        starts = [COMMENT_MARK, r"[^0-9\n]*\n", *(re.escape(cells[0]) for cells in self.header)]
        self.suspect = re.compile(rf'\n[ "{re.escape(separator)}]*+(?:{"|".join(starts)})'.encode())

    def count_if_tidy(self, chunk: bytes) -> int:
        """Return the number of lines if each is plainly a whole row of data, and otherwise 0."""
        skeleton = chunk.translate(None, self.content).replace(b'""', b"")
        count = len(skeleton) // len(self.tidy_skeleton)
        return count if skeleton == self.tidy_skeleton * count and not self.suspect.search(b"\n" + chunk) else 0

    def keeps(self, row: Row) -> bool:
        if row.is_empty:
            reason = "empty rows"
        elif row.filled in self.header or (row.has_comment_mark and without_comment_mark(row).filled in self.header):
            reason = "repeats of the header"
        elif self.shape.is_comment(row):
            reason = "comments"
        elif self.shape.fits(row):
            return True
        else:
            raise ragged(self.source, row, self.top)
        self.skipped[reason].append(row.line)
        return False


def joined(rows: list[Row], separator: str, width: int) -> bytes:
    output = io.StringIO()
    writer = csv.writer(output, delimiter=separator, lineterminator="\n")
    writer.writerows((row.cells + [""] * width)[:width] for row in rows)
    return output.getvalue().encode()


def find_footer(text: str, start: int, layout: Layout) -> tuple[int, list[Row]]:
    """Return where the data ends, and the rows below it that are not empty."""
    end = len(text)
    footer: list[Row] = []
    while end > start:
        line_start = text.rfind("\n", 0, end - 1) + 1
        line = text[line_start:end]
        if line.count('"') % 2:  # the end of a cell that runs over several lines
            break
        row = next(split_rows(line, layout.dialect.separator))
        if not row.is_empty:
            if not (is_remark_below(row, layout.shape) or is_summary(row, layout)):
                break
            footer.append(row)
        end = line_start
    return end, footer[::-1]


def is_remark_below(row: Row, shape: Shape) -> bool:
    """Tell a closing remark from a last row of data that is cut short or holds a stray word."""
    if shape.is_comment(row):
        return True
    if not shape.value_columns or not is_word(row.cells[0]):
        return False
    if 0 in shape.value_columns:
        return not shape.fits(row) or len(row.filled) == 1 < shape.reach
    if shape.fits(row):
        return len(row.filled) == 1 and bool(PROSE.search(row.cells[0]))
    return not any(map(is_value, row.cells))


def is_summary(row: Row, layout: Layout) -> bool:
    """Tell whether the row is labelled as totals or the like, by a word that the data does not use."""
    words = [cell for cell in row.cells if is_word(cell)]
    if not words or not all(map(SUMMARY_LABEL.fullmatch, words)) or not layout.shape.values(row):
        return False
    return not any(
        words[0] in other.cells and other.cells != row.cells for other in layout.rows[len(layout.above) + 1 :]
    )
