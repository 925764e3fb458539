"""From a path to text, refusing whatever is not a text file."""

import re
from pathlib import Path

import charset_normalizer

from wdgui.errors import UserError

SIZE_LIMIT = 2_000_000_000
SIGNATURES = {
    b"PK\x03\x04": "a workbook or a zip archive",
    b"\xd0\xcf\x11\xe0": "a workbook or another Office file",
    b"\x1f\x8b": "a gzip archive",
    b"%PDF": "a PDF file",
}
CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")


def read_text(path: Path) -> str:
    """Return the file's text, with every line ended by a line feed."""
    raw = read_bytes(path)
    for signature, kind in SIGNATURES.items():
        if raw.startswith(signature):
            raise not_text(path, kind)
    match = charset_normalizer.from_bytes(raw, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if match is None:
        raise not_text(path, "binary, or in an encoding other than UTF-8, UTF-16 and Windows-1252")
    text = str(match)
    start = text[:10_000]
    if len(CONTROL_CHARACTER.findall(start)) > len(start) / 20:
        raise not_text(path, "a binary file")
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    # pandas would cut a value short at a NUL. Ctrl+Z ends files written under DOS.
    text = text.replace("\0", " ").removesuffix("\x1a")
    if not text or text.isspace():
        raise UserError(f"{path.name} is empty.")
    return text if text.endswith("\n") else text + "\n"


def first_lines(path: Path, count: int) -> list[str]:
    return read_text(path).split("\n", count)[:count]


def read_bytes(path: Path) -> bytes:
    try:
        if not path.exists():
            raise UserError(f"{path} does not exist.")
        if not path.is_file():
            raise UserError(f"{path} is {'a folder' if path.is_dir() else 'a device or a pipe'}, not a file.")
        if path.stat().st_size > SIZE_LIMIT:
            raise UserError(f"{path.name} is over the limit of {SIZE_LIMIT / 1e9:g} GB; save a part of it.")
        return path.read_bytes()
    except OSError as error:
        raise UserError(f"{path} could not be read ({error.strerror}).") from error


def not_text(path: Path, kind: str) -> UserError:
    return UserError(f"{path.name} is {kind}, and only delimited text is read, or plain HDF5; save it as UTF-8 CSV.")
