"""A panel: the form for one section of the settings."""

from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from wdgui.errors import UserError
from wdgui.gui.controls.building import hbox, holding, label_for, vbox
from wdgui.gui.controls.labels import Alert, Text
from wdgui.gui.panels.disclosure import Disclosure
from wdgui.gui.panels.fields import Field, field_for
from wdgui.gui.state.settings import EditedSettings
from wdgui.gui.theme import GAP, HEADING, TIGHT
from wdgui.settings import ALL_SETTINGS, Setting, declarations
from wdgui.settings.conditions import never


class Panel(QWidget):
    """Shows the settings that have an effect. The advanced ones are folded away, unless they are set."""

    def __init__(self, title: str, section: type, edited: EditedSettings) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.edited = edited
        self.names = {setting.name for setting in declarations(section)}
        self._settings = [setting for setting in declarations(section) if setting.name in edited.entries]
        self._brought_out: set[str] = set()  # a control that is cleared must not vanish under the user's hands
        self.fields: dict[str, Field] = {}
        self.alert, self.advanced = Alert(), Disclosure("Advanced")
        self.advanced.setAccessibleName(f"More settings: {title}")
        self.advanced.toggled.connect(self._fold_anew)
        self._rows: dict[QWidget, QWidget] = {}  # by control: it with its label
        # The same in all panels, so that their controls line up.
        self._label_width = max(self.fontMetrics().horizontalAdvance(each.label) for each in ALL_SETTINGS.values())
        self.form = vbox(hbox((Text(HEADING, bold=True, text=title), 1), self.advanced), self.alert, spacing=TIGHT)
        self.setLayout(self.form)
        for setting in sorted(self._settings, key=self.rank):
            self._add(setting)
        edited.opened.connect(lambda _: self._brought_out.clear())
        edited.assigned.connect(self._show_values)
        edited.changed.connect(self.settings_changed)

    def rank(self, setting: Setting) -> int:
        """Order the controls: those that are always folded away come last."""
        return int(setting.advanced and setting.usual is never)

    def _add(self, setting: Setting) -> None:
        field = self._bind(setting, field_for(setting))
        label = label_for(field.widget, setting.label)
        label.setMinimumWidth(self._label_width)
        label.setToolTip(field.widget.toolTip())
        row = self._rows[field.widget] = holding(hbox(label, (field.widget, 1), spacing=GAP))
        self.form.addWidget(row)

    def _row_of(self, part: QWidget) -> QWidget:
        return self._rows.get(part, part)

    def insert_below(self, above: QWidget, *parts: QWidget) -> None:
        for place, part in enumerate(parts, self.form.indexOf(self._row_of(above)) + 1):
            self.form.insertWidget(place, part)

    def _bind(self, setting: Setting, field: Field) -> Field:
        self.fields[setting.name] = field
        field.put(setting.default)
        field.changed.connect(lambda *_: self.edited.enter(**{setting.name: field.get()}))
        return field

    def _show_values(self, values: dict[str, Any]) -> None:
        for name in self.fields.keys() & values.keys():
            with QSignalBlocker(self.fields[name].widget):
                self.fields[name].put(values[name])
        self._brought_out -= values.keys()

    def settings_changed(self, names: set[str]) -> None:
        self.arrange()
        if names & self.names:
            self.alert.hide()

    def arrange(self) -> None:
        now, unfolded = self.edited.situation(), self.advanced.isChecked()
        effective = {setting.name for setting in self._settings if setting.has_effect(now)}
        self._brought_out |= set(filter(self.edited.is_set, effective))
        for setting in self._settings:
            wanted = unfolded or setting.name in self._brought_out or not setting.is_folded(now)
            self._row_of(self.fields[setting.name].widget).setVisible(wanted and setting.name in effective)
        self.setHidden(not effective)

    def _fold_anew(self) -> None:
        self._brought_out.clear()
        self.arrange()

    def bring_out(self, name: str) -> None:
        """Show the control of this setting, though it be folded away."""
        self._brought_out.add(name)
        self.arrange()

    def control_for(self, name: str) -> Any:
        return self.fields[name].widget if name in self.fields else None

    def show_error(self, error: UserError) -> bool:
        """Put the message under the control at fault, if that is in this panel."""
        control = self.control_for(error.setting)
        if control is None:
            return False
        self.bring_out(error.setting)
        self.form.removeWidget(self.alert)
        self.insert_below(control, self.alert)
        self.alert.say(str(error))
        return not self.isHidden()
