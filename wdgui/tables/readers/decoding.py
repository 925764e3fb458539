"""From bytes to text, for every format."""

from collections.abc import Iterable

UNIT_SEPARATOR = b"\x1f"


def decoded(raw: bytes) -> str:
    """Return the text in the encoding that a byte-order mark names, or else in the first listed one that fits.

    Latin-1 fits any bytes, so the library never goes on to an XML declaration or to an installed detector.
    Dropping NUL characters serves UTF-16 without a mark, and logs that a power cut has padded.
    """
    from bs4 import UnicodeDammit

    if not raw:  # for which the library would log a warning
        return ""
    text = UnicodeDammit(raw, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup or ""
    return text.replace("\0", "") if "\0" in text else text  # looking takes a tenth of the time of replacing


def all_decoded(cells: Iterable[bytes]) -> list[str]:
    """Return the text of each cell of a column. One call for them all is many times quicker than one for each."""
    joined = b"".join(UNIT_SEPARATOR + cell.replace(UNIT_SEPARATOR, b" ") for cell in cells)
    return decoded(joined).split(UNIT_SEPARATOR.decode())[1:]
