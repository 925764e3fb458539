"""What can be selected in a file that holds several tables."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Entry:
    """A sheet, group, tree or array. `name` has "/" for nesting, and is the value for `select`.

    A table is read by itself; arrays are selected alone or side by side.
    """

    name: str
    shape: tuple[int, ...]
    is_table: bool
