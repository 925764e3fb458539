"""Layouts, buttons, lists and timers, each made by one call."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QLayout,
    QPushButton,
    QSplitter,
    QStyle,
    QStyleOptionComboBox,
    QTableView,
    QTreeWidget,
    QVBoxLayout,
    QWidget,
)

Part = QWidget | QBoxLayout | None  # None is empty room
Margins = int | tuple[int, int, int, int]  # left, top, right, bottom
Widget = TypeVar("Widget", bound=QWidget)
USUAL = -1  # the style's own margins or spacing


def hbox(*parts: Part | tuple[Part, int], margins: Margins = 0, spacing: int = USUAL) -> QBoxLayout:
    """Lay parts out from left to right. One that is paired with a number takes that share of the spare room."""
    return _filled(QHBoxLayout(), parts, margins, spacing)


def vbox(*parts: Part | tuple[Part, int], margins: Margins = 0, spacing: int = USUAL) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margins, spacing)


def _filled(layout: QBoxLayout, parts: Iterable[Part | tuple[Part, int]], margins: Margins, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(*(margins if isinstance(margins, tuple) else (margins,) * 4))
    layout.setSpacing(spacing)
    for part, stretch in (each if isinstance(each, tuple) else (each, 0) for each in parts):
        if part is None:
            layout.addStretch(stretch)
        elif isinstance(part, QWidget):
            layout.addWidget(part, stretch)
        else:
            layout.addLayout(part, stretch)
    return layout


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def split(*parts: QWidget, sizes: Sequence[int] = (1000, 1000), upright: bool = False) -> QSplitter:
    splitter = QSplitter(Qt.Orientation.Vertical if upright else Qt.Orientation.Horizontal)
    for part in parts:
        splitter.addWidget(part)
    splitter.setSizes(sizes)
    return splitter


def configured(widget: Widget, **properties: Any) -> Widget:
    """Set Qt properties. A constructor takes them too, but its type hints lack the inherited ones."""
    for name, value in properties.items():
        if not widget.setProperty(name, value):  # PySide6 6.9 takes an enum only through its setter
            getattr(widget, f"set{name[0].upper()}{name[1:]}")(value)
    return widget


def styled(widget: Widget, look: str) -> Widget:
    """Give a widget one of the looks of `resources/theme.qss`, or "" for none."""
    widget.setProperty("look", look)
    widget.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
    if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
        widget.style().polish(widget)
    return widget


def hidden(widget: Widget) -> Widget:
    widget.hide()
    return widget


def button(text: str, clicked: Callable[..., Any], purpose: str = "") -> QPushButton:
    made = configured(QPushButton(text), autoDefault=False, toolTip=purpose)
    made.clicked.connect(clicked)
    return made


def label_for(control: QWidget, text: str) -> QLabel:
    """Return a control's label, which names it for screen readers too."""
    label = QLabel(text)
    label.setBuddy(control)
    control.setAccessibleName(text.replace("&", ""))
    return label


class _ElidingList(QComboBox):
    """Qt would cut a long item off in the middle of a letter."""

    def paintEvent(self, event: QPaintEvent) -> None:
        self.initStyleOption(option := QStyleOptionComboBox())
        box = QStyle.ComplexControl.CC_ComboBox
        room = self.style().subControlRect(box, option, QStyle.SubControl.SC_ComboBoxEditField, self).width()
        option.currentText = self.fontMetrics().elidedText(option.currentText, Qt.TextElideMode.ElideRight, room)
        with QPainter(self) as painter:
            self.style().drawComplexControl(box, option, painter, self)
            self.style().drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)


def narrow_list(name: str, letters: int = 0) -> QComboBox:
    """Return a drop-down list that needs room for so many letters, however long its items are."""
    policy = QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
    return configured(_ElidingList(), accessibleName=name, sizeAdjustPolicy=policy, minimumContentsLength=letters)


def refill(box: QComboBox, items: Iterable[str | tuple[str, Any]], current: str = "") -> None:
    """Replace a list's items, which are texts or texts with their data, without a signal."""
    with QSignalBlocker(box):
        box.clear()
        for item in items:
            box.addItem(*(item if isinstance(item, tuple) else (item,)))
        box.setCurrentIndex(max(box.findText(current), 0))


def timer(parent: QObject, milliseconds: int, timeout: Callable[[], Any], once: bool = False) -> QTimer:
    made = QTimer(parent, singleShot=once, interval=milliseconds)
    made.timeout.connect(timeout)
    return made


def set_row_height(table: QTableView, pixels: int) -> QHeaderView:
    """Give all rows one height, and return their header."""
    header = table.verticalHeader()
    header.setMinimumSectionSize(pixels)
    header.setDefaultSectionSize(pixels)
    return header


def stretch_first_column(tree: QTreeWidget) -> None:
    """Give the second of two columns the room that it needs, and the first the rest."""
    tree.header().setStretchLastSection(False)
    tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    tree.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
