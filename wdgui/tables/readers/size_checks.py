"""How much a file may hold. Sizes are judged as the file declares them, before anything is unpacked."""

from pathlib import Path

from wdgui.errors import UserError
from wdgui.limits import MOST_CELLS, MOST_COLUMNS, MOST_MEMBERS, MOST_VALUES, check_memory, unpackable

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
    allowed = unpackable(path.stat().st_size)
    if size > allowed:
        raise over_limit(path.name, f"{allowed / 1e6:,.0f} MB to which a file of its size may unpack")
    check_memory(2 * size, path.name, "select or save a part of it")  # as it is stored, and as columns
