"""The strip above the tabs: a result's figures, its verdict and its warnings; or else what is to be done next."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLabel, QToolButton, QWidget

from wdgui.gui.controls.building import button, hbox, hidden, styled, vbox
from wdgui.gui.controls.labels import Caption, IconLabel, Text, tip
from wdgui.gui.theme import FIGURE, GAP, HEADING, MARGIN, TIGHT, TITLE, WIDE
from wdgui.text.verdict import MOST_FIGURES, Figure, Standing, Verdict
from wdgui.words import typeset

WARNINGS_SHOWN = 2  # more would leave the plots too little of a small screen
MARKS = {Standing.GOOD: "good", Standing.FAIR: "fair", Standing.POOR: "warning"}


@dataclass(frozen=True)
class Remedy:
    """A warning's button."""

    label: str
    act: Callable[[], object]


class FigureView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.number, self.suffix, self.caption = Text(FIGURE, bold=True), Text(HEADING), Caption()
        for label in (self.number, self.suffix, self.caption):
            label.keep_to_one_line()
        self.suffix.setAlignment(Qt.AlignmentFlag.AlignBottom)
        lift = self.number.fontMetrics().descent() - self.suffix.fontMetrics().descent()  # onto one baseline
        self.suffix.setContentsMargins(0, 0, 0, lift)
        self.setLayout(vbox(hbox(self.number, self.suffix, (None, 1), spacing=TIGHT + 2), self.caption, spacing=0))
        self.hide()

    def take(self, figure: Figure | None) -> None:
        self.setVisible(figure is not None)
        if figure:
            self.number.say(typeset(figure.number).replace("-", "−"))
            self.suffix.say(typeset(figure.suffix))
            self.caption.say(figure.caption)

    def text(self) -> str:
        return f"{self.caption.text()}: {self.number.text()} {self.suffix.text()}".rstrip()


class WarningLine(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.message = Text()
        self.button = button("", lambda: self._remedy and self._remedy.act())
        self._remedy: Remedy | None = None
        parts = IconLabel("warning"), (self.message, 1), self.button
        self.setLayout(hbox(*parts, margins=(GAP, TIGHT, TIGHT, TIGHT), spacing=GAP))
        styled(self, "caution").hide()

    def take(self, text: str, remedy: Remedy | None) -> None:
        self._remedy = remedy
        self.message.say(typeset(text))
        self.button.setText(remedy.label if remedy else "")
        self.setVisible(bool(text))


class Summary(QWidget):
    """Each of the `actions` has a button, which is shown while it is on offer."""

    def __init__(self, actions: Sequence[QAction]) -> None:
        super().__init__()
        self.title, self.sentence, self.mark = Text(TITLE, bold=True), Text(HEADING), hidden(IconLabel("good"))
        self.figures = [FigureView() for _ in range(MOST_FIGURES)]
        self.warnings = [WarningLine() for _ in range(WARNINGS_SHOWN)]
        self.more = hidden(styled(button("", self._turn, "Show the next warnings"), "link"))
        self._doubts: list[tuple[str, Remedy]] = []
        self._first = 0
        self.buttons = {action: hidden(styled(QToolButton(), "link")) for action in actions}
        for action, made in self.buttons.items():
            made.setDefaultAction(action)
            made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        top = hbox((self.title, 100), *self.figures, (None, 1), vbox(*self.buttons.values(), spacing=0), spacing=WIDE)
        line = hbox(self.mark, (self.sentence, 1), self.more, spacing=GAP)
        self.setLayout(vbox(top, line, *self.warnings, margins=(MARGIN, GAP, MARGIN, 0), spacing=GAP))

    def say(self, title: str, sentence: str) -> None:
        """Show where things stand while there is no result."""
        self._show(title, [], sentence, "", [])
        self.mark.hide()

    def show_verdict(self, verdict: Verdict, explanation: str, doubts: list[tuple[str, Remedy]]) -> None:
        self._show("", verdict.figures, typeset(verdict.sentence), explanation, doubts)
        self.mark.take(MARKS[verdict.standing])
        self.mark.show()

    def offer(self, action: QAction, offered: bool) -> None:
        self.buttons[action].setVisible(offered)

    def text(self) -> str:
        """Return what is on show above the warnings, a part a line."""
        parts: list[FigureView | QLabel] = [self.title, *self.figures, self.sentence]
        return "\n".join(part.text() for part in parts if not part.isHidden())

    def _show(
        self, title: str, figures: list[Figure], sentence: str, explanation: str, doubts: list[tuple[str, Remedy]]
    ) -> None:
        self.title.say(title)
        for place, view in enumerate(self.figures):
            view.take(figures[place] if place < len(figures) else None)
            view.setToolTip(tip(typeset(explanation)))
        self.sentence.say(sentence)
        if [text for text, _ in doubts] != [text for text, _ in self._doubts]:
            self._first = 0
        self._doubts = doubts
        self._show_warnings()

    def _turn(self) -> None:
        self._first = self._first + WARNINGS_SHOWN if self._doubts[self._first + WARNINGS_SHOWN :] else 0
        self._show_warnings()

    def _show_warnings(self) -> None:
        shown = self._doubts[self._first :][:WARNINGS_SHOWN]
        for place, line in enumerate(self.warnings):
            line.take(*shown[place] if place < len(shown) else ("", None))
        others = len(self._doubts) - len(shown)
        self.more.setText(f"{others} more warning{'s' * (others > 1)}")
        self.more.setVisible(others > 0)
