"""Format 2 to 3: the split as data."""

from collections.abc import MutableMapping
from typing import Any


def as_data(run: MutableMapping[str, Any]) -> None:
    """The split was a phrase, such as "5 outer folds, in blocks, by specimen"."""
    if not (dataset := run.get("dataset")):
        return
    phrase, groups, group = dataset.pop("split"), dataset.pop("bundles"), dataset["features"]["group"]
    way = phrase.removesuffix(f", by {group}")
    if "test_table" in dataset:
        dataset["split"] = "file"
    else:
        dataset["split"] = "last" if way.endswith(("the last", "in blocks")) else "random"
        dataset["split"] = "none" if way == "no test rows" else dataset["split"]
    dataset["grouping"] = {"groups": groups, "sampling": "blocks" if dataset.pop("ordered") else "random"}
    by_group = bool(group) and (way != phrase or 2 * len(set(groups.tolist())) <= len(groups))
    dataset["dependence"] = {"order": "unexamined"} | ({"repeats": "group", "label": group} if by_group else {})
