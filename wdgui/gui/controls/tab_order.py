"""A tab order that follows the layout, and not the order in which the controls were made."""

from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QAbstractSpinBox, QWidget

LINE = 12  # pixels by which the tops of two parts may differ in one line


def order_tabs(parent: QWidget) -> None:
    for first, second in pairwise(tab_stops(parent)):
        QWidget.setTabOrder(first, second)


def tab_stops(parent: QWidget) -> list[QWidget]:
    """Return the controls in view, part by part, and the parts as one reads: across, then down."""
    parts = [each for each in parent.children() if isinstance(each, QWidget) and not each.isWindow()]
    lines: list[list[QWidget]] = []
    for part in sorted((each for each in parts if not each.isHidden()), key=QWidget.y):
        if not lines or part.y() - lines[-1][0].y() > LINE:
            lines.append([])
        lines[-1].append(part)
    stops = []
    for part in (part for line in lines for part in sorted(line, key=QWidget.x)):
        if part.focusPolicy() & Qt.FocusPolicy.TabFocus and not part.focusProxy():
            stops.append(part)
        if not isinstance(part, QAbstractItemView | QAbstractSpinBox):
            stops += tab_stops(part)
    return stops
