"""A run as one HTML page. `gather` and `write_page` suit a worker; `pictures` needs Qt's own thread."""

from pathlib import Path

from wdgui.plots.saving import start_qt
from wdgui.report.contents import Contents, gather
from wdgui.report.figures import Picture, pictures
from wdgui.report.page import write_page
from wdgui.run.record import Run

__all__ = ["Contents", "Picture", "gather", "pictures", "write_page", "write_report"]


def write_report(run: Run, path: str | Path) -> None:
    contents = gather(run)
    start_qt()
    write_page(contents, list(pictures(contents)), path)
