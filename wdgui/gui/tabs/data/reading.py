"""The controls that override how a file is read, and what helps to set them."""

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import QLabel, QTreeWidget, QTreeWidgetItem, QWidget

from wdgui.gui.controls.building import configured, hbox, hidden, stretch_first_column, styled
from wdgui.gui.controls.labels import tip
from wdgui.gui.panels.disclosure import Disclosure
from wdgui.gui.panels.fields import field_for
from wdgui.gui.state.settings import EditedReading
from wdgui.gui.theme import GAP, TIGHT
from wdgui.plots.labels import elided
from wdgui.settings import ReadingSettings, Setting, declarations
from wdgui.tables.readers import Entry
from wdgui.tables.table import Table

TYPING_PAUSE_MS = 400
CONTROL_WIDTH = 112
MOST_ENTRIES = 5000
SELECTS = Qt.ItemDataRole.UserRole


class ReadingBar(QWidget):
    """Folded away by `switch`, which its owner lays out. `pause` times out once the user has stopped typing."""

    def __init__(self, reading: EditedReading) -> None:
        super().__init__()
        self._reading = reading
        self._settings = [setting for setting in declarations(ReadingSettings) if not setting.many]
        self.fields = {setting.name: field_for(setting) for setting in self._settings}
        self.labels = {setting.name: QLabel(setting.label) for setting in self._settings}
        self.pause = QTimer(self, singleShot=True)
        self.switch = Disclosure("How the file is read")
        self.switch.toggled.connect(self._arrange)
        self._offered: tuple[str, ...] = ()
        self.setLayout(layout := hbox(spacing=TIGHT))
        for setting in self._settings:
            field = self.fields[setting.name]
            field.widget.setMaximumWidth(CONTROL_WIDTH)
            field.widget.setMinimumWidth(CONTROL_WIDTH // 2)
            field.changed.connect(lambda _, setting=setting: self._entered(setting))
            layout.addWidget(self.labels[setting.name])
            layout.addWidget(field.widget, 120 if setting.choices else 90)  # a list needs room for its arrow
            layout.addSpacing(GAP)
        layout.addStretch(1)

    def _entered(self, setting: Setting) -> None:
        self._reading.enter(**{setting.name: self.fields[setting.name].get()})
        self.pause.start(0 if setting.choices else TYPING_PAUSE_MS)

    def offer(self, names: tuple[str, ...]) -> None:
        """Show those settings of the file in view that have a say in it."""
        self._offered = names
        self._arrange()
        for setting in self._settings:
            field = self.fields[setting.name]
            if not self._reading.pending:
                with QSignalBlocker(field.widget):
                    value = self._reading.entries[setting.name]
                    field.put(value.partition(" ")[0] if setting.name == "lines" else value)  # without its landmarks

    def _arrange(self) -> None:
        """One that is set stays in view."""
        entries = self._reading.entries
        wanted = [each for each in self._settings if self.switch.isChecked() or entries[each.name] != each.default]
        shown = {each.name for each in wanted if each.name in self._offered}
        for name, field in self.fields.items():
            field.widget.setVisible(name in shown)
            self.labels[name].setVisible(name in shown)
        self.switch.setVisible(bool(self._offered))
        self.setVisible(bool(shown))

    def point_to(self, setting: str) -> None:
        for name, label in self.labels.items():
            styled(label, "warning" if name == setting else "")


class EntryTree(QTreeWidget):
    """The tables and arrays of a file, where there is a choice. Folded away by `switch`, which its owner lays out."""

    picked = Signal(object)  # the names, for `select`

    def __init__(self) -> None:
        super().__init__()
        configured(self, accessibleName="Tables in the file", indentation=12, uniformRowHeights=True)
        self.setHeaderLabels(["In the file", "Shape"])
        self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.setFixedWidth(230)
        stretch_first_column(self)
        self.items_by_name: dict[str, QTreeWidgetItem] = {}
        self._entries: tuple[Entry, ...] = ()
        self._assumed = False  # the selection is the reader's, which a click on it confirms
        self.itemSelectionChanged.connect(self._selected)
        self.itemClicked.connect(lambda _: self._selected() if self._assumed else None)
        self.switch = hidden(Disclosure(""))
        self.switch.toggled.connect(self.setVisible)
        self.hide()

    def take(self, entries: tuple[Entry, ...], selected: tuple[str, ...], table: Table | None) -> None:
        """`table` is what was read, if anything was. Where the reader chose it, a note or its shape tells which."""
        tables = [entry for entry in entries if entry.is_table]
        all_read = table and not selected and len(tables) < 2 and all(e.shape[:1] == (len(table),) for e in entries)
        self._assumed = not selected
        if table and not selected:
            alike = tuple(entry.name for entry in tables if entry.shape == (len(table), len(table.columns)))
            taken = tuple(note.values["taken"] for note in table.notes if note.code == "other_tables")
            selected = taken[:1] or (alike if len(alike) == 1 else ())
        with QSignalBlocker(self):
            if entries != self._entries:
                self._fill(entries)
            for name, item in self.items_by_name.items():
                item.setSelected(name in selected)
        has_choice, name = len(entries) > 1 and not all_read, elided(", ".join(selected), 30).replace("&", "&&")
        self.switch.setText(f'Table "{name}": choose another' if name else "Choose what to read")
        self.switch.setVisible(has_choice)
        self.switch.setChecked(has_choice and (self.switch.isChecked() or table is None))

    def _fill(self, entries: tuple[Entry, ...]) -> None:
        self.clear()
        self._entries, self.items_by_name = entries, {}
        for entry in entries[:MOST_ENTRIES]:
            item = self._item(entry.name)
            item.setText(1, " × ".join(f"{size:,}" for size in entry.shape))
            item.setData(0, SELECTS, entry.name)
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsSelectable)
            hint = "" if entry.is_table else ". Ctrl+click puts arrays side by side."
            item.setToolTip(0, tip(entry.name + hint))
        if len(entries) > MOST_ENTRIES:
            self._item(f"and {len(entries) - MOST_ENTRIES:,} more")
        self.expandAll()

    def _item(self, name: str) -> QTreeWidgetItem:
        if name not in self.items_by_name:
            above, _, own = name.rpartition("/")
            item = self.items_by_name[name] = QTreeWidgetItem([own or "(top level)"])
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)
            (self._item(above) if above else self.invisibleRootItem()).addChild(item)
        return self.items_by_name[name]

    def _selected(self) -> None:
        chosen = {item.data(0, SELECTS) for item in self.selectedItems()}
        if chosen:
            self._assumed = False
            self.picked.emit(tuple(entry.name for entry in self._entries if entry.name in chosen))
