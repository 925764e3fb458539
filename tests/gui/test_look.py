"""The theme, the first screen, File ▸ New, and the strip that sums up a result."""

import weakref
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication
from PySide6.QtWidgets import QComboBox, QLabel, QMessageBox

from wdgui import session, startup
from wdgui.data.examples import EXAMPLES
from wdgui.gui import theme
from wdgui.gui.controls.building import narrow_list
from wdgui.gui.dialogs.studies.window import CellTable
from wdgui.gui.shell.threads import GarbageCollector
from wdgui.gui.tabs.summary import Remedy
from wdgui.notes import Note
from wdgui.text.verdict import verdict


def contrast(*colours):
    """Return WCAG's contrast ratio."""
    values = np.array([QColor(each).getRgbF()[:3] for each in colours])
    light = np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4) @ [0.2126, 0.7152, 0.0722]
    return (light.max() + 0.05) / (light.min() + 0.05)


@pytest.mark.parametrize("colours", [theme.LIGHT, theme.DARK])
def test_all_text_can_be_read_on_what_lies_behind_it(colours):
    inks = colours.text, colours.muted, colours.accent_text, colours.warning
    papers = colours.window, colours.surface, colours.selection, colours.warning_fill
    assert min(contrast(ink, paper) for ink in inks for paper in papers) >= 4.5
    assert contrast("white", colours.accent) >= 4.5


def test_the_theme_follows_the_system_until_one_is_chosen_and_remembered(new_user, monkeypatch):
    window, hints = new_user().window, QGuiApplication.styleHints()

    def painted():
        return window.grab().toImage().pixelColor(3, window.height() // 2).name()

    assert painted() == theme.LIGHT.window
    monkeypatch.setattr(type(hints), "colorScheme", lambda _: Qt.ColorScheme.Dark)
    hints.colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    assert painted() == theme.DARK.window
    window.appearance.switch.trigger()
    assert painted() == theme.LIGHT.window
    assert new_user().window.appearance.choices["light"].isChecked()
    assert theme.colours() is theme.LIGHT


def test_each_example_has_a_picture_and_opens_from_its_card(new_user):
    user = new_user()
    user.window.resize(1366, 705)
    user.settle()
    cards = user.window.welcome.cards
    assert list(cards) == list(EXAMPLES)
    for card in cards.values():
        image = card.grab().toImage()
        assert any(image.pixelColor(x, 50).hsvSaturation() > 90 for x in range(10, card.width() - 10))
    title = cards["experiment"].findChild(QLabel)
    user.qtbot.mouseClick(
        user.window.windowHandle(), Qt.MouseButton.LeftButton, pos=title.mapTo(user.window, title.rect().center())
    )
    user.settle()
    assert user.workspace.source.table.source == "Simulated experiment"


@pytest.fixture
def looking_at(new_user, tmp_path):
    def looking_at(run):
        session.save(tmp_path / "s.h5", [run])
        user = new_user()
        user.window.resize(1366, 705)
        user.open(tmp_path / "s.h5")
        return user

    return looking_at


def test_a_result_is_summed_up_and_the_rest_is_in_the_tabs(looking_at, fixed_run):
    user = looking_at(fixed_run)
    results = user.results
    assert results.tabs.currentWidget() is results.pages["Fit"]
    assert results.summary.text().splitlines()[-1] == verdict(fixed_run).sentence
    assert "λ" not in results.summary.text()
    assert "λ = 0.002, fixed" in results.pages["λ"].details.text()
    user.show_tab("Details")
    assert all(part in results.details.toPlainText() for part in ("95% interval", "Bias", "160 rows train", "epochs"))
    for label in (each for each in results.summary.findChildren(QLabel) if each.isVisible()):
        assert label.wordWrap() or label.width() >= label.sizeHint().width()


def test_new_asks_and_then_returns_to_the_first_screen(looking_at, fixed_run):
    user = looking_at(fixed_run)
    user.workspace.runs.add(replace(fixed_run, identifier="unsaved"))
    for answer, runs in ((QMessageBox.StandardButton.Cancel, 2), (QMessageBox.StandardButton.Discard, 0)):
        user.answer = answer
        user.window.commands.new.trigger()
        user.settle()
        assert (len(user.workspace.runs.all), user.window.welcome.isVisible()) == (runs, not runs)
    assert user.window.windowTitle() == "wdgui[*]"
    assert not user.window.commands.train.isEnabled()


def test_a_warnings_button_mends_it_and_trains_again(looking_at, fixed_run, monkeypatch):
    user, asked = looking_at(fixed_run), []
    monkeypatch.setattr(user.workspace, "train", asked.append)
    user.results.remedy_for(Note.warning("possible_copy", target="y", column="x2"), fixed_run).act()
    user.results.remedy_for(Note.warning("no_better_than_baseline", baseline="line"), fixed_run).act()
    assert [(each.dataset.inputs, each.regularization.method) for each in asked] == [
        (("x1",), "fixed"),
        (("x1",), "auto"),
    ]
    user.results.remedy_for(Note.warning("one that is yet to come"), fixed_run).act()
    assert user.results.tabs.currentWidget() is user.results.data

    summary, pressed = user.results.summary, []
    doubts = [(f"<b>{number}", Remedy("Mend", lambda number=number: pressed.append(number))) for number in range(3)]
    summary.show_verdict(verdict(fixed_run), "", doubts)
    for _ in range(2):
        for line in (each for each in summary.warnings if each.isVisible()):
            line.button.click()
        summary.more.click()
    assert pressed == [0, 1, 2]
    assert summary.warnings[0].message.textFormat() == Qt.TextFormat.PlainText


def test_a_publications_figures_are_muted_in_the_theme_that_is_in_force(new_user, qtbot):
    window = new_user().window
    qtbot.addWidget(table := CellTable("Table", [["Set-up", "ours", "paper"], ["A", "█", "█"]]))
    table.show()
    for name, colours in (("dark", theme.DARK), ("light", theme.LIGHT)):
        window.appearance.choose(name)
        for column, ink in ((1, colours.text), (2, colours.muted)):
            cell = table.viewport().grab(table.visualRect(table.model().index(0, column))).toImage()
            assert ink in {cell.pixelColor(x, cell.height() // 2).name() for x in range(cell.width())}


def test_garbage_is_collected_but_not_while_tensorflow_loads(new_user):
    class Cycle:
        def __init__(self):
            self.itself = self

    collector = new_user().window.findChild(GarbageCollector)
    last = [weakref.ref(Cycle()) for _ in range(20_000)][-1]
    with startup.loading:
        collector.timeout.emit()
    assert last() is not None
    collector.timeout.emit()
    assert last() is None


def test_a_narrow_list_ends_a_long_item_with_an_ellipsis(qtbot):
    def painted(box, text):
        qtbot.addWidget(box)
        box.addItem(text)
        box.setFixedSize(120, 24)
        return box.grab().toImage()

    text = "Absorbance at four hundred nanometres"
    shortened = [painted(QComboBox(), text[:length] + "…") for length in range(4, 20)]
    assert painted(narrow_list("Column"), text) in shortened
    assert painted(QComboBox(), text) != painted(narrow_list("Column"), text)
