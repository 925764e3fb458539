"""A run, or a study, as one HTML page."""

from collections.abc import Sequence
from pathlib import Path

from wdgui.prediction.solving import Fix, Want, solve
from wdgui.report.contents import Contents, gather
from wdgui.report.figures import Picture, pictures
from wdgui.report.page import write_page
from wdgui.run.record import Run

__all__ = ["Contents", "Picture", "gather", "pictures", "write_page", "write_report"]


def write_report(run: Run, path: str | Path, want: Want = (), fix: Fix = None, others: Sequence[Run] = ()) -> None:
    """With `want`, the page holds what `run.solve(want, fix)` finds. `others` are compared as in `gather`."""
    contents = gather(run, others, solve(run, want, fix) if want else None)
    write_page(contents, list(pictures(contents)), path)
