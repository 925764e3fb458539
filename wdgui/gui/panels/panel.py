"""A panel: the form for one section of the settings."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QFormLayout, QGroupBox, QToolButton, QWidget

from wdgui.errors import UserError
from wdgui.gui.controls.building import configured, label_for
from wdgui.gui.controls.labels import Alert
from wdgui.gui.panels.fields import Field, field_for
from wdgui.gui.state.settings import EditedSettings
from wdgui.settings import Setting, declarations

LABEL_WIDTH = 104  # the same in all panels, so that their controls line up
# With the advanced ones, so that all panels fit a small screen.
FOLDED = ("target_kind", "uncertainty", "target_scale", "activation", "networks")
UNFOLDED = ("epochs",)  # it decides how long a run takes, and a schedule is scaled to it


class Panel(QGroupBox):
    """Shows the settings that apply, with the advanced ones folded away."""

    def __init__(self, title: str, section: type, edited: EditedSettings) -> None:
        super().__init__(title)
        self.edited = edited
        self.names = {setting.name for setting in declarations(section)}
        self._settings = [setting for setting in self.declared(section) if setting.name in edited.entries]
        self.fields: dict[str, Field] = {}
        self.alert = Alert()
        self.advanced = configured(
            QToolButton(), text="Advanced", checkable=True, accessibleName=f"More settings: {title}"
        )
        self.advanced.setStyleSheet("QToolButton { border: none } QToolButton:focus { text-decoration: underline }")
        self.advanced.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.advanced.toggled.connect(self.arrange)
        self.form = QFormLayout(self)
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.form.setContentsMargins(8, 6, 8, 2)
        self.form.setVerticalSpacing(2)
        self.form.addRow(self.alert)
        for advanced in (False, True):
            for setting in (setting for setting in self._settings if setting.advanced == advanced):
                self._add(setting)
            if not advanced:
                self.form.addRow(self.advanced)
        self.arrange()
        edited.assigned.connect(self._show_values)
        edited.changed.connect(self.settings_changed)

    def declared(self, section: type) -> list[Setting]:
        return [
            replace(each, advanced=each.name in FOLDED or (each.advanced and each.name not in UNFOLDED))
            for each in declarations(section)
        ]

    def _add(self, setting: Setting) -> None:
        field = self._bind(setting, field_for(setting))
        label = label_for(field.widget, setting.label)
        label.setMinimumWidth(LABEL_WIDTH)
        label.setToolTip(field.widget.toolTip())
        self.form.addRow(label, field.widget)

    def insert_above(self, below: QWidget, *parts: QWidget) -> None:
        for part in parts:
            place: Any = self.form.getWidgetPosition(below)
            self.form.insertRow(place[0], part)

    def insert_below(self, above: QWidget, *parts: QWidget) -> None:
        place: Any = self.form.getWidgetPosition(above)
        for number, part in enumerate(parts, place[0] + 1):
            self.form.insertRow(number, part)

    def _bind(self, setting: Setting, field: Field) -> Field:
        self.fields[setting.name] = field
        field.put(setting.default)
        field.changed.connect(lambda *_: self.edited.enter(**{setting.name: field.get()}))
        return field

    def _show_values(self, values: dict[str, Any]) -> None:
        for name in self.fields.keys() & values.keys():
            with QSignalBlocker(self.fields[name].widget):
                self.fields[name].put(values[name])
        if self.fields.keys() <= values.keys():
            self.advanced.setChecked(any(s.advanced and values[s.name] != s.default for s in self._settings))

    def settings_changed(self, names: set[str]) -> None:
        self.arrange()
        if names & self.names:
            self.alert.hide()

    def arrange(self) -> None:
        unfolded = self.advanced.isChecked()
        self.advanced.setArrowType(Qt.ArrowType.DownArrow if unfolded else Qt.ArrowType.RightArrow)
        for setting in self._settings:
            visible = self.edited.applies(setting.name) and (unfolded or not setting.advanced)
            self.form.setRowVisible(self.fields[setting.name].widget, visible)

    def unfold(self, name: str) -> None:
        """Bring out the control of this setting, if it is folded away."""
        if any(setting.advanced and setting.name == name for setting in self._settings):
            self.advanced.setChecked(True)

    def control_for(self, name: str) -> Any:
        return self.fields[name].widget if name in self.fields else None

    def show_error(self, error: UserError) -> bool:
        """Put the message under the control at fault, if that is in this panel."""
        control = self.control_for(error.setting)
        if control is None:
            return False
        self.unfold(error.setting)
        self.form.takeRow(self.alert)
        self.insert_below(control, self.alert)
        self.alert.say(str(error))
        return True
