"""Renamings and deletions of runs, and a copy of a session that follows them."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from typing import Any

from wdgui.run.checkpoint import advance
from wdgui.run.record import Run, unique_name


@dataclass(frozen=True)
class Edits:
    """By identifier: the new `names`, and how far each of the `deleted` runs had come."""

    names: dict[str, str] = field(default_factory=dict)
    deleted: dict[str, tuple[int, float]] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.names or self.deleted)

    def deletes(self, run: Run) -> bool:
        """A run that another program has since taken further is not the one that was deleted."""
        return run.identifier in self.deleted and advance(run) <= self.deleted[run.identifier]

    def named(self, present: Mapping[str, str]) -> dict[str, str]:
        """Return the names by identifier. A run that was not renamed keeps its name, whichever other wants it."""
        names = {key: name for key, name in present.items() if key not in self.names}
        for key in (key for key in present if key in self.names):
            names[key] = unique_name(group_name(self.names[key]), set(names.values()))
        return names


def group_name(name: str) -> str:
    return name.replace("/", "∕").strip(".") or "run"  # HDF5 reads these as a path


def copy_edited(old: Any, new: Any, names: Mapping[str, str], tables: Set[str]) -> None:
    """Copy a session with only the runs in `names` and these tables: HDF5 gives no room back on deleting in place."""
    new.attrs.update(old.attrs)
    datasets, runs = new.create_group("datasets"), new.create_group("runs", track_order=True)
    for key in tables & set(old["datasets"]):
        datasets.copy(old["datasets"][key], key)
    for group in old["runs"].values():
        if name := names.get(group.attrs["identifier"]):
            runs.copy(group, name)
            runs[name].attrs["name"] = name
    for other in set(old) - set(new):  # what a user has added
        link = old.get(other, getlink=True)
        if hasattr(link, "path"):
            new[other] = link
        else:
            new.copy(old[other], other)
