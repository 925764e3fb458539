"""The Export menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QActionGroup, QGuiApplication
from PySide6.QtWidgets import QInputDialog, QMenu, QWidget

from wdgui.errors import UserError
from wdgui.export import FORMATS, export, refusal
from wdgui.export.smaller import MOST_LOSS
from wdgui.gui.controls.labels import tip
from wdgui.gui.dialogs.job_bar import JobBar
from wdgui.gui.dialogs.output_files import OutputFiles, file_name
from wdgui.run.record import Run
from wdgui.run.split_rows import split_rows
from wdgui.tables.writers import write_table
from wdgui.text.reproduce import as_command, as_python
from wdgui.text.shells import Shell, local_shells

SMALLEST = "As the smallest model &within {}"
USUAL_LOSS = 5.0  # per cent


class ExportMenu(QMenu):
    """A format that cannot hold the run is marked but can be chosen, so that the keyboard reaches the reason too."""

    def __init__(self, parent: QWidget, focus: Callable[[], Run | None], job_bar: JobBar, outputs: OutputFiles) -> None:
        super().__init__("&Export", parent)
        self._focus, self._job_bar, self._outputs = focus, job_bar, outputs
        self.setToolTipsVisible(True)
        self.formats = {key: self._add(FORMATS[key].label, partial(self._export, key)) for key in FORMATS}
        self.float32 = self._add("C in &float32 (.c)…", partial(self._export, "c", float32=True))
        self.float32.setToolTip(tip("For a processor without doubles. The export states what that costs."))
        self.addSeparator()
        self.single = self.addAction("As a &single network, for small devices")
        self.single.setCheckable(True)
        self.single.setToolTip(tip("Export one network in place of the committee, and state its own error."))
        self.smallest = self.addAction(SMALLEST.format("a loss of accuracy…"))
        self.smallest.setCheckable(True)
        self.smallest.setToolTip(tip("Export the fewest networks or units that keep the error within a stated rise."))
        self._within = USUAL_LOSS
        sizes = QActionGroup(self)
        sizes.setExclusionPolicy(QActionGroup.ExclusionPolicy.ExclusiveOptional)
        for action in (self.single, self.smallest):
            sizes.addAction(action)
        sizes.triggered.connect(self._choose_size)
        self.addSeparator()
        self.rows = self._add("&Rows of each split (.csv, .xlsx)…", self._export_rows)
        self.addSeparator()
        self.command, *_ = map(self._add_command, local_shells())
        self.python = self._add("Copy as &Python", partial(self._copy, as_python, "Python"))
        self.aboutToShow.connect(self._mark_refusals)

    def _add(self, text: str, act: Callable[[Run], None]) -> QAction:
        action = self.addAction(text)
        action.triggered.connect(lambda: act(run) if (run := self._focus()) else None)
        return action

    def _add_command(self, shell: Shell) -> QAction:
        text = f"Copy as co&mmand for {shell.name}" if local_shells()[1:] else "Copy as co&mmand"
        return self._add(text, partial(self._copy, partial(as_command, shell=shell), "command"))

    def _choose_size(self) -> None:
        if self.smallest.isChecked():
            question = "The error may rise by (%):"
            value, agreed = QInputDialog.getDouble(
                self.parentWidget(), "Smallest model", question, self._within, 0, MOST_LOSS
            )
            self._within = value if agreed else self._within
            self.smallest.setChecked(agreed)
        loss = f"{self._within:g}% more error" if self.smallest.isChecked() else "a loss of accuracy…"
        self.smallest.setText(SMALLEST.format(loss))
        self.popup(self.pos())  # a format is still to be chosen

    def _mark_refusals(self) -> None:
        run = self._focus()
        for key, action in self.formats.items():
            reason = refusal(run, key) if run else ""
            action.setText(f"{FORMATS[key].label} ({FORMATS[key].suffix}){': cannot hold this run' if reason else '…'}")
            action.setToolTip(tip(reason) if reason else "")

    def _export(self, key: str, run: Run, float32: bool = False) -> None:
        if reason := refusal(run, key):
            self._job_bar.fail(UserError(reason))
            return
        single, within = self.single.isChecked(), self._within if self.smallest.isChecked() else None
        ending = "_single" * single + "_small" * (within is not None) + "_float32" * float32
        self._outputs.write(
            self._job_bar,
            f"Export as {FORMATS[key].label}",
            file_name(run, ending + FORMATS[key].suffix),
            lambda path, _: export(run, key, path, single, within, float32),
            lambda _, sentence: self._job_bar.say(sentence),
        )

    def _export_rows(self, run: Run) -> None:
        self._outputs.write(
            self._job_bar,
            "Export the rows of each split",
            file_name(run, "_rows.csv"),
            lambda path, job: write_table(split_rows(run), path, job.watch),
            lambda path, _: self._job_bar.say(f"Wrote the rows, each with its split, to {path}."),
        )

    def _copy(self, spell: Callable[[Run], str], kind: str, run: Run) -> None:
        def done(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self._job_bar.say(f'Copied the {kind} that reproduces the run "{run.name}".')

        self._job_bar.start("Copying…", lambda _: spell(run), done)
