"""Choosing where to write, and keeping the data and the sessions from being written over."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QFileDialog

from wdgui.errors import UserError
from wdgui.files import check_not_hdf5, check_output, check_table_output, exists
from wdgui.gui.dialogs.job_bar import JobBar
from wdgui.gui.state.workers import BackgroundJob
from wdgui.gui.state.workspace import Workspace
from wdgui.run.record import Run
from wdgui.tables.table import Table
from wdgui.tables.writers import TABLE_SUFFIXES
from wdgui.tables.writers.sources import check_not_source

TABLE_FILTERS = {"CSV (*.csv)": ".csv", "Excel workbook (*.xlsx)": ".xlsx", "Text with tabs (*.tsv)": ".tsv"}


def file_name(run: Run, ending: str) -> str:
    """Suggest a name from letters, digits and underscores, which Python can import and any system can hold."""
    return re.sub(r"\W+", "_", f"{Path(run.dataset.table.source).stem}_{run.name}")[:80].strip("_") + ending


class OutputFiles:
    def __init__(self, workspace: Workspace, folder: Callable[[], Path]) -> None:
        self._workspace, self._folder = workspace, folder
        self._last: Path | None = None

    @property
    def folder(self) -> Path:
        return self._last or self._folder()

    def write(
        self,
        job_bar: JobBar,
        title: str,
        name: str,
        work: Callable[[Path, BackgroundJob], Any],
        done: Callable[[Path, Any], object],
        inputs: Sequence[str | Path] = (),
        run: Run | None = None,
    ) -> None:
        """Ask for a file like `name`, and do `work` on it as the job bar's job.

        It may not replace `inputs`, nor the data of the window or of `run`, which may be from an earlier session.
        """
        suffix = Path(name).suffix
        is_table = suffix in TABLE_SUFFIXES
        filters = TABLE_FILTERS if is_table else {f"*{suffix}": suffix}
        chosen, kind = QFileDialog.getSaveFileName(job_bar, title, str(self.folder / name), ";;".join(filters))
        if not chosen:
            return
        suffix = filters.get(kind, suffix)
        path = Path(chosen if Path(chosen).suffix else chosen + suffix)
        self._last, tables = path.parent, [*self._tables(), *(run.dataset.tables if run else ())]
        kept = [*inputs, *(each for table in tables for each in table.paths)]

        def guarded(job: BackgroundJob) -> Any:
            (check_table_output if is_table else check_output)(path, kept)
            check_not_source(path, tables)
            check_not_hdf5(path)
            if path != Path(chosen) and exists(path):  # the dialog asked about another name
                raise UserError(f"{path} exists. To replace it, give its name with {suffix}.")
            return work(path, job)

        job_bar.start(f"Writing {path.name}…", guarded, lambda result: done(path, result))

    def _tables(self) -> list[Table]:
        runs, source = self._workspace.runs.all, self._workspace.source
        return [table for run in runs for table in run.dataset.tables] + ([source.table] if source else [])
