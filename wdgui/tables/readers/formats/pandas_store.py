"""Frames that pandas stored in HDF5, as blocks of columns with the names beside them. Pickled blocks are left alone."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial, reduce
from itertools import groupby
from typing import Any

from wdgui.limits import MOST_COLUMNS
from wdgui.tables.hdf5 import Damaged, member
from wdgui.tables.readers.formats.arrays import NOT_PLAIN, Array, as_text, part_of

MOST_NAME_BYTES = 10_000_000


def with_named_columns(arrays: Iterable[Array], file: Any) -> Iterator[Array]:
    for name, group in groupby(arrays, lambda array: array.group):
        members = list(group)
        by_label = {array.label: array for array in members}
        is_frame = {"axis0", "axis1", "block0_items"} <= set(by_label) and not by_label["axis0"].records
        columns = None
        if is_frame:
            with suppress(Damaged):  # it is behind a link
                columns = _columns(by_label, reduce(member, filter(None, name.split("/")), file))
        yield from columns or members


def _columns(members: dict[str, Array], group: Any) -> list[Array] | None:
    """Return the index and then the columns in the frame's order, or None if the frame is of another make."""
    found, order = {}, _names(members["axis0"])
    for label in (label for label in members if label.endswith("_items")):
        names, block = _names(members[label]), members.get(label.removesuffix("items") + "values")
        if block is None or block.problem:
            return None
        block = _with_times(block, group)
        whole = cache(block.load)
        for place, name in enumerate(names):
            load = partial(part_of, whole, (slice(None), place))
            problem = "" if block.shape[1:] == (len(names),) else NOT_PLAIN
            found[name] = replace(block, label=name, shape=block.shape[:1], load=load, problem=problem, records=label)
    if not order or sorted(order) != sorted(found):
        return None
    index = members["axis1"]
    index = replace(
        index if index.problem else _with_times(index, group), label="axis1" if "index" in found else "index"
    )
    return [index, *(found[name] for name in order)]


def _names(array: Array) -> list[str]:
    if array.obstacle or len(array.shape) > 1 or array.size > MOST_COLUMNS or array.stored > MOST_NAME_BYTES:
        return []
    return [as_text(name) or str(name) for name in array.load()]


def _with_times(array: Array, group: Any) -> Array:
    attributes = member(group, array.label).attrs
    kind = as_text(attributes.get("value_type")) or as_text(attributes.get("kind"))
    if not kind.startswith(("datetime64", "timedelta64")):
        return array
    unit = kind.partition("[")[2].partition(",")[0].rstrip("]") or "ns"
    return replace(array, load=lambda: array.load().view(f"{kind.partition('[')[0]}[{unit}]"))
