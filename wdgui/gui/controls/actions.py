"""Actions that say why they are disabled, and small steps that several windows take."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QMimeData, QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QFileDialog, QProgressBar, QToolButton, QWidget

from wdgui.gui.controls.building import configured
from wdgui.gui.controls.labels import tip

PROGRESS_STEPS = 1000


def make_action(parent: QObject, text: str, keys: str, purpose: str, act: Callable[..., Any] | None = None) -> QAction:
    action = QAction(text, parent, shortcut=QKeySequence(keys))
    action.setToolTip(f"{purpose} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})")
    if act:
        action.triggered.connect(act)
    return action


def allow_action(action: QAction, unless: str) -> None:
    """Enable an action, unless there is a reason not to, which its tooltip then gives in place of its purpose."""
    if action.property("purpose") is None:
        action.setProperty("purpose", action.toolTip())
    action.setEnabled(not unless)
    action.setToolTip(tip(unless) if unless else action.property("purpose"))
    for button in action.associatedObjects():
        if isinstance(button, QToolButton):
            button.setAccessibleName(action.text().replace("&", ""))
            button.setAccessibleDescription(unless)


class ProgressBar(QProgressBar):
    def __init__(self) -> None:
        super().__init__()
        configured(self, accessibleName="Progress", maximum=PROGRESS_STEPS)

    def show_fraction(self, fraction: float) -> None:
        self.setUpdatesEnabled(False)  # or Qt paints at once, with every plot that is waiting, and then again
        self.setMaximum(PROGRESS_STEPS if fraction else 0)  # 0 shows it as busy
        self.setValue(round(PROGRESS_STEPS * fraction))
        self.setUpdatesEnabled(True)


def files_in(data: QMimeData | None) -> list[Path]:
    return [Path(url.toLocalFile()) for url in (data.urls() if data else ()) if url.isLocalFile()]


def ask_for_session(parent: QWidget, title: str, suggested: Path) -> Path | None:
    options = QFileDialog.Option.DontConfirmOverwrite
    name, _ = QFileDialog.getSaveFileName(parent, title, str(suggested), "Sessions (*.h5)", options=options)
    return Path(name if Path(name).suffix else f"{name}.h5") if name else None


def bring_forward(window: QWidget) -> None:
    window.show()
    window.raise_()
    window.activateWindow()
