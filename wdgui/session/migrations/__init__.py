"""From the runs that released versions stored to today's, one format at a time.

A migration edits a run's stored fields, or a checkpoint's, which has no dataset and no evaluation. It names the fields
and values of its own two formats as plain text, so that later changes to the code cannot alter it.
"""

from typing import Any

from wdgui.session.migrations import model, split, training

FORMAT_VERSION = 3
UNMARKED_VERSION = 2  # format 2 only added fields to format 1, and neither marked a run with its version

# By the format that they start from.
MIGRATIONS = {
    2: (
        split.as_data,
        model.as_types,
        training.as_data,
    ),
}  # fmt: skip


def migrated(run: Any) -> Any:
    for version in range(run.get("format_version", UNMARKED_VERSION), FORMAT_VERSION):
        for migration in MIGRATIONS[version]:
            migration(run)
    return run
