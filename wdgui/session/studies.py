"""What studies have found, each under /studies/<name>. A study is any dataclass that `records.py` can store."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from wdgui.session.edits import group_name
from wdgui.session.opening import opened
from wdgui.tables.hdf5 import subgroup

GROUP = "studies"


def load_studies(path: str | Path, kinds: Sequence[type]) -> list[Any]:
    """Return the session's studies of these types, without reading its runs."""
    from wdgui.session.records import read_record

    by_name = {kind.__name__: kind for kind in kinds}
    with opened(path) as file:
        studies = subgroup(file, GROUP) if GROUP in file else {}
        groups = [subgroup(studies, name) for name in studies]
        typed = [(group, by_name.get(str(group.attrs.get("type")))) for group in groups]
        return [read_record(group, kind) for group, kind in typed if kind]


def add_studies(file: Any, studies: Mapping[str, Any]) -> None:
    """Write each study in the place of an earlier one of its name."""
    from wdgui.session.records import write_record

    for name, study in studies.items():
        group = file.require_group(GROUP).require_group(group_name(name))
        group.clear()
        group.attrs.clear()
        group.attrs["type"] = type(study).__name__
        write_record(group, study, {})
