"""A menu in which to tick the items of a setting, opened by a button in its line of text."""

from collections.abc import Callable, Iterable
from itertools import islice

from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import QMenu

from wdgui.gui.panels.disclosure import ARROW
from wdgui.gui.panels.fields import add_button
from wdgui.gui.panels.panel import Panel
from wdgui.gui.theme import icon
from wdgui.plots.labels import elided

MOST_OFFERED = 500


class Picker(QMenu):
    def __init__(self, panel: Panel, name: str, purpose: str, items: Callable[[], Iterable[str]], instead: str) -> None:
        """`instead` says what to do while there are no items."""
        super().__init__(panel)
        self._edited, self._edit, self._name = panel.edited, panel.control_for(name), name
        self._items, self._instead = items, instead
        self.all_text = ""  # of an entry that ticks every item, where that makes sense
        self.setStyleSheet("QMenu { menu-scrollable: 1 }")  # a behaviour, which the theme leaves alone
        self.triggered.connect(self._toggle)
        self.button = add_button(self._edit, QIcon(icon("down").pixmap(ARROW)), purpose)
        self.button.triggered.connect(self._offer)

    def _offer(self) -> None:
        chosen = self._edited.parsed(self._name)
        self.clear()
        items = tuple(islice(self._items(), MOST_OFFERED))
        entries = [(self.all_text, items)] if self.all_text and 1 < len(items) < MOST_OFFERED else []
        for text, own in (*entries, *((elided(item, 40).replace("&", "&&"), (item,)) for item in items)):
            action = self.addAction(text)
            action.setData(list(own))
            action.setCheckable(True)
            action.setChecked(set(own) <= set(chosen))
        if self.isEmpty():
            self.addAction(self._instead).setEnabled(False)
        self.popup(self._edit.mapToGlobal(self._edit.rect().bottomLeft()))

    def _toggle(self, action: QAction) -> None:
        others = tuple(item for item in self._edited.parsed(self._name) if item not in action.data())
        self._edited.assign(**{self._name: (*others, *action.data()) if action.isChecked() else others})
