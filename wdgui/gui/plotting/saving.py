"""Asking where to save a plot, and saving it in another thread."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Thread

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from wdgui.errors import UserError
from wdgui.files import exists
from wdgui.plots.description import Plot
from wdgui.plots.numbers import numbers_of
from wdgui.tables.writers.csv_file import write_csv

FIGURE_FILTERS = {"SVG drawing (*.svg)": ".svg", "PDF drawing (*.pdf)": ".pdf", "PNG image, 300 dpi (*.png)": ".png"}
TABLE_FILTERS = {"CSV table (*.csv)": ".csv"}


def ask_to_save_figure(parent: QWidget, plot: Plot) -> None:
    def save(path: str) -> None:
        from wdgui.plots.paper import save_figure

        save_figure(plot, path)

    _ask_and_save(parent, FIGURE_FILTERS, save, plot.title)


def ask_to_save_numbers(parent: QWidget, plot: Plot) -> None:
    _ask_and_save(parent, TABLE_FILTERS, lambda path: write_csv(numbers_of(plot), path), plot.title)


class SaveFailureBox(QMessageBox):
    """Stays unseen unless a save in another thread ends with a message."""

    ended = Signal(str)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(QMessageBox.Icon.Warning, "Not saved", "", parent=parent)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.ended.connect(self._tell)

    def _tell(self, message: str) -> None:
        self.setText(message)
        if message:
            self.open()
        else:
            self.deleteLater()


def _ask_and_save(parent: QWidget, filters: dict[str, str], save: Callable[[str], None], title: str) -> None:
    """Ask for a file, whose name gets the chosen kind's ending if it has none, and save it in another thread."""
    name = re.sub(r"\W+", "_", title.partition(":")[0].lower()).strip("_") or "plot"
    chosen, kind = QFileDialog.getSaveFileName(parent, "Save the plot", name, ";;".join(filters))

    def write(box: SaveFailureBox) -> None:
        path, message = chosen, ""
        try:
            if Path(path).suffix.lower() not in filters.values() and exists(path := path + filters[kind]):
                raise UserError(f"{path} exists already. To replace it, choose it by its whole name.")
            save(path)
        except UserError as error:
            message = str(error)
        with suppress(RuntimeError):  # the plot's window has been closed
            box.ended.emit(message)

    if chosen:
        Thread(target=write, args=(SaveFailureBox(parent),)).start()
