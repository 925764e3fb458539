"""The limits on what is read, and on memory. docs/limits.md lists these and those on a model."""

import psutil

from wdgui.errors import UserError

MOST_TEXT_BYTES, LONGEST_LINE = 2_000_000_000, 4_000_000
MOST_VALUES, MOST_COLUMNS = 250_000_000, 100_000
MOST_CELLS = 30_000_000  # of a sheet, empty ones included
MOST_MEMBERS = 100_000  # groups and arrays in one file
MOST_FILES = 10_000  # in one stack
MOST_UNPACKED = 4_000_000_000
FREELY_UNPACKED, MOST_GROWTH = 400_000_000, 200
ALWAYS_GRANTED = 100_000_000  # bytes; a job of under this is not worth refusing


def unpackable(file_bytes: int) -> int:
    """Any file may unpack to FREELY_UNPACKED bytes, and a large one to MOST_GROWTH times its size."""
    return min(max(FREELY_UNPACKED, MOST_GROWTH * file_bytes), MOST_UNPACKED)


def check_memory(needed: float, what: str, advice: str, setting: str = "") -> None:
    """Refuse work that needs more bytes, on top of those in use, than the system can give without swapping."""
    if needed > ALWAYS_GRANTED and needed > (available := psutil.virtual_memory().available):
        raise UserError(
            f"{what} would take about {needed / 1e9:,.1f} GB of memory, and {available / 1e9:,.1f} GB is available; "
            f"{advice}.",
            setting,
        )
