"""The limits on what is read, and on memory. docs/limits.md lists these and those on a model."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from wdgui.errors import UserError

MOST_TEXT_BYTES, LONGEST_LINE = 2_000_000_000, 4_000_000
MOST_VALUES, MOST_COLUMNS = 250_000_000, 100_000
MOST_CELLS = 30_000_000  # of a sheet, empty ones included
MOST_MEMBERS = 100_000  # groups and arrays in one file
MOST_FILES = 10_000  # in one stack
MOST_FORMULAS, LONGEST_FORMULA, MOST_FORMULA_TERMS = 100, 2000, 200  # of one recipe; in signs; in tokens
MOST_FORMULA_OPERATIONS = 1_000_000_000  # a formula's terms times the table's rows
MOST_UNPACKED = 4_000_000_000
FREELY_UNPACKED, MOST_GROWTH = 400_000_000, 200
ALWAYS_GRANTED = 100_000_000  # bytes; a job of under this is not worth refusing
PROCESS = Path("/proc/self")


class CgroupFiles(NamedTuple):
    """What a version of Linux's control groups calls its memory figures."""

    controller: str  # in /proc/self/cgroup
    limit: str
    usage: str
    page_cache: tuple[str, ...]  # keys of memory.stat: part of the usage, but given up on demand


CGROUP_FILES = {  # by the type of the file system
    "cgroup": CgroupFiles(
        "memory", "memory.limit_in_bytes", "memory.usage_in_bytes", ("total_active_file", "total_inactive_file")
    ),
    "cgroup2": CgroupFiles("", "memory.max", "memory.current", ("active_file", "inactive_file")),
}


def unpackable(file_bytes: int) -> int:
    """Any file may unpack to FREELY_UNPACKED bytes, and a large one to MOST_GROWTH times its size."""
    return min(max(FREELY_UNPACKED, MOST_GROWTH * file_bytes), MOST_UNPACKED)


def check_memory(needed: float, what: str, advice: str, setting: str = "") -> None:
    """Refuse work that needs more bytes, on top of those in use, than this process can have without swapping."""
    if needed <= ALWAYS_GRANTED:
        return
    available, bound = min(_memory_bounds())
    if needed > available:
        raise UserError(
            f"{what} would take about {needed / 1e9:,.1f} GB of memory, and {max(available, 0) / 1e9:,.1f} GB is "
            f"available{bound}; {advice}.",
            setting,
        )


def file_size_limit() -> int | None:
    """Return the most bytes that this process may write to one file (ulimit -f), if there is such a limit."""
    return _resource_limit("RLIMIT_FSIZE")


def _memory_bounds() -> Iterator[tuple[int, str]]:
    """Yield the bytes that each limit leaves, with the words that name it."""
    yield psutil.virtual_memory().available, ""
    if sys.platform != "linux":  # only Linux enforces the others
        return
    used = psutil.Process().memory_info()
    for name, taken, flag in (("RLIMIT_AS", used.vms, "-v"), ("RLIMIT_DATA", used.data, "-d")):
        if limit := _resource_limit(name):
            yield limit - taken, f" under this process's limit (ulimit {flag})"
    for folder, files in _control_groups():
        with suppress(OSError, ValueError):  # the group has no such files, or its limit is "max"
            limit, usage = (int((folder / name).read_text()) for name in (files.limit, files.usage))
            statistics = dict(line.split() for line in (folder / "memory.stat").read_text().splitlines())
            reclaimable = sum(int(statistics.get(key, 0)) for key in files.page_cache)
            yield limit - usage + reclaimable, " under the quota of this container or batch job"


def _resource_limit(name: str) -> int | None:
    if sys.platform == "win32":
        return None
    import resource

    limit = resource.getrlimit(getattr(resource, name))[0]
    return None if limit == resource.RLIM_INFINITY else limit


def _control_groups() -> Iterator[tuple[Path, CgroupFiles]]:
    """Yield the folders of this process's memory cgroup and of those above it, any of which may hold the quota."""
    with suppress(OSError, ValueError):
        memberships = [line.split(":", 2) for line in _process_lines("cgroup")]
        for mount in _process_lines("mountinfo"):
            place, _, filesystem = mount.partition(" - ")
            root, top = place.split()[3:5]
            kind, *_, options = filesystem.split()
            if kind == "cgroup2" or (kind == "cgroup" and "memory" in options.split(",")):
                files = CGROUP_FILES[kind]
                for _, controllers, group in memberships:
                    if files.controller in controllers.split(",") and Path(group).is_relative_to(root):
                        inner = Path(group).relative_to(root)
                        yield from ((top / each, files) for each in (inner, *inner.parents))


def _process_lines(name: str) -> list[str]:
    return (PROCESS / name).read_text(errors="surrogateescape").splitlines()
