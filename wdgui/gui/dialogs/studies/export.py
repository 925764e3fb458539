"""A study window's Export button: the report as one page, or the tables as CSV files."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QFileDialog, QMenu, QPushButton

from wdgui.errors import UserError
from wdgui.files import check_output, exists
from wdgui.gui.dialogs.job_bar import JobBar
from wdgui.gui.state.workers import Worker
from wdgui.report.study import StudyReport, write_study_report, write_study_tables

Describe = Callable[[], StudyReport]


class ExportButton(QPushButton):
    """`report` reads the window, and returns what the worker calls; it raises UserError if there is nothing yet."""

    def __init__(self, report: Callable[[], Describe], worker: Worker) -> None:
        super().__init__("E&xport")
        self._report, self._folder = report, Path()
        self.job_bar = JobBar(worker)
        menu = QMenu(self)
        self.page = menu.addAction("&Report…", lambda: self._export(self._write_page))
        self.tables = menu.addAction("&Tables…", lambda: self._export(self._write_tables))
        self.setMenu(menu)
        self.setAutoDefault(False)
        self.setToolTip("Write the study as one page with its figures, or its tables as CSV files")

    def _export(self, write: Callable[[Describe], None]) -> None:
        try:
            write(self._report())
        except UserError as error:
            self.job_bar.fail(error)

    def _write_page(self, describe: Describe) -> None:
        if path := self._ask("Write the report", "study.html", "Web pages (*.html)"):

            def work(_: Any) -> None:
                check_output(path)
                write_study_report(describe(), path)

            self.job_bar.start(f"Writing {path.name}…", work, lambda _: self.job_bar.say(f"Wrote {path}.", path))

    def _write_tables(self, describe: Describe) -> None:
        """The user names a folder, so that no file that the dialog did not show is replaced."""
        if not (folder := self._ask("Name a new folder for the tables", "study-tables", "")):
            return
        if exists(folder):
            raise UserError(f"{folder} exists. Give the tables' folder a new name.")

        def done(names: list[str]) -> None:
            self.job_bar.say(f"Wrote {', '.join(names)} to {folder}.", folder)

        self.job_bar.start("Writing the tables…", lambda _: write_study_tables(describe(), folder), done)

    def _ask(self, title: str, name: str, kinds: str) -> Path | None:
        chosen, _ = QFileDialog.getSaveFileName(self, title, str(self._folder / name), kinds)
        if not chosen:
            return None
        path = Path(chosen if Path(chosen).suffix else chosen + Path(name).suffix)
        if path != Path(chosen) and exists(path):  # the dialog asked about another name
            raise UserError(f"{path} exists. To replace it, give its name with {path.suffix}.")
        self._folder = path.parent
        return path
