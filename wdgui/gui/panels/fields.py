"""A control for each kind of setting."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import QComboBox, QFileDialog, QLineEdit, QSizePolicy, QSpinBox, QToolButton, QWidget

from wdgui.gui.controls.building import refill
from wdgui.gui.controls.labels import localised, tip, uses_comma, with_points
from wdgui.gui.theme import icon
from wdgui.settings import Setting


@dataclass(frozen=True)
class Field:
    """`get` gives what `Setting.parse` takes, `put` takes a parsed value, and `changed` is a signal."""

    widget: QWidget
    get: Callable[[], Any]
    put: Callable[[Any], Any]
    changed: Any


class WheelGuard(QObject):
    """Lets the wheel scroll the panels, and not change whichever setting passes under the pointer."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if wheel := event.type() == QEvent.Type.Wheel:
            event.ignore()
        return wheel


def field_for(setting: Setting) -> Field:
    if setting.choices or (setting.refers_to == "column" and not setting.many):
        field = _choice(setting)
    elif setting.type is int and not setting.many and setting.default is not None:
        field = _count(setting)
    else:
        field = _typed(setting)
    listing = " Put a semicolon between them." if setting.many and setting.type is float and uses_comma() else ""
    field.widget.setToolTip(tip(setting.help + listing))
    field.widget.setAccessibleName(setting.label)
    field.widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    field.widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    field.widget.installEventFilter(WheelGuard(field.widget))
    return field


def _choice(setting: Setting) -> Field:
    box = QComboBox()
    refill(box, ((label, value) for value, label in (setting.choices or {"": "none"}).items()))
    return Field(box, box.currentData, lambda value: box.setCurrentIndex(box.findData(value)), box.currentIndexChanged)


def _count(setting: Setting) -> Field:
    box = QSpinBox()
    box.setRange(int(setting.low or 0), int(min(setting.high or 0, 2**31 - 1)))
    return Field(box, box.value, lambda value: box.setValue(min(value, box.maximum())), box.valueChanged)


def _typed(setting: Setting) -> Field:
    fractional, names_columns = setting.type is float, setting.refers_to == "column"

    def written(value: Any) -> str:
        if setting.refers_to == "label" or names_columns:
            return "; ".join(value)
        if setting.many:
            separator = "; " if fractional and uses_comma() else ","
            return separator.join(localised(str(each).removesuffix(".0")) for each in value)
        return "" if value is None else localised(str(value)) if fractional else str(value)

    def read() -> str | list[str]:
        if names_columns:  # whose names often hold commas
            return [name.strip() for name in edit.text().split(";") if name.strip()]
        if setting.refers_to == "label":
            return [
                label.strip() for label in re.split(";" if ";" in edit.text() else ",", edit.text()) if label.strip()
            ]
        text = with_points(edit.text()) if fractional else edit.text()
        return text.replace(";", " ") if setting.many else text

    edit = QLineEdit(maxLength=2**31 - 1)  # or a long list of rows would be cut without a word
    edit.setPlaceholderText(written(setting.default) or setting.unset)
    if setting.refers_to == "file":
        browse = add_button(edit, icon("folder"), "Choose a file")
        browse.triggered.connect(
            lambda: edit.setText(QFileDialog.getOpenFileName(edit, setting.label)[0] or edit.text())
        )
    return Field(edit, read, lambda value: edit.setText(written(value)), edit.textChanged)


def add_button(edit: QWidget, picture: QIcon, purpose: str) -> QAction:
    """Put a small button at the end of a line of text."""
    assert isinstance(edit, QLineEdit)
    action = edit.addAction(picture, QLineEdit.ActionPosition.TrailingPosition)
    action.setText(purpose)
    edit.findChildren(QToolButton)[-1].setAccessibleName(purpose)
    return action
