"""A file's lines as they are written, with those that were read marked, and the means to pick others."""

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractListModel, Qt, QTimer, Signal
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QListView, QWidget

from wdgui.gui.controls.building import button, configured, hbox, vbox
from wdgui.gui.controls.labels import Caption, allow
from wdgui.gui.plotting.items import qt_colour
from wdgui.gui.theme import TIGHT
from wdgui.plots.colours import GREEN, ORANGE, faded

if TYPE_CHECKING:
    from wdgui.tables.readers.text.preview import RawText

HEADER_COLOUR, DATA_COLOUR = faded(ORANGE, 90), faded(GREEN, 50)
LINES_ABOVE = 3  # that are in view above the table's first


class LinesModel(QAbstractListModel):
    text: "RawText | None" = None

    def take(self, text: "RawText | None") -> None:
        self.beginResetModel()
        self.text = text
        self._longest = max((len(_shown(1, line)) for line in text.lines), default=0) if text else 0
        self.endResetModel()

    def rowCount(self, parent: Any = None) -> int:
        return len(self.text.lines) if self.text else 0

    def data(self, index: Any, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        text, number = self.text, index.row() + 1
        if text and role == Qt.ItemDataRole.DisplayRole:  # all are as long, since Qt measures only one
            return _shown(number, text.lines[index.row()]).ljust(self._longest)
        if text and role == Qt.ItemDataRole.BackgroundRole and (number in text.header or number in text.data):
            return qt_colour(HEADER_COLOUR if number in text.header else DATA_COLOUR)
        return None


def _shown(number: int, line: str) -> str:
    return f"{number:4} │ " + line.replace("\t", " → ")


class RawTextView(QWidget):
    picked = Signal(str)  # for the setting `lines`

    def __init__(self) -> None:
        super().__init__()
        self.model, self.caption = LinesModel(self), Caption()
        self.list = configured(QListView(), accessibleName="The file's lines", uniformItemSizes=True)
        self.list.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.list.setSelectionMode(QListView.SelectionMode.ContiguousSelection)
        self.list.setModel(self.model)
        self.list.selectionModel().selectionChanged.connect(self._offer)
        self.pick = button("", lambda: self.picked.emit(self._selected()))
        self.setLayout(vbox((self.list, 1), hbox((self.caption, 1), self.pick), spacing=TIGHT))

    def take(self, text: "RawText | None") -> None:
        if text != self.model.text:
            self.model.take(text)
            QTimer.singleShot(0, self, self._show_table)  # once it has been laid out
        marks = " Orange is the header, and green the rows." if text and text.data else ""
        self.caption.say(f"{text.source}.{marks} To read other lines, click the first, or drag." if text else "")
        self._offer()

    def _show_table(self) -> None:
        if (text := self.model.text) and text.data:
            first = min(text.header.start if text.header else text.data.start, len(text.lines))
            self.list.scrollTo(self.model.index(max(first - 1 - LINES_ABOVE, 0)), QListView.ScrollHint.PositionAtTop)

    def _selected(self) -> str:
        """A single line, or lines that reach the last one shown, stand for all from there to the end."""
        numbers = [index.row() + 1 for index in self.list.selectedIndexes()]
        if not numbers:
            return ""
        first, last = min(numbers), max(numbers)
        return f"{first}-" if last in (first, self.model.rowCount()) else f"{first}-{last}"

    def _offer(self) -> None:
        first, _, last = self._selected().partition("-")
        self.pick.setText(f"Read lines {first} to {last or 'the end'}" if first else "Read these lines")
        allow(self.pick, "" if first else "Select the table's lines first, with its header.")
