"""Text and numbers as widgets show them: users' text stays plain, and numbers get the user's decimal mark."""

import math
import re
from html import escape

from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from wdgui.gui.theme import SMALL, icon
from wdgui.text.flags import without_flags

WITH_COMMA = re.compile(r"[-−+]?\d*,\d+(?:[eE][-−+]?\d+)?")


class Text(QLabel):
    """Plain, wrapped, selectable, and hidden while empty. A long word never widens the window."""

    def __init__(self, scale: float = 1, bold: bool = False, text: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * scale)
        font.setBold(bold)
        self.setFont(font)
        if not text:
            self.hide()

    def say(self, text: str) -> None:
        self.setText(without_flags(text).replace("λ̂", "λ"))  # common fonts put the hat on the line above
        self.setVisible(bool(text))

    def keep_to_one_line(self) -> None:
        """Ask for the room that the text needs, though still never at the cost of a wider window."""
        self.setWordWrap(False)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.setMinimumWidth(1)


class Caption(Text):
    """Small and muted: what explains something else."""

    def __init__(self, text: str = "") -> None:
        super().__init__(SMALL, text=text)
        self.setProperty("look", "muted")


class IconLabel(QLabel):
    def __init__(self, name: str, pixels: int = 18) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignCenter)
        self._pixels = pixels
        self.take(name)

    def take(self, name: str) -> None:
        self.setPixmap(icon(name).pixmap(self._pixels))


class Alert(Text):
    def __init__(self, scale: float = 1, padding: int = 5) -> None:
        super().__init__(scale)
        self.setMargin(padding)


def allow(control: QWidget, unless: str, purpose: str = "") -> None:
    """Enable a control, unless there is a reason not to, which its tooltip then gives in place of its purpose."""
    control.setEnabled(not unless)
    control.setToolTip(tip(unless or purpose) if unless or purpose else "")
    control.setAccessibleDescription(unless)


def tip(text: str) -> str:
    """Return a tooltip that wraps, and in which no text can become markup."""
    return f"<p>{escape(without_flags(text))}</p>"


def uses_comma() -> bool:
    return QLocale().decimalPoint() == ","


def localised(number: str) -> str:
    """Rewrite a number that has a decimal point, and perhaps commas between its thousands."""
    return number.replace(",", "\u202f").replace(".", ",") if uses_comma() else number


def with_points(typed: str) -> str:
    """Put a point in each typed number that has the user's decimal comma. Any other comma stays, to part a list."""

    def mended(word: re.Match[str]) -> str:
        return word[0].replace(",", ".") if WITH_COMMA.fullmatch(word[0]) else word[0]

    return re.sub(r"[^\s;]*[^\s;,]", mended, typed) if uses_comma() else typed


def typed_value(text: str) -> float:
    """Return NaN for a text that is no number."""
    try:
        return float(with_points(text).replace("−", "-"))
    except ValueError:
        return math.nan
