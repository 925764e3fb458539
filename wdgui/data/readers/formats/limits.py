"""How much a file may hold. Sizes are judged as the file declares them, before anything is unpacked."""

from pathlib import Path

from wdgui.errors import UserError

MOST_VALUES, MOST_COLUMNS = 250_000_000, 100_000
MOST_CELLS = 30_000_000  # of a sheet, empty ones included
MOST_MEMBERS = 100_000  # groups and arrays in one file
MOST_FILES = 10_000  # in one stack
MOST_UNPACKED = 4_000_000_000
# Any file may unpack to FREELY_UNPACKED bytes, and a large one to MOST_GROWTH times its size.
FREELY_UNPACKED, MOST_GROWTH = 400_000_000, 200
VALUE_BYTES, CELL_BYTES = 8, 100


def over_limit(source: str, limit: str) -> UserError:
    return UserError(f"{source} is over the limit of {limit}; select or save a part of it.")


def check_table(source: str, values: int, columns: int) -> None:
    if values > MOST_VALUES or columns > MOST_COLUMNS:
        raise over_limit(source, f"{MOST_VALUES:,} values or {MOST_COLUMNS:,} columns")


def check_members(path: Path, count: int) -> None:
    if count > MOST_MEMBERS:
        raise UserError(f"{path.name} is over the limit of {MOST_MEMBERS:,} groups and arrays; save a part of it.")


def check_cells(path: Path, count: int) -> None:
    if count > MOST_CELLS:
        raise UserError(f"{path.name} has a sheet over the limit of {MOST_CELLS:,} cells; save its table as CSV.")
    check_unpacked(path, CELL_BYTES * count)


def check_unpacked(path: Path, size: int) -> None:
    allowed = min(max(FREELY_UNPACKED, MOST_GROWTH * path.stat().st_size), MOST_UNPACKED)
    if size > allowed:
        raise over_limit(path.name, f"{allowed / 1e6:,.0f} MB to which a file of its size may unpack")
