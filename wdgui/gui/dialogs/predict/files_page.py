"""Predicting the rows of files."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QFileDialog, QPlainTextEdit, QWidget

from wdgui.analysis.importance import inputs_of
from wdgui.data.recipe.applying import read_reference
from wdgui.data.recipe.suggestions import split_drop
from wdgui.files import is_a_folder
from wdgui.gui.controls.building import USUAL, button, hbox, styled, vbox
from wdgui.gui.controls.labels import Text, allow
from wdgui.gui.dialogs.job_bar import JobBar
from wdgui.gui.dialogs.output_files import OutputFiles, file_name
from wdgui.gui.dialogs.predict.result import Result, ResultView
from wdgui.gui.state.workers import BackgroundJob, Worker
from wdgui.gui.theme import HEADING
from wdgui.prediction.files import predict_files
from wdgui.prediction.tables import Prediction, predict_table
from wdgui.report.predictions import write_predictions_report
from wdgui.run.record import Run
from wdgui.tables.readers import read_like
from wdgui.tables.table import Table
from wdgui.tables.writers import write_table
from wdgui.text.flags import without_flags
from wdgui.words import listed

MOST_BYTES_SHOWN = 32 * 2**20
NOTE_LINES = 5


def is_large(paths: Sequence[Path]) -> bool:
    try:
        files = [file for path in paths for file in (path.iterdir() if is_a_folder(path) else [path])]
        return sum(file.stat().st_size for file in files if file.is_file()) > MOST_BYTES_SHOWN
    except OSError:  # the reader says what is wrong
        return False


def _reference(run: Run, path: str) -> Table | None:
    trained = run.dataset.table
    return read_reference(replace(trained.recipe.settings, join=path), trained.reading) if path else None


def _hint(run: Run) -> str:
    """Say what new files must hold."""
    needs = f"They need the columns {listed([each.name for each in inputs_of(run.model.features)])}."
    if run.dataset.table.recipe.settings:
        needs = "They go through the run's recipe, so give them as the training files were."
    if run.dataset.table.recipe.key:
        needs += "\nDrop a table to join along with them, and it replaces the one that was joined in training."
    return f"Drop files or a folder here.\n\n{needs}"


class FilesPage(QWidget):
    def __init__(self, run: Run, worker: Worker, outputs: OutputFiles) -> None:
        super().__init__()
        self._run, self._outputs = run, outputs
        self._paths: Sequence[Path] = ()
        self._join = ""  # a newer table to join, which came with them
        self.prediction: Prediction | None = None
        self.files = styled(button("&Open files…", self._choose_files), "primary")
        self.folder = button("Open fol&der…", self._choose_folder)
        self.save = button("&Save…", self._save)
        self.report = button("&Report…", self._report)
        self.caption, self.job_bar, self.view = Text(), JobBar(worker), ResultView(run)
        self.hint = styled(Text(HEADING, text=_hint(run)), "muted")
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.notes = QPlainTextEdit(readOnly=True)
        self.notes.setAccessibleName("Notes on the predictions")
        above = hbox(self.files, self.folder, (self.caption, 1), self.save, self.report)
        self.setLayout(vbox(above, self.job_bar, (self.hint, 1), (self.view, 1), self.notes, margins=USUAL))
        self.job_bar.changed.connect(self._update)
        self._clear("No file yet")

    def predict(self, paths: Sequence[Path]) -> None:
        """Show the predictions for the files; or, if they are large, ask where to write them."""
        data, self._join = split_drop(paths) if self._run.dataset.table.recipe.key else (paths, "")
        run, paths = self._run, [Path(path) for path in data]
        self._paths, join = paths, self._join
        name = paths[0].name + (f" and {len(paths) - 1:,} more" if paths[1:] else "")

        def work(job: BackgroundJob) -> Result | None:
            if is_large(paths):
                return None
            table = read_like(paths, run.dataset.table.reading, watch=job.watch)
            return Result.of(run, predict_table(run, table, reference=_reference(run, join)))

        self._clear(name)
        self.job_bar.start(
            f"Predicting {name}…", work, lambda found: self._show(name, found) if found else self._stream()
        )

    def forecast(self) -> None:
        run, table = self._run, self._run.dataset.table
        self._clear(name := table.source if run.model.features.ahead else f"{table.source}, continued past its end")
        self.job_bar.start(
            "Forecasting…", lambda _: Result.of(run, predict_table(run, table)), lambda found: self._show(name, found)
        )

    def _choose_files(self) -> None:
        if names := QFileDialog.getOpenFileNames(self, "Predict the rows of files", str(self._outputs.folder))[0]:
            self.predict([Path(name) for name in names])

    def _choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "Predict the tables in a folder", str(self._outputs.folder)):
            self.predict([Path(name)])

    def _clear(self, caption: str) -> None:
        self.prediction = None
        self.caption.say(caption)
        self.view.take(None)
        self.hint.show()
        self._note(())
        self._update()

    def _update(self) -> None:
        busy = "Wait for the file under way, or cancel it." if self.job_bar.busy else ""
        lacking = busy or ("" if self.prediction else "There are no predictions yet: open a file first.")
        allow(self.save, lacking, "Write the rows with their predictions as a table.")
        allow(self.report, lacking, "Write the plots, the rounded predictions and the model's error as one HTML page.")
        for control in (self.files, self.folder):
            allow(control, busy)

    def _note(self, notes: Sequence[str]) -> None:
        self.notes.setPlainText(without_flags("\n".join(notes)))
        self.notes.setFixedHeight(min(2 * len(notes), NOTE_LINES) * self.fontMetrics().lineSpacing() + 12)
        self.notes.setVisible(bool(notes))

    def _show(self, name: str, result: Result) -> None:
        prediction = self.prediction = result.prediction
        self.caption.say(f"{name}: {len(prediction.table):,} rows")
        self.hint.hide()
        self.view.take(result)
        above = {f"Warning: {warning.text}" for warning in prediction.warnings}
        self._note([note for note in prediction.notes if note not in above])
        self._update()
        QTimer.singleShot(0, self, self._scroll)  # once the plots and the notes have taken their room

    def _scroll(self) -> None:
        """The error and the forecasts come last, after the notes on the reading."""
        self.notes.moveCursor(QTextCursor.MoveOperation.End)
        if self._run.model.features.lags:
            self.view.grid.scrollToBottom()

    def _write(
        self, title: str, suffix: str, work: Callable[[Path, BackgroundJob], Any], done: Callable[[Path, Any], object]
    ) -> None:
        name = f"{self._paths[0].stem}_predicted{suffix}" if self._paths else file_name(self._run, f"_forecast{suffix}")
        inputs = [*self._paths, *map(Path, filter(None, [self._join]))]
        self._outputs.write(self.job_bar, title, name, work, done, inputs, self._run)

    def _save(self) -> None:
        if prediction := self.prediction:
            self._write(
                "Save the predictions",
                ".csv",
                lambda path, job: write_table(prediction.table, path, job.watch, plain_wholes=True),
                lambda path, _: self.job_bar.say(f"Wrote {len(prediction.table):,} rows to {path}."),
            )

    def _report(self) -> None:
        if prediction := self.prediction:
            self._write(
                "Write the report of the predictions",
                ".html",
                lambda path, _: write_predictions_report(self._run, prediction, path),
                lambda path, _: self.job_bar.say(f"Wrote the report to {path}.", offered=path),
            )

    def _stream(self) -> None:
        run, paths, join = self._run, self._paths, self._join

        def done(path: Path, notes: Sequence[str]) -> None:
            self.job_bar.say(notes[-1])
            self._note(notes[:-1])

        self.job_bar.say("These rows are too many to show, so their predictions go straight to a file.")
        self._write(
            "Too many rows to show: write their predictions to",
            ".csv",
            lambda path, job: predict_files(run, paths, path, watch=job.watch, reference=_reference(run, join)),
            done,
        )
