"""The first screen: a place to drop a file, the recent files, and the examples."""

import re
from collections.abc import Mapping, Sequence

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QAction, QIcon, QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QPushButton, QScrollArea, QSizePolicy, QWidget

from wdgui.data.examples import EXAMPLES, RESOURCES
from wdgui.gui.controls.building import button, configured, hbox, holding, styled, vbox
from wdgui.gui.controls.labels import Caption, IconLabel, Text
from wdgui.gui.shell.documents import RecentMenu
from wdgui.gui.theme import FIGURE, GAP, HEADING, MARGIN, TIGHT, TITLE, WIDE

RECENT_SHOWN, CARDS_ACROSS = 6, 3
LEFT_WIDTH, PAGE_WIDTH, PICTURE_HEIGHT = 360, 1240, 88  # pixels
PURPOSE = "From an instrument's file to a fitted model with an honest error."
FORMATS = (
    "Text, a workbook, HDF5, NumPy, MATLAB, TDMS, ROOT, or a saved session. Several files, or a folder, become one "
    "table. Reference values that are dropped with them are joined to it."
)


def _button_for(action: QAction, look: str = "link") -> QPushButton:
    made = button(re.sub("(&&)|&", r"\1", action.text()), action.trigger, action.toolTip())  # Alt+F is the File menu's
    made.setIcon(QIcon() if look == "primary" else action.icon())
    return styled(made, look)


class ExampleCard(QPushButton):
    """Its picture was drawn beforehand by `scripts/draw_examples.py`, so that no example is loaded for it."""

    def __init__(self, key: str, action: QAction) -> None:
        super().__init__()
        example = EXAMPLES[key]
        configured(self, accessibleName=example.title, accessibleDescription=example.line, minimumWidth=170)
        self._drawing = QSvgRenderer(str(RESOURCES / "pictures" / f"{key}.svg"), self)
        self._drawing.setAspectRatioMode(Qt.AspectRatioMode.KeepAspectRatio)
        texts = Text(bold=True, text=example.title), Caption(example.line)
        for text in texts:
            text.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._texts = vbox(*texts, (None, 1), margins=(MARGIN, PICTURE_HEIGHT + MARGIN, GAP, GAP), spacing=2)
        self.setLayout(self._texts)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(action.trigger)

    def sizeHint(self) -> QSize:
        return self._texts.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            self._drawing.render(painter, QRectF(MARGIN, GAP + TIGHT, self.width() - 2 * MARGIN, PICTURE_HEIGHT))


class Welcome(QScrollArea):
    """The first of the `openers` is the evident one."""

    def __init__(self, openers: Sequence[QAction], examples: Mapping[str, QAction], recent: RecentMenu) -> None:
        super().__init__()
        configured(self, widgetResizable=True, frameShape=QFrame.Shape.NoFrame, focusPolicy=Qt.FocusPolicy.NoFocus)
        self._menu, self.recent = recent, QWidget()
        name = vbox(Text(FIGURE, bold=True, text="wdgui"), Caption(PURPOSE), spacing=0)
        logo = QLabel(pixmap=QIcon(str(RESOURCES / "icon.svg")).pixmap(60))
        brand = hbox(logo, (name, 1), spacing=MARGIN)
        self._left = vbox(brand, self._drop_zone(openers), (None, 1), spacing=MARGIN)
        left = holding(self._left)
        left.setFixedWidth(LEFT_WIDTH)
        self.cards = {key: ExampleCard(key, action) for key, action in examples.items()}
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(GAP + TIGHT)
        for place, card in enumerate(self.cards.values()):
            grid.addWidget(card, *divmod(place, CARDS_ACROSS))
        right = vbox(Text(HEADING, bold=True, text="Or try an example"), holding(grid), (None, 1), spacing=GAP)
        page = holding(hbox(left, (right, 1), margins=MARGIN, spacing=WIDE))
        page.setMaximumWidth(PAGE_WIDTH)
        self.setWidget(holding(vbox((None, 1), hbox((None, 1), (page, 1000), (None, 1)), (None, 2), spacing=0)))
        recent.changed.connect(self._list_recent)
        self._list_recent()

    def _drop_zone(self, openers: Sequence[QAction]) -> QFrame:
        texts = Text(TITLE, bold=True, text="Drop your data here"), Caption(FORMATS)
        for text in texts:
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        first, *others = openers
        row = hbox((None, 1), _button_for(first, "primary"), *(_button_for(each, "") for each in others), (None, 1))
        zone = configured(QFrame(), objectName="drop")
        zone.setLayout(vbox(IconLabel("drop", 36), *texts, row, margins=MARGIN, spacing=GAP))
        return zone

    def offer(self, action: QAction) -> None:
        """Add a button for an action, which is shown for as long as the action is."""
        self._left.insertWidget(2, made := _button_for(action, "primary"))
        made.setVisible(action.isVisible())
        action.visibleChanged.connect(lambda: made.setVisible(action.isVisible()))

    def _list_recent(self) -> None:
        self.recent.hide()
        self.recent.deleteLater()
        links = [_button_for(action) for action in self._menu.files[:RECENT_SHOWN]]
        self.recent = holding(vbox(Text(HEADING, bold=True, text="Recent"), *links, spacing=2))
        self._left.insertWidget(self._left.count() - 1, self.recent)
        self.recent.setVisible(bool(links))
