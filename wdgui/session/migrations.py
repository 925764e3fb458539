"""From the runs that released versions stored to today's, one format at a time.

A migration edits a run's stored fields, or a checkpoint's, which has no dataset and no evaluation. It names the fields
and values of its own two formats as plain text, so that later changes to the code cannot alter it.
"""

from collections.abc import Callable, MutableMapping
from typing import Any

Fields = MutableMapping[str, Any]

FORMAT_VERSION = 3
UNMARKED_VERSION = 2  # format 2 only added fields to format 1, and neither marked a run with its version


def migrated(run: Any) -> Any:
    for version in range(run.get("format_version", UNMARKED_VERSION), FORMAT_VERSION):
        MIGRATIONS[version](run)
    return run


def _from_2_to_3(run: Fields) -> None:
    if "dataset" in run:
        _split_as_data(run["dataset"])


def _split_as_data(dataset: Fields) -> None:
    """The split was a phrase, such as "5 outer folds, in blocks, by specimen"."""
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


MIGRATIONS: dict[int, Callable[[Fields], None]] = {2: _from_2_to_3}
