"""The list of suspect values, each with a box that leaves it out."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from wdgui.data.columns.codes import is_sentinel
from wdgui.data.quality.suspects import Suspect
from wdgui.gui.controls.building import button, configured, hbox, vbox
from wdgui.gui.controls.labels import Caption
from wdgui.gui.theme import TIGHT
from wdgui.text.notes import sentence


class SuspectList(QWidget):
    """The boxes mirror the settings `exclude`, `missing` and `measured`: a click only asks for those to be changed."""

    change_asked = Signal(object, object, object)  # the mask of excluded rows, the missing numbers and the measured
    row_picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.list = configured(QListWidget(), accessibleName="Suspect values", wordWrap=True, spacing=2)
        self.all = button("Leave all out", lambda: self._ask(self.suspects, not all(map(self._is_out, self.suspects))))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.suspects: Sequence[Suspect] = ()
        self._excluded = np.zeros(0, bool)
        self._missing: tuple[float, ...] = ()
        self._measured: tuple[float, ...] = ()
        below = hbox((Caption("Ticked ones are left out."), 1), self.all)
        self.setLayout(vbox(self.list, below, spacing=TIGHT))
        self.list.itemChanged.connect(self._ticked)
        self.list.itemClicked.connect(lambda item: self.row_picked.emit(int(self._suspect(item).rows[0])))

    def take(self, suspects: Sequence[Suspect]) -> None:
        self.suspects = suspects
        self.list.clear()
        self.list.addItems([sentence(suspect.note) for suspect in suspects])

    def leave_out(self, excluded: np.ndarray, missing: tuple[float, ...], measured: tuple[float, ...]) -> None:
        self._excluded, self._missing, self._measured = excluded, missing, measured
        states = [self._is_out(suspect) for suspect in self.suspects]
        with QSignalBlocker(self.list):
            for place, out in enumerate(states):
                self.list.item(place).setCheckState(Qt.CheckState.Checked if out else Qt.CheckState.Unchecked)
        self.all.setText("Bring all back" if all(states) else "Leave all out")

    def codes_out(self) -> tuple[float, ...]:
        """Return the evident codes that are left out, and that no column measures."""
        return tuple(each.code for each in self.suspects if each.code and each.missing and self._is_out(each))

    def _suspect(self, item: QListWidgetItem) -> Suspect:
        return self.suspects[self.list.row(item)]

    def _is_out(self, suspect: Suspect) -> bool:
        if suspect.code is not None and not is_sentinel(np.array(suspect.code), self._measured):
            return True
        return bool(self._excluded[suspect.rows].all()) if suspect.missing is None else suspect.missing in self._missing

    def _ticked(self, item: QListWidgetItem) -> None:
        self._ask([self._suspect(item)], item.checkState() == Qt.CheckState.Checked)

    def _ask(self, chosen: Sequence[Suspect], out: bool) -> None:
        codes = [suspect.code for suspect in chosen if suspect.code is not None]
        numbers = [suspect.missing for suspect in chosen if suspect.missing is not None and suspect.code is None]
        missing = [number for number in self._missing if number not in numbers + codes] + (numbers if out else [])
        measured = [number for number in self._measured if not is_sentinel(np.array(number), codes)]
        measured += [] if out else codes
        asked, held = np.zeros_like(self._excluded), np.zeros_like(self._excluded)
        for suspect in (suspect for suspect in self.suspects if suspect.missing is None and suspect.code is None):
            if suspect in chosen:
                asked[suspect.rows] = True
            elif self._is_out(suspect):
                held[suspect.rows] = True
        # A row that another ticked suspect names stays out, unless nothing at all would then come back.
        back = asked & ~held if (asked & ~held).any() else asked
        excluded = self._excluded | asked if out else self._excluded & ~back
        self.change_asked.emit(excluded, tuple(missing), tuple(measured))
