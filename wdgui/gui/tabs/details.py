"""The Details tab: all that is known of a run, as text that can be copied."""

from html import escape

from PySide6.QtCore import QEvent
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTextBrowser

from wdgui.gui.controls.building import configured
from wdgui.gui.theme import MARGIN, colours
from wdgui.run.record import Run
from wdgui.text.flags import without_flags
from wdgui.text.scores import words_for
from wdgui.text.summary import sections
from wdgui.words import Cells, typeset


def _table(cells: Cells) -> str:
    """The first column holds the user's names."""
    rows = (
        "".join(f"<{tag} align='left'>{escape(cell)}</{tag}>" for cell in (line[0], *map(typeset, line[1:])))
        for tag, line in zip(["th", *["td"] * len(cells)], cells, strict=False)
    )
    return f"<table cellspacing='0'><tr>{'</tr><tr>'.join(rows)}</tr></table>" if cells else ""


class DetailsView(QTextBrowser):
    """It is written only while in view."""

    def __init__(self) -> None:
        super().__init__()
        self._run: Run | None = None
        configured(self, accessibleName="Details", openLinks=False)
        self.setPlaceholderText("Once a run is trained, all that is known of it stands here.")
        self.document().setDocumentMargin(MARGIN)

    def take(self, run: Run | None) -> None:
        if run is not self._run:
            self._run = run
            self._write()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._write()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._write()

    def _write(self) -> None:
        if not (self.isVisible() and (run := self._run)):
            self.clear()
            return
        self.document().setDefaultStyleSheet(
            f"th, td {{ padding: 3px 18px 3px 0; border-bottom: 1px solid {colours().border} }}"
            f"th {{ color: {colours().muted}; font-weight: normal }}"
            "table { border-collapse: collapse; margin: 8px 0 } h4 { margin: 14px 0 2px } p { margin: 3px 0 }"
        )
        words = words_for(run)
        parts = [_table(words.table(run.evaluation.coverage))]
        for title, lines in sections(run).items():
            parts += [f"<h4>{title}</h4>", *(f"<p>{escape(typeset(without_flags(line)))}</p>" for line in lines)]
        self.setHtml("".join([*parts, "<p></p>", _table(words.breakdown())]))
