"""The choice between light and dark."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from wdgui.gui import theme
from wdgui.gui.controls.actions import make_action
from wdgui.gui.shell.preferences import Preferences

CHOICES = {
    "system": ("As the &system", Qt.ColorScheme.Unknown),
    "light": ("&Light", Qt.ColorScheme.Light),
    "dark": ("&Dark", Qt.ColorScheme.Dark),
}


class AppearanceMenu(QMenu):
    """`switch` turns to the theme that is not in force."""

    def __init__(self, window: QWidget, preferences: Preferences) -> None:
        super().__init__("&Theme", window)
        self._preferences, self._hints = preferences, QGuiApplication.styleHints()
        self.switch = make_action(self, "&Switch light and dark", "Ctrl+Shift+T", "Switch between light and dark")
        self.switch.triggered.connect(lambda: self.choose("light" if theme.colours() is theme.DARK else "dark"))
        self.choices: dict[str, QAction] = {}
        group = QActionGroup(self)
        for name, (text, _) in CHOICES.items():
            self.choices[name] = action = group.addAction(self.addAction(text))
            action.setCheckable(True)
            action.triggered.connect(lambda _=False, name=name: self.choose(name))
        self._hints.colorSchemeChanged.connect(self._apply)

    def restore(self) -> None:
        self._show(self._preferences.theme if self._preferences.theme in CHOICES else "system")

    def choose(self, name: str) -> None:
        self._preferences.put("theme", name)
        self._show(name)

    def _show(self, name: str) -> None:
        self.choices[name].setChecked(True)
        self._hints.setColorScheme(CHOICES[name][1])  # for the title bar, on the systems that let it be set
        self._apply()

    def _apply(self) -> None:
        system_is_dark = self._hints.colorScheme() == Qt.ColorScheme.Dark
        dark = system_is_dark if self.choices["system"].isChecked() else self.choices["dark"].isChecked()
        theme.apply(theme.DARK if dark else theme.LIGHT)
        self.switch.setIcon(theme.icon("sun" if dark else "moon"))
