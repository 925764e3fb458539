"""Plots in as many rows and columns as there is room for. Those left over share the last place, under small tabs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QRect, QSignalBlocker, QSize
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QTabBar, QWidget

from wdgui.gui.controls.building import configured, styled
from wdgui.plots.runs.catalogue import Shape

ROW_HEIGHT, COLUMN_WIDTH, MOST_COLUMNS = 270, 270, 3  # the least of each, in pixels
SHARES = {Shape.ANY: 1, Shape.SQUARE: 1.3, Shape.WIDE: 1.6}  # of a row's width
FIRST_SHARE = 0.45  # of the width, for a plot beside two rows of others
SQUARE_SHORTFALL = 10  # pixels by which a square plot, with its texts, is less wide than tall


@dataclass(frozen=True)
class GridEntry:
    widget: QWidget  # a child of the grid
    tab: str
    shape: Shape
    height_for: Callable[[int], int] = field(compare=False)  # the least, at a width


class PlotGrid(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._rows: list[list[GridEntry]] = []
        self.tabs = configured(QTabBar(self), accessibleName="More plots", expanding=False, drawBase=False)
        self.tabs.hide()
        self.singly = QAction("One plot at a time", self, checkable=True)
        self.singly.toggled.connect(self.place)
        styled(self, "surface")
        self.tabs.currentChanged.connect(self.place)

    def take(self, rows: Sequence[Sequence[GridEntry]]) -> None:
        """Show these entries and no others, in these rows if they fit."""
        earlier, self._rows = self._rows, [list(row) for row in rows if row]
        if self._rows != earlier:
            for gone in {*_flat(earlier)} - {*_flat(self._rows)}:
                gone.widget.hide()
            self.place()

    def minimumSizeHint(self) -> QSize:
        return QSize(COLUMN_WIDTH, ROW_HEIGHT)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.place()

    def place(self) -> None:
        boxes, sharing = self._beside_first(), list[GridEntry]()
        if not boxes:
            rows, sharing = self._fitted()
            boxes = _boxes(rows, self.rect())
        self._offer([entry.tab for entry in sharing])
        if sharing:
            last = boxes[sharing[0]]
            self.tabs.setGeometry(last.left(), last.top(), last.width(), self.tabs.sizeHint().height())
            boxes |= dict.fromkeys(sharing, last.adjusted(0, self.tabs.height(), 0, 0))
        for entry, box in boxes.items():
            entry.widget.setGeometry(box)
            entry.widget.setVisible(entry not in sharing or sharing.index(entry) == self.tabs.currentIndex())

    def _beside_first(self) -> dict[GridEntry, QRect]:
        """Give the first plot the whole height, and the others two rows beside it, if they fit there."""
        entries = _flat(self._rows)
        if len(entries) < 3 or self.singly.isChecked():
            return {}
        side, middle = round(FIRST_SHARE * self.width()), (len(entries) + 1) // 2
        if entries[0].shape is Shape.SQUARE:
            side = min(side, self.height() - SQUARE_SHORTFALL)
        others = _boxes([entries[1:middle], entries[middle:]], self.rect().adjusted(side, 0, 0, 0))
        if any(
            box.width() < COLUMN_WIDTH or box.height() < each.height_for(box.width()) for each, box in others.items()
        ):
            return {}
        return {entries[0]: QRect(0, 0, side, self.height()), **others}

    def _fitted(self) -> tuple[list[list[GridEntry]], list[GridEntry]]:
        """Return the rows to show, and the entries that share their last place."""
        down, across = max(self.height() // ROW_HEIGHT, 1), int(np.clip(self.width() // COLUMN_WIDTH, 1, MOST_COLUMNS))
        if self.singly.isChecked():
            down = across = 1
        if len(self._rows) <= down and all(len(row) <= across for row in self._rows):
            return self._rows, []
        entries = _flat(self._rows)
        count = min(len(entries), down * across)
        rows = [[entries[place] for place in row] for row in np.array_split(range(count), -(-count // across))]
        return rows, entries[count - 1 :] if count < len(entries) else []

    def _offer(self, titles: list[str]) -> None:
        """The chosen tab lasts while its title does."""
        present = [self.tabs.tabText(index) for index in range(self.tabs.count())]
        if titles != present:
            chosen = self.tabs.tabText(self.tabs.currentIndex())
            with QSignalBlocker(self.tabs):
                for _ in present:
                    self.tabs.removeTab(0)
                for title in titles:
                    self.tabs.addTab(title)
                self.tabs.setCurrentIndex(titles.index(chosen) if chosen in titles else 0)
            self.tabs.setVisible(bool(titles))


def _flat(rows: list[list[GridEntry]]) -> list[GridEntry]:
    return [entry for row in rows for entry in row]


def _boxes(rows: list[list[GridEntry]], room: QRect) -> dict[GridEntry, QRect]:
    boxes = {}
    for number, row in enumerate(rows):
        top, bottom = (room.height() * each // len(rows) for each in (number, number + 1))
        edges = np.cumsum([room.left(), *_widths(row, room.width(), bottom - top)]).round().astype(int).tolist()
        for entry, left, right in zip(row, edges, edges[1:], strict=False):
            boxes[entry] = QRect(left, top, right - left, bottom - top)
    return boxes


def _widths(row: list[GridEntry], width: int, height: int) -> list[float]:
    """A square plot takes no more than it can fill, and leaves the rest to the others."""
    shares = np.array([SHARES[entry.shape] for entry in row])
    square = np.array([entry.shape is Shape.SQUARE for entry in row])
    widths = width * shares / shares.sum()
    if not all(square):
        widths[square] = widths[square].clip(max=height - SQUARE_SHORTFALL)
        widths[~square] *= (width - widths[square].sum()) / widths[~square].sum()
    return widths.tolist()
