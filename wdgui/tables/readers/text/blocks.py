"""From a path to blocks of text, refusing whatever is not a text file."""

import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

from wdgui.errors import UserError
from wdgui.limits import LONGEST_LINE, MOST_TEXT_BYTES
from wdgui.tables.readers.decoding import decoded
from wdgui.tables.table import ProgressCallback, ignore_progress

PACKING_LIMIT = 250  # measurements shrink to a tenth or so; a file made to fill the memory, to a thousandth
ALWAYS_UNPACKED = 20_000_000
BLOCK_BYTES, SAMPLE_BYTES = 2_000_000, 500_000
START_BLOCKS = 5  # that are looked at to show a file, or to list its tables
BYTES_IN_A_CHARACTER = 4  # at most, in any encoding
LINES_IN_A_CELL = 200
GZIP = b"\x1f\x8b"
CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")


@dataclass(frozen=True)
class TextSpan:
    """The lines `first` to `last` (0 for the end) of a text that can be read again. `size` is in bytes, if known."""

    source: str
    read: Callable[[], Iterator[bytes]]
    size: int = 0
    first: int = 1
    last: int = 0

    @classmethod
    def of_file(cls, path: Path, watch: ProgressCallback = ignore_progress) -> "TextSpan":
        with opened(path):
            size = path.stat().st_size
        return cls(path.name, partial(read_blocks, path, watch), size)

    @classmethod
    def of_string(cls, text: str, source: str) -> "TextSpan":
        # pandas would cut a value short at a NUL.
        raw = with_line_feeds(text).replace("\0", " ").replace("\ufeff", "").encode(errors="replace")
        return cls(source, lambda: split_lines(io.BytesIO(raw)))

    def part(self, first: int, last: int = 0) -> "TextSpan":
        return replace(self, first=first, last=last or self.last, size=0 if last else self.size)

    def start(self) -> "TextSpan":
        return TextSpan(self.source, list(islice(self.read(), START_BLOCKS)).__iter__)

    def sample(self) -> str:
        """Return whole lines from the start, enough to judge the layout by."""
        taken, blocks = b"", self.blocks()
        while (len(taken) < SAMPLE_BYTES or taken.count(b"\n") < 10) and (block := next(blocks, None)) is not None:
            taken += block
        return text_of(taken)

    def blocks(self) -> Iterator[bytes]:
        line = 1  # on which the block begins, as long as that matters
        for block in whole_rows(self.read()):
            if line < self.first or self.last:
                lines = with_line_feeds(block.decode()).encode() if b"\r" in block else block
                block = lines.split(b"\n", max(self.first - line, 0))[-1]
                begins, line = max(self.first, line), line + lines.count(b"\n")
                if line < self.first:
                    continue
                if 0 < self.last < line:
                    yield block[: len(block) - len(block.split(b"\n", self.last - begins + 1)[-1])]
                    return
            yield block

    def lines(self) -> Iterator[str]:
        return (line for block in self.blocks() for line in text_of(block).split("\n")[:-1])


def read_blocks(path: Path, watch: ProgressCallback) -> Iterator[bytes]:
    """Yield the file's text as UTF-8, in blocks of whole lines. The file may be of any size unless it is packed."""
    with opened(path) as (file, stored):
        size = max(path.stat().st_size, 1)
        for index, text in enumerate(map(decoded, split_lines(file))):
            limit = min(MOST_TEXT_BYTES, max(PACKING_LIMIT * stored.tell(), ALWAYS_UNPACKED))
            if file is not stored and file.tell() > limit:
                raise UserError(f"{path.name} unpacks to over {limit / 1e6:,.0f} MB; unpack it, or save a part.")
            if index == 0 and len(CONTROL_CHARACTER.findall(text[:10_000])) > len(text[:10_000]) / 20:
                raise UserError(f"{path.name} is a binary file, which wdgui does not read; save it as UTF-8 CSV.")
            block = (text if "\n" in text else with_line_feeds(text)).encode()
            check_lines(block, path)
            watch(min(stored.tell() / size, 1))
            yield block


@contextmanager
def opened(path: Path) -> Iterator[tuple[gzip.GzipFile | io.BufferedReader, io.BufferedReader]]:
    """Give the file's content, unpacked if it is gzip, and the file as it is stored."""
    try:
        if not path.exists():
            raise UserError(f"{path} does not exist.")
        if not path.is_file():
            raise UserError(f"{path} is {'a folder' if path.is_dir() else 'a device or a pipe'}, not a file.")
        with path.open("rb") as file:
            yield (gzip.GzipFile(fileobj=file) if file.peek().startswith(GZIP) else file), file
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise UserError(f"{path.name} is a damaged or truncated gzip file; copy it again.") from error
    except OSError as error:
        raise UserError(f"{path} could not be read ({error.strerror}).") from error


def split_lines(file: io.BufferedIOBase) -> Iterator[bytes]:
    """Yield about BLOCK_BYTES of whole lines at a time, each time after the file's byte-order mark, if it has one.

    Each block can thus be decoded as if it were a file. So can a last line that stops within a character.
    """
    from bs4.dammit import EncodingDetector

    rest, encoding = EncodingDetector.strip_byte_order_mark(file.read(BYTES_IN_A_CHARACTER))
    mark = "\ufeff".encode(encoding) if encoding else b""
    line_ends = [end.encode(encoding or "ascii") for end in "\n\r"]
    while more := file.read(BLOCK_BYTES):
        if end := next((more.rfind(end) + len(end) for end in line_ends if end in more), 0):
            yield b"".join([mark, rest, memoryview(more)[:end]])
            rest = more[end:]
        elif len(rest := rest + more) > BYTES_IN_A_CHARACTER * LONGEST_LINE:
            yield mark + rest  # to be refused as too long
            rest = b""
    if rest:
        yield mark + rest


def whole_rows(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Given blocks of whole lines, move a row whose quoted cell runs on into the next block to that block."""
    rest = b""
    for lines in blocks:
        block = rest + lines
        end = end_of_rows(block)
        rest = block[end:]
        if end:
            yield block[:end]
    if rest:
        yield rest


def end_of_rows(block: bytes) -> int:
    """Return the end of the last line that is not within quotes. A quote that opened far above is a stray one."""
    end, quotes = len(block), block.count(b'"') if b'"' in block else 0
    for _ in range(LINES_IN_A_CELL):
        if quotes % 2 == 0:
            return end
        start = block.rfind(b"\n", 0, end - 1) + 1
        quotes -= block.count(b'"', start, end)
        end = start
    return len(block)


def check_lines(block: bytes, path: Path) -> None:
    start = 0
    while (end := start + LONGEST_LINE + 1) <= len(block):
        start = block.rfind(b"\n", start, end) + 1 or block.rfind(b"\r", start, end) + 1
        if not start:
            limit = f"the limit of {LONGEST_LINE / 1e6:g} MB"
            raise UserError(f"{path.name} has a line over {limit}; save it with a line for each row.")


def text_of(block: bytes) -> str:
    """Return the block's text, with every line ended by a line feed."""
    text = with_line_feeds(block.decode()).removesuffix("\x1a")  # which ends files written under DOS
    return text if text.endswith("\n") or not text else text + "\n"


def with_line_feeds(text: str) -> str:
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
