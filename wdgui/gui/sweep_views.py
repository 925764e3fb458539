"""The sweep window's parts: the settings to vary, and the sortable table of runs."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QPushButton, QTreeWidget, QTreeWidgetItem, QWidget

from wdgui.gui.labels import tip
from wdgui.settings import ALL_SETTINGS
from wdgui.studies.sweep.results import Row, table
from wdgui.studies.sweep.variations import Variation

HINT = "Values parted by commas; bracket one that holds commas, as in 4, 8, [9,9]"


class Variations(QWidget):
    """A line for each setting to vary. One without values is passed over."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[tuple[QComboBox, QLineEdit]] = []
        self.more = QPushButton("Vary a&nother")
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setColumnStretch(1, 1)
        self._grid.addWidget(self.more, 0, 2)
        self.more.clicked.connect(lambda: self.add("seed"))
        self.add("hidden", "4, 8, 16")
        self.add("lambda_")

    def add(self, name: str, text: str = "") -> None:
        choice, values = QComboBox(), QLineEdit(text)
        choice.setAccessibleName("Setting to vary")
        values.setAccessibleName("Its values")
        for setting in ALL_SETTINGS.values():
            choice.addItem(setting.label, setting.name)

        def explain() -> None:
            setting = ALL_SETTINGS[choice.currentData()]
            values.setPlaceholderText(", ".join(setting.choices) if setting.choices else HINT)
            values.setToolTip(tip(f"{setting.help} {HINT}."))

        choice.currentIndexChanged.connect(explain)
        choice.setCurrentIndex(choice.findData(name))
        for column, widget in enumerate((choice, values)):
            self._grid.addWidget(widget, len(self.lines), column)
        self.lines.append((choice, values))

    def read(self) -> list[Variation]:
        return [Variation.of(choice.currentData(), text.text()) for choice, text in self.lines if text.text().strip()]


class RowItem(QTreeWidgetItem):
    """It sorts by the values behind its texts."""

    def __init__(self, row: Row, texts: list[str], place: int) -> None:
        super().__init__(texts)
        self.row, self.place = row, place
        run = row.run
        measured = (row.validation_error, run.training.lambda_, run.seconds) if run else (None,) * 3
        self._values = [row.trial.data, *row.trial.values.values(), *measured, row.note]
        self.setToolTip(len(texts) - 1, tip(row.note) if row.note else "")

    def key(self, column: int) -> tuple[bool, object]:
        value = self._values[column - 1] if column else self.place
        return value is None, value

    def __lt__(self, other: QTreeWidgetItem) -> bool:
        assert isinstance(other, RowItem)
        column = self.treeWidget().sortColumn()
        return self.key(column) < other.key(column)


class RowTable(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Runs of the sweep")
        self.setRootIsDecorated(False)
        self.setAlternatingRowColors(True)
        self.setUniformRowHeights(True)
        self.setSortingEnabled(True)
        self.sortByColumn(0, Qt.SortOrder.AscendingOrder)
        self.fill([])

    @property
    def chosen(self) -> Row | None:
        item = self.currentItem()
        return item.row if isinstance(item, RowItem) else None

    def fill(self, rows: Sequence[Row]) -> None:
        """Show ranked rows. The selection follows the leader, unless the user has moved it to another run."""
        current = self.currentItem()
        kept = current.row.trial if isinstance(current, RowItem) and current.place else None
        headings, *cells = table(rows)
        lines = [RowItem(row, cells[place], place) for place, row in enumerate(rows)]
        with QSignalBlocker(self):
            self.clear()
            self.setColumnCount(len(headings))
            self.setHeaderLabels(headings)
            self.addTopLevelItems(lines)
            if lines:
                self.setCurrentItem(next((line for line in lines if line.row.trial is kept), lines[0]))
        for column in range(len(headings)):
            self.resizeColumnToContents(column)
