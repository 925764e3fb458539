"""From a path to blocks of text, refusing whatever is not a text file."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import charset_normalizer

from wdgui.data.table import Watch, unwatched
from wdgui.errors import UserError
from wdgui.limits import LONGEST_LINE, MOST_TEXT_BYTES

PACKING_LIMIT = 250  # measurements shrink to a tenth or so; a file made to fill the memory, to a thousandth
ALWAYS_UNPACKED = 20_000_000
BLOCK_BYTES = 2_000_000
PREVIEW_BYTES = 2_000_000
LINES_IN_A_CELL = 200
UNKNOWN_ENCODING = "binary, or in an encoding other than UTF-8, UTF-16 and Windows-1252"
GZIP = b"\x1f\x8b"
SIGNATURES = {b"PK\x03\x04": "a packed workbook or archive", GZIP: "packed twice", b"%PDF": "a PDF file"}
CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")


def read_blocks(path: Path, watch: Watch = unwatched) -> Iterator[bytes]:
    """Yield the file's text as UTF-8, in blocks of whole rows."""
    with opened(path) as (file, stored):
        size = max(path.stat().st_size, 1)

        def within_limit() -> Iterator[bytes]:
            for block in split_blocks(file):
                limit = min(MOST_TEXT_BYTES, max(PACKING_LIMIT * stored.tell(), ALWAYS_UNPACKED))
                if file.tell() > limit:
                    raise UserError(f"{path.name} unpacks to over {limit / 1e6:,.0f} MB; unpack it, or save a part.")
                watch(min(stored.tell() / size, 1))
                yield block

        yield from as_utf8(within_limit(), path)


def stored_size(path: Path) -> int:
    with opened(path):
        return path.stat().st_size


def first_lines(path: Path, count: int) -> list[str]:
    """Return the lines at the start of a text file, as `ReadingSettings.header_row` counts them."""
    with opened(path) as (file, _):
        start = file.read(PREVIEW_BYTES)
    if len(start) == PREVIEW_BYTES and not is_wide(start):
        start = start[: start.rfind(b"\n") + 1] or start
    return text_of(b"".join(as_utf8(iter([start]), path))).split("\n", count)[:-1]


@contextmanager
def opened(path: Path) -> Iterator[tuple[io.BufferedIOBase, io.BufferedIOBase]]:
    """Give the file's content, unpacked if it is gzip, and the file as it is stored."""
    try:
        if not path.exists():
            raise UserError(f"{path} does not exist.")
        if not path.is_file():
            raise UserError(f"{path} is {'a folder' if path.is_dir() else 'a device or a pipe'}, not a file.")
        if path.stat().st_size > MOST_TEXT_BYTES:
            raise UserError(f"{path.name} is over the limit of {MOST_TEXT_BYTES / 1e9:g} GB; save a part of it.")
        with path.open("rb") as file:
            yield (gzip.GzipFile(fileobj=file) if file.peek().startswith(GZIP) else file), file
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise UserError(f"{path.name} is a damaged or truncated gzip file; copy it again.") from error
    except OSError as error:
        raise UserError(f"{path} could not be read ({error.strerror}).") from error


def split_blocks(file: io.BufferedIOBase) -> Iterator[bytes]:
    """Yield about BLOCK_BYTES at a time, up to the end of a line that is not within quotes."""
    while block := whole_lines(file):
        lines = [block]
        quotes = block.count(b'"') if b'"' in block else 0
        while quotes % 2 and len(lines) < LINES_IN_A_CELL:
            lines.append(file.readline(BLOCK_BYTES))
            quotes += lines[-1].count(b'"')
        yield b"".join(lines)


def whole_lines(file: io.BufferedIOBase) -> bytes:
    if isinstance(file, gzip.GzipFile):  # It cannot step back.
        return file.read(BLOCK_BYTES) + file.readline(10 * BLOCK_BYTES)
    start = file.tell()
    file.seek(start + BLOCK_BYTES)
    size = BLOCK_BYTES + len(file.readline(10 * BLOCK_BYTES))
    file.seek(start)
    return file.read(size)


def blocks_of(text: str) -> Iterator[bytes]:
    # pandas would cut a value short at a NUL.
    return split_blocks(io.BytesIO(with_line_feeds(text).replace("\0", " ").encode(errors="replace")))


def as_utf8(blocks: Iterator[bytes], path: Path) -> Iterator[bytes]:
    """ASCII reads the same in every encoding, so the first block with other characters tells which it is."""
    first = next(blocks, b"")
    for signature, kind in SIGNATURES.items():
        if first.startswith(signature):
            raise not_text(path, kind)
    if not is_wide(first):
        check_is_text(first[:10_000].decode("ascii", "replace"), path)
        check_lines(first, path)
    if is_wide(first) or b"\n" not in first:
        if not (match := decoded(b"".join([first, *blocks]))):
            raise not_text(path, UNKNOWN_ENCODING)
        text = str(match)
        check_is_text(text[:10_000], path)
        for block in blocks_of(text):
            check_lines(block, path)
            yield block
        return
    encoding = ""
    for block in chain([first], blocks):
        check_lines(block, path)
        if not block.isascii():
            if not encoding and (match := decoded(block)):
                encoding = match.encoding
            if not encoding:
                raise not_text(path, UNKNOWN_ENCODING)
            try:
                block = block.decode(encoding).removeprefix("\ufeff").encode()
            except UnicodeDecodeError as error:
                raise not_text(path, "in more than one encoding") from error
        yield block.replace(b"\0", b" ") if b"\0" in block else block


def check_is_text(start: str, path: Path) -> None:
    if len(CONTROL_CHARACTER.findall(start)) > len(start) / 20:
        raise not_text(path, "a binary file")


def check_lines(block: bytes, path: Path) -> None:
    start = 0
    while (end := start + LONGEST_LINE + 1) <= len(block):
        start = block.rfind(b"\n", start, end) + 1 or block.rfind(b"\r", start, end) + 1
        if not start:
            raise UserError(
                f"{path.name} has a line over the limit of {LONGEST_LINE / 1e6:g} MB; save it with a line for each row."
            )


def is_wide(start: bytes) -> bool:
    """Tell whether characters take two bytes, so that the bytes cannot be cut at a line feed."""
    return b"\0" in start[:1000]


def decoded(raw: bytes) -> charset_normalizer.CharsetMatch | None:
    return charset_normalizer.from_bytes(raw, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()


def text_of(block: bytes) -> str:
    """Return the block's text, with every line ended by a line feed."""
    text = with_line_feeds(block.decode(errors="replace")).removesuffix("\x1a")  # which ends files written under DOS
    return text if text.endswith("\n") or not text else text + "\n"


def with_line_feeds(text: str) -> str:
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def not_text(path: Path, kind: str) -> UserError:
    return UserError(f"{path.name} is {kind}, which wdgui does not read; save it as UTF-8 CSV.")
