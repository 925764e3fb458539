"""The views that the studies' windows share: a table of texts, and tabs that redraw their plots."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFileDialog, QGridLayout, QHeaderView, QTabWidget, QTreeWidget, QTreeWidgetItem, QWidget

from wdgui.gui.labels import Text
from wdgui.gui.plotting.view import PlotView
from wdgui.plots.colours import GREY
from wdgui.studies.tables import Cells

REDRAW_MS = 20  # one plot each time, so that no turn of the event loop is long
PUBLISHED = ("paper", "slides")


def ask_for_session(parent: QWidget, suggested: Path) -> Path | None:
    name, _ = QFileDialog.getSaveFileName(
        parent,
        "Keep the runs in a session (an existing one is continued)",
        str(suggested),
        "Sessions (*.h5)",
        options=QFileDialog.Option.DontConfirmOverwrite,
    )
    return Path(name if Path(name).suffix else f"{name}.h5") if name else None


class CellTable(QTreeWidget):
    """A table of texts. Lines and columns that are the publication's are grey."""

    def __init__(self, name: str, cells: Cells) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setRootIsDecorated(False)
        self.setAlternatingRowColors(True)
        self.setStyleSheet("QTreeView::item { padding: 4px 6px }")
        self.lines: list[QTreeWidgetItem] = []
        self.fill(cells)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.header().setStretchLastSection(False)

    def fill(self, cells: Cells) -> None:
        headings, *lines = cells
        self.setHeaderLabels(headings)
        if len(lines) != len(self.lines):
            self.clear()
            self.lines = [QTreeWidgetItem(self) for _ in lines]
        for item, line in zip(self.lines, lines, strict=True):
            for column, text in enumerate(line):
                item.setText(column, text)
                if headings[column] in PUBLISHED or line[1].startswith(PUBLISHED):
                    item.setForeground(column, QColor(GREY))


class Tabs(QTabWidget):
    """`draw` is called for each plot of the tab on show, after `refresh` or a change of tab."""

    def __init__(self, draw: Callable[[PlotView], None]) -> None:
        super().__init__()
        self.stale: list[PlotView] = []
        self._draw = draw
        self._timer = QTimer(self, singleShot=True, interval=REDRAW_MS)
        self._timer.timeout.connect(self._draw_one)
        self.currentChanged.connect(self.refresh)

    def add(self, title: str, widgets: Sequence[QWidget], columns: int) -> None:
        grid = QGridLayout(page := QWidget())
        for index, widget in enumerate(widgets):
            row, column = divmod(index, columns)
            grid.addWidget(widget, row, column)
            grid.setRowStretch(row, int(not isinstance(widget, Text)))
            grid.setColumnStretch(column, 1)
        self.addTab(page, title)

    def refresh(self) -> None:
        self.stale = self.currentWidget().findChildren(PlotView)
        self._timer.start()

    def _draw_one(self) -> None:
        if self.stale:
            self._draw(self.stale.pop(0))
            self._timer.start()
