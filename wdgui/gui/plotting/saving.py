"""Copying and saving a plot. It is drawn in another thread, and `Saver.said` tells how that ended."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QWidget

from wdgui.errors import UserError
from wdgui.files import exists
from wdgui.plots.description import Plot
from wdgui.plots.numbers import numbers_of
from wdgui.tables.writers.csv_file import write_csv

FIGURE_FILTERS = {"SVG drawing (*.svg)": ".svg", "PDF drawing (*.pdf)": ".pdf", "PNG image, 300 dpi (*.png)": ".png"}
TABLE_FILTERS = {"CSV table (*.csv)": ".csv"}


def image_of(plot: Plot, dots_an_inch: float | None = None) -> QImage:
    from wdgui.plots.paper import rendered

    return QImage.fromData(rendered(plot, ".png", dots_an_inch))


def _write_figure(plot: Plot, path: str) -> None:
    from wdgui.plots.paper import save_figure

    save_figure(plot, path)


class Saver(QObject):
    """`pending` counts what is under way."""

    said = Signal(str)
    _ended = Signal(object, object)  # what takes a result, and that result

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._widget, self.pending = parent, 0
        self._ended.connect(self._deliver)

    def copy(self, plot: Plot) -> None:
        def copied(image: QImage) -> None:
            QApplication.clipboard().setImage(image)
            self.said.emit("Copied the figure.")

        self.said.emit("Copying…")
        self.run(lambda: image_of(plot), copied)

    def save_figure(self, plot: Plot) -> None:
        self._ask_and_save(FIGURE_FILTERS, lambda path: _write_figure(plot, path), plot.title)

    def save_numbers(self, plot: Plot) -> None:
        self._ask_and_save(TABLE_FILTERS, lambda path: write_csv(numbers_of(plot), path), plot.title)

    def run(self, work: Callable[[], Any], done: Callable[[Any], Any]) -> None:
        """Do the work in another thread, and give its result to `done` in this one."""

        def in_thread() -> None:
            outcome: tuple[Callable[[Any], Any], Any] = self.said.emit, ""  # after a fault
            try:
                outcome = done, work()
            except UserError as error:
                outcome = self._refuse, str(error)
            finally:
                with suppress(RuntimeError):  # the plot's window has been closed
                    self._ended.emit(*outcome)

        self.pending += 1
        Thread(target=in_thread).start()

    def _deliver(self, take: Callable[[Any], Any], result: Any) -> None:
        self.pending -= 1
        take(result)

    def _refuse(self, message: str) -> None:
        self.said.emit("")
        box = QMessageBox(QMessageBox.Icon.Warning, "Not saved", message, parent=self._widget)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()

    def _ask_and_save(self, filters: dict[str, str], save: Callable[[str], None], title: str) -> None:
        """Ask for a file, whose name gets the chosen kind's ending if it has none."""
        name = re.sub(r"\W+", "_", title.partition(":")[0].lower()).strip("_") or "plot"
        chosen, kind = QFileDialog.getSaveFileName(self._widget, "Save the plot", name, ";;".join(filters))

        def write() -> str:
            path = chosen
            if Path(path).suffix.lower() not in filters.values() and exists(path := path + filters[kind]):
                raise UserError(f"{path} exists already. To replace it, choose it by its whole name.")
            save(path)
            return f"Saved {Path(path).name}."

        if chosen:
            self.said.emit("Saving…")
            self.run(write, self.said.emit)
