"""The window's colours, type scale, spacing and icons. `resources/theme.qss` says which widget takes which."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from string import Template

from PySide6.QtCore import QDir, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from wdgui.data.examples import RESOURCES

SMALL, HEADING, TITLE, FIGURE = 0.92, 1.1, 1.45, 2.2  # the type scale, in units of the system's font
TIGHT, GAP, MARGIN, WIDE = 4, 8, 16, 32  # pixels
ICON_PIXELS = 72


@dataclass(frozen=True)
class Colours:
    window: str  # behind the panels and in dialogs
    surface: str  # behind plots, tables and fields
    hover: str
    border: str
    outline: str  # of a control
    text: str
    muted: str  # captions and hints
    disabled: str
    accent: str  # a fill, under white text
    accent_hover: str
    accent_text: str
    selection: str
    warning: str  # text and lines
    warning_fill: str


LIGHT = Colours(
    window="#f4f6f8",
    surface="#ffffff",
    hover="#e9edf2",
    border="#dde2e8",
    outline="#c3cbd5",
    text="#1b2430",
    muted="#5c6877",
    disabled="#a0a9b5",
    accent="#1a6fc4",
    accent_hover="#155ca4",
    accent_text="#1565b5",
    selection="#dcebfa",
    warning="#9a5700",
    warning_fill="#fdf3e0",
)
DARK = Colours(
    window="#23272e",
    surface="#191c21",
    hover="#2f353e",
    border="#343a44",
    outline="#4a525e",
    text="#e4e8ee",
    muted="#9ba6b4",
    disabled="#636c79",
    accent="#2373c6",
    accent_hover="#3585d6",
    accent_text="#72b5f5",
    selection="#1f3c5c",
    warning="#f0b04f",
    warning_fill="#382d1a",
)

Role = QPalette.ColorRole
ROLES = {
    "window": (Role.Window, Role.AlternateBase),
    "surface": (Role.Base, Role.Button, Role.ToolTipBase, Role.Light),
    "border": (Role.Midlight, Role.Mid),
    "outline": (Role.Dark, Role.Shadow),
    "text": (Role.WindowText, Role.Text, Role.ButtonText, Role.ToolTipText, Role.HighlightedText),
    "muted": (Role.PlaceholderText,),
    "accent": (Role.Accent,),
    "accent_text": (Role.Link, Role.LinkVisited),
    "selection": (Role.Highlight,),
}


def colours() -> Colours:
    """Return those in force. A widget that paints with them gets a PaletteChange event when they change."""
    return DARK if QApplication.palette().color(Role.Base).name() == DARK.surface else LIGHT


@cache
def icon(name: str) -> QIcon:
    """Return a drawing of `resources/icons`. Their colours suit both light and dark."""
    plain = QPixmap(ICON_PIXELS, ICON_PIXELS)
    plain.fill(Qt.GlobalColor.transparent)
    faint = plain.copy()
    with QPainter(plain) as painter:
        QSvgRenderer(str(RESOURCES / "icons" / f"{name}.svg")).render(painter)
    with QPainter(faint) as painter:
        painter.setOpacity(0.4)
        painter.drawPixmap(0, 0, plain)
    made = QIcon(plain)
    made.addPixmap(faint, QIcon.Mode.Disabled)  # Qt's own is brighter than the plain one in the dark
    return made


def apply(chosen: Colours) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    sheet = Template((RESOURCES / "theme.qss").read_text("utf-8")).substitute(vars(chosen))
    if not app.styleSheet():
        app.setStyle("Fusion")  # the systems' own styles follow neither a palette nor a sheet throughout
        QDir.setSearchPaths("icons", [str(RESOURCES / "icons")])
    if sheet != app.styleSheet():
        app.setPalette(_palette(chosen))
        app.setStyleSheet(sheet)


@contextmanager
def unstyled() -> Iterator[None]:
    """Build many widgets in here: under a style sheet, a widget is styled anew for each new ancestor."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    sheet = app.styleSheet()
    app.setStyleSheet("")
    try:
        yield
    finally:
        app.setStyleSheet(sheet)


def _palette(chosen: Colours) -> QPalette:
    palette = QPalette(QColor(chosen.surface), QColor(chosen.window))
    for name, roles in ROLES.items():
        for role in roles:
            palette.setColor(role, QColor(getattr(chosen, name)))
    for role in (*ROLES["text"], *ROLES["muted"]):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(chosen.disabled))
    return palette
