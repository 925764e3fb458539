"""The switch that unfolds more controls."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QToolButton

from wdgui.gui.controls.building import configured, styled
from wdgui.gui.theme import icon

ARROW = QSize(10, 10)


class Disclosure(QToolButton):
    def __init__(self, text: str) -> None:
        super().__init__()
        styled(configured(self, text=text, checkable=True, iconSize=ARROW), "link")
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toggled.connect(self._point)
        self._point(False)

    def _point(self, unfolded: bool) -> None:
        self.setIcon(icon("down" if unfolded else "right"))
