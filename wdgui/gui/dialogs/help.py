"""The Help menu: the manual, read from the pages that come with the program, and About."""

from functools import cached_property
from html import escape
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QKeySequence, QTextBlockFormat, QTextCursor, QTextDocument
from PySide6.QtWidgets import QDialog, QListWidget, QMainWindow, QMenu, QMessageBox, QTextBrowser

from wdgui.data.examples import RESOURCES
from wdgui.folders import log_folder
from wdgui.gui.controls.actions import bring_forward, make_action
from wdgui.gui.controls.building import USUAL, configured, hbox, styled
from wdgui.gui.theme import GAP, MARGIN, WIDE
from wdgui.version import __version__

PAGES = RESOURCES.parent / "docs"
READING_ORDER = """tutorial window results files formats recipe data series classes measurements testing predict solve
exports sessions methods studies programming glossary settings commands limits install performance architecture"""
PICTURE_SHARE = 0.68  # of the manual's width
ABOUT = """<h3>wdgui {version}</h3>
<p>Fits a small neural network to a table, with its weight decay chosen for you. It follows:</p>
<p>T. Rögnvaldsson, <i>A Simple Method for Estimating the Weight Decay Parameter</i>.<br>
J. J. Vega, H. Carrillo Calvet and J. L. Jiménez Andrade, <i>Regularization methods vs large training sets</i>.</p>
<p>wdgui is under the MIT licence. It uses Qt, PySide6 and npTDMS under the LGPL 3, TensorFlow under the Apache
licence 2.0, and other libraries under their own licences. The standalone program has the texts in its folder
<tt>licences</tt>; with pip, each package carries its own.</p>
<p>Faults are logged to {log}</p>"""


class ManualPage(QTextBrowser):
    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:  # links keep the colour that they were read with
            self.reload()
            self._space_out()

    def show_page(self, path: Path) -> None:
        self.setSource(QUrl.fromLocalFile(path), QTextDocument.ResourceType.MarkdownResource)
        self._space_out()

    def _space_out(self) -> None:
        """Qt leaves no room above a heading of Markdown."""
        document, room = self.document(), QTextBlockFormat()
        room.setTopMargin(MARGIN + GAP)
        room.setBottomMargin(GAP)
        for block in map(document.findBlockByNumber, range(document.blockCount())):
            if block.blockFormat().headingLevel():
                QTextCursor(block).mergeBlockFormat(room)

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        """Shrink a screenshot to the page, which Qt does not do."""
        if kind != QTextDocument.ResourceType.ImageResource:
            return super().loadResource(kind, name)
        image, ratio = QImage(str(PAGES / QUrl(name).fileName())), self.devicePixelRatio()
        if not image.isNull():
            width = min(image.width(), round(PICTURE_SHARE * self.window().width()))
            image = image.scaledToWidth(round(width * ratio), Qt.TransformationMode.SmoothTransformation)
            image.setDevicePixelRatio(ratio)
        return image


class Manual(QDialog):
    def __init__(self, parent: QMainWindow) -> None:
        super().__init__(parent)
        self.setWindowTitle("Manual – wdgui")
        self.contents = configured(styled(QListWidget(), "roomy"), accessibleName="Pages", wordWrap=True)
        self.page = configured(ManualPage(), accessibleName="The page", openLinks=False)
        self.contents.setFixedWidth(250)
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.page.document().setDocumentMargin(WIDE)
        pages = {path.stem: path for path in sorted(PAGES.glob("*.md"))}
        self._paths = [pages.pop(stem) for stem in READING_ORDER.split() if stem in pages] + list(pages.values())
        for path in self._paths:
            self.contents.addItem(path.read_text("utf-8").partition("\n")[0].lstrip("# "))
        self.setLayout(hbox(self.contents, (self.page, 1), margins=USUAL))
        self.resize(parent.size() * 0.9)
        self.contents.currentRowChanged.connect(self._show_page)
        self.page.anchorClicked.connect(self._follow)
        self.contents.setCurrentRow(0)

    def _show_page(self, row: int) -> None:
        self.page.show_page(self._paths[row])

    def _follow(self, link: QUrl) -> None:
        names = [path.name for path in self._paths]
        if link.scheme() == "https":
            QDesktopServices.openUrl(link)
        elif link.path() in names:
            self.contents.setCurrentRow(names.index(link.path()))
        if link.isRelative() and link.fragment():
            self._scroll_to(link.fragment())

    def _scroll_to(self, anchor: str) -> None:
        """Qt gives Markdown's headings no anchors."""
        document = self.page.document()
        for block in map(document.findBlockByNumber, range(document.blockCount())):
            if block.blockFormat().headingLevel() and _letters(block.text()) == _letters(anchor):
                self.page.verticalScrollBar().setValue(round(document.documentLayout().blockBoundingRect(block).top()))
                return


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


class HelpMenu(QMenu):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__("&Help", window)
        self._window = window
        self.read = make_action(
            self, "&Manual", "F1", "Read the manual, which needs no network", lambda: bring_forward(self.manual)
        )
        self.read.setShortcuts([QKeySequence("F1"), QKeySequence("Ctrl+?")])  # the second is macOS's
        self.addAction(self.read)
        self.about = self.addAction("&About wdgui", self._open_about)
        window.menuBar().addMenu(self)

    @cached_property
    def manual(self) -> Manual:
        return Manual(self._window)

    def _open_about(self) -> None:
        text = ABOUT.format(version=__version__, log=escape(str(log_folder() / "wdgui.log")))
        box = QMessageBox(QMessageBox.Icon.NoIcon, "About wdgui", text, parent=self._window)
        box.setIconPixmap(self._window.windowIcon().pixmap(64))
        box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()
