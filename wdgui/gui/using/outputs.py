"""Choosing where to write, and keeping the data and the sessions from being written over."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QFileDialog

from wdgui.errors import UserError
from wdgui.files import check_output, check_table_output, exists, is_hdf5
from wdgui.gui.using.task import Task
from wdgui.gui.worker import Job
from wdgui.gui.workspace import Workspace
from wdgui.run.record import Run


def file_name(run: Run, ending: str) -> str:
    """Suggest a name from letters, digits and underscores, which Python can import and any system can hold."""
    return re.sub(r"\W+", "_", f"{Path(run.dataset.table.source).stem}_{run.name}")[:80].strip("_") + ending


class Outputs:
    def __init__(self, workspace: Workspace, folder: Callable[[], Path]) -> None:
        self._workspace, self._folder = workspace, folder
        self._last: Path | None = None

    @property
    def folder(self) -> Path:
        return self._last or self._folder()

    def write(
        self,
        task: Task,
        title: str,
        name: str,
        work: Callable[[Path, Job], Any],
        done: Callable[[Path, Any], object],
        inputs: Sequence[str | Path] = (),
    ) -> None:
        """Ask for a file like `name`, and do `work` on it as the task's job. `inputs` add to the runs' own files."""
        suffix = Path(name).suffix
        chosen = QFileDialog.getSaveFileName(task, title, str(self.folder / name), f"*{suffix}")[0]
        if not chosen:
            return
        path = Path(chosen if Path(chosen).suffix else chosen + suffix)
        self._last, kept = path.parent, [*self._inputs(), *inputs]

        def guarded(job: Job) -> Any:
            (check_table_output if path.suffix == ".csv" else check_output)(path, kept)
            if is_hdf5(path):
                raise UserError(f"{path} is a session or another HDF5 file, so it is kept. Choose another name.")
            if path != Path(chosen) and exists(path):  # the dialog asked about another name
                raise UserError(f"{path} exists. To replace it, give its name with {suffix}.")
            return work(path, job)

        task.start(f"Writing {path.name}…", guarded, lambda result: done(path, result))

    def _inputs(self) -> list[str]:
        runs, source = self._workspace.runs, self._workspace.source
        tables = [table for run in runs for table in run.dataset.tables] + ([source.table] if source else [])
        return [path for table in tables for path in table.paths]
