"""Recent files, the layout, shortcuts, editing the list of runs, and Help."""

import shutil
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QAccessible, QAction, QKeySequence, QTextDocument
from PySide6.QtWidgets import QAbstractButton, QInputDialog, QMenu, QMessageBox, QPushButton, QSplitter

import wdgui
from wdgui import session
from wdgui.folders import log_folder
from wdgui.gui.dialogs.help import Manual
from wdgui.gui.dialogs.studies.menu import STUDIES
from wdgui.gui.state.columns import INPUT

pytestmark = pytest.mark.qt_log_ignore("This plugin does not support", extend=True)  # offscreen: no raising, no grabs


def press(user, keys, widget=None):
    user.window.activateWindow()
    user.wait_until(user.window.isActiveWindow)
    (widget := widget or user.window.runs).setFocus()
    user.qtbot.keySequence(widget, QKeySequence(keys))
    user.settle()


def names(runs):
    return [run.name for run in runs]


@pytest.fixture
def rename(monkeypatch):
    def rename(user, name):
        monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: (name, True))
        press(user, "F2")

    return rename


@pytest.fixture
def checkpointer(new_user, fixed_run, tmp_path):
    """Someone who has opened a session of the runs a, b and c."""
    session.save(tmp_path / "s.h5", [replace(fixed_run, name=name, identifier=name) for name in "abc"])
    user = new_user()
    user.open(tmp_path / "s.h5")
    return user


def test_recent_files_are_offered_at_the_next_start_and_a_missing_one_is_dropped(user, new_user, bilinear_file):
    user.open(gone := shutil.copy(bilinear_file, bilinear_file.with_name("R&D, 2.csv")))
    user.open(bilinear_file.with_name("never there.csv"))
    gone.unlink()
    other = new_user()
    assert other.window.preferences.recent == [gone, bilinear_file]
    assert other.window.preferences.folder == bilinear_file.parent
    other.window.welcome.recent.findChildren(QPushButton)[0].click()
    other.settle()
    assert f"{gone} is no longer there" in other.window.alert.text()
    (left,) = other.window.welcome.recent.findChildren(QPushButton)
    left.click()
    other.settle()
    assert other.workspace.source.table.source == "bilinear.csv"


def test_the_layout_is_remembered_kept_on_the_screen_and_reset(user, new_user, bilinear_file):
    user.window.resize(1340, 600)
    user.qtbot.wait(20)
    usual = user.sidebar.width()
    user.window.findChild(QSplitter, "across").setSizes([305, 2000])
    narrow = user.sidebar.width()
    user.window.move(9000, 9000)
    user.close()
    other = new_user()
    other.open(bilinear_file)
    assert other.window.screen().availableGeometry().contains(other.window.pos())
    assert other.window.height() == 600
    other.window.resize(1340, 600)  # the offscreen platform's screen is narrower
    other.qtbot.wait(20)
    assert other.sidebar.width() == narrow
    other.window.commands.reset_layout.trigger()
    other.window.resize(1340, 720)
    other.qtbot.wait(20)
    assert narrow < usual == other.sidebar.width()


@pytest.mark.parametrize(
    "damage", [b"\xff\x00[[", b"[General]\nrecent=7\nfolder=[1]\ngeometry=x\ncentre=@ByteArray(z)"]
)
def test_damaged_preferences_are_passed_over(new_user, data_folder, damage):
    data_folder.parent.mkdir()
    (data_folder.parent / "window.ini").write_bytes(damage)
    window = new_user().window
    assert (window.preferences.recent, window.height()) == ([], 720)


def test_each_key_has_one_action(checkpointer):
    actions = [action for action in checkpointer.window.findChildren(QAction) if action.isVisible()]
    actions = [action for action in actions if action not in checkpointer.sidebar.findChildren(QAction)]
    keys = [key.toString() for action in actions for key in action.shortcuts()]
    assert [key for key in keys if keys.count(key) > 1] == []
    assert {"Ctrl+P", "Ctrl+D", "Ctrl+Z", "F1", "F2", "Del"} < set(keys)


def test_what_is_disabled_says_why(new_user, checkpointer):
    def check(window):
        buttons = [each for each in window.findChildren(QAbstractButton) if each.isVisible() and each.text()]
        assert all(QAccessible.queryAccessibleInterface(each).text(QAccessible.Text.Name) for each in buttons)
        disabled = [each for each in buttons if not each.isEnabled()]
        assert disabled
        assert all(each.accessibleDescription() and each.accessibleDescription() in each.toolTip() for each in disabled)

    check(empty := new_user().window)
    for menu in empty.menuBar().findChildren(QMenu):
        for action in (action for action in menu.actions() if action.isVisible() and not action.isEnabled()):
            assert menu.toolTipsVisible()
            assert action.toolTip().endswith(".</p>")
    check(checkpointer.window)
    press(checkpointer, "Ctrl+D")
    check(checkpointer.window.output_commands.dialogs[checkpointer.workspace.runs.focus])
    checkpointer.window.studies.actions()[list(STUDIES).index("Sweep settings…")].trigger()
    check(checkpointer.window.studies.windows["Sweep settings…"])


def test_renames_and_deletions_reach_the_session_on_save(checkpointer, rename, fixed_run):
    workspace, path = checkpointer.workspace, checkpointer.workspace.storage.path
    press(checkpointer, "Del")
    rename(checkpointer, " <b>best ")
    assert names(workspace.runs.all) == ["a", "<b>best"]
    assert checkpointer.window.isWindowModified()
    assert names(session.load(path)) == ["a", "b", "c"]
    session.save(path, [replace(fixed_run, name="theirs")])
    checkpointer.save(path)
    assert names(session.load(path)) == ["a", "<b>best", "theirs"]
    assert not checkpointer.window.isWindowModified()
    press(checkpointer, "Ctrl+Z")
    assert (names(workspace.runs.all), workspace.storage.unsaved) == (["a", "<b>best", "c"], 1)
    checkpointer.save(path)
    assert names(session.load(path)) == ["a", "<b>best", "theirs", "c"]


def test_all_runs_can_be_deleted_and_brought_back(checkpointer, data_folder):
    before = list(checkpointer.workspace.runs.all)
    press(checkpointer, "Del", checkpointer.sidebar.dataset.columns.view)
    assert checkpointer.workspace.runs.all == before
    for _ in before:
        press(checkpointer, "Del")
    assert (checkpointer.workspace.runs.all, checkpointer.workspace.storage.unsaved) == ([], 3)
    for _ in before:
        press(checkpointer, "Ctrl+Z", checkpointer.window)
    assert (checkpointer.workspace.runs.all, checkpointer.workspace.storage.unsaved) == (before, 0)
    assert not list(data_folder.glob("*/*.run"))


def test_saving_elsewhere_deletes_nothing(checkpointer, tmp_path):
    other = shutil.copy(checkpointer.workspace.storage.path, tmp_path / "other.h5")
    press(checkpointer, "Del")
    checkpointer.workspace.storage.save(other)
    checkpointer.settle()
    assert names(session.load(other)) == names(session.load(tmp_path / "s.h5")) == ["a", "b", "c"]


def test_a_name_that_cannot_be_kept_is_refused(checkpointer, rename):
    for name in ("a", " ", "x/y", "..", "x\0", "x" * 81):
        checkpointer.window.alert.say("")
        rename(checkpointer, name)
        assert "choose another" in checkpointer.window.alert.text()
    assert (names(checkpointer.workspace.runs.all), checkpointer.workspace.storage.unsaved) == (["a", "b", "c"], 0)


def test_edits_outlast_a_crash(checkpointer, new_user, rename, data_folder):
    press(checkpointer, "Del")
    rename(checkpointer, "c")
    (place,) = checkpointer.workspace.storage.recovery.places
    shutil.copytree(place, data_folder / "2001")
    other = new_user()
    other.window.commands.recover.trigger()
    other.settle()
    assert (names(other.workspace.runs.all), other.workspace.storage.unsaved) == (["a", "c"], 2)
    other.save(path := other.workspace.storage.path)
    assert [(run.identifier, run.name) for run in session.load(path)] == [("a", "a"), ("b", "c")]


def test_restoring_brings_back_the_table_the_columns_and_the_settings(user):
    user.sidebar.dataset.columns.tick("x2", INPUT, False)
    run = user.train(method="fixed", lambda_=0.003, epochs=5, seed=4, test_share=0.21)
    user.set(method="early-stopping", seed=9, hidden=(3,))
    user.workspace.open_example(next(iter(user.window.commands.examples)))
    user.settle()
    user.window.runs.setCurrentItem(user.window.runs.topLevelItem(0))
    user.settle()
    user.window.runs.customContextMenuRequested.emit(user.window.runs.rect().center())
    (menu := user.window.runs.findChild(QMenu)).actions()[0].trigger()
    menu.close()
    user.settle()
    assert run.dataset.features.inputs == ("x1",)
    assert user.workspace.source.table is run.dataset.table
    assert (user.workspace.settings.complete(), user.workspace.runs.focus) == (run.settings, run)
    assert user.train().evaluation.scores == run.evaluation.scores


def test_runs_on_other_rows_are_marked_while_none_is_selected(user, bilinear_file):
    user.train(method="fixed", epochs=5, test_share=0.21)
    user.train(test_share=0.2)
    user.open(bilinear_file)
    assert user.workspace.runs.focus is None
    assert [user.window.runs.topLevelItem(n).text(6)[0] == "≠" for n in range(2)] == [False, True]


def test_help_shows_the_manual_and_follows_its_links(new_user):
    user = new_user()
    assert not user.window.findChild(Manual)
    press(user, "F1", user.window)
    manual = user.window.findChild(Manual)
    assert manual.isVisible()
    manual.page.anchorClicked.emit(QUrl("sessions.md#your-folders"))
    assert manual.contents.currentItem().text() == "Sessions"
    assert "WDGUI_DATA" in manual.page.toPlainText()
    assert manual.page.cursorForPosition(manual.page.rect().topLeft()).block().text() == "Your folders"


def test_a_screenshot_fits_the_manuals_page(new_user):
    (manual := new_user().window.help.manual).show()
    manual.page.setMarkdown("![](window.png)")
    picture = manual.page.document().resource(QTextDocument.ResourceType.ImageResource, QUrl("window.png"))
    assert 500 < picture.width() < manual.page.viewport().width()


def test_about_names_the_version_the_papers_and_the_log(new_user):
    window = new_user().window
    window.help.about.trigger()
    box = window.findChild(QMessageBox)
    assert all(part in box.text() for part in (wdgui.__version__, "MIT", "Rögnvaldsson", "Vega", str(log_folder())))
    assert box.textInteractionFlags() & Qt.TextInteractionFlag.TextSelectableByMouse
    box.close()
