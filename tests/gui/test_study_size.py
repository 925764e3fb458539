import pytest

from wdgui import session
from wdgui.gui.dialogs.studies.size import TITLE

pytestmark = pytest.mark.qt_log_ignore(r"This plugin does not support raise\(\)", extend=True)  # offscreen


def ask(user):
    next(action for action in user.window.studies.actions() if action.text() == TITLE).trigger()
    window = user.window.studies.windows[TITLE]
    user.wait_until(window.start.isEnabled)
    return window


def test_one_action_compares_sizes_of_the_open_table_and_a_session_shows_them_again(
    user, new_user, two_sizes, tmp_path
):
    user.set(hidden=(8,), epochs=40)
    window = ask(user)
    rows, errors = window.plot.items_drawn["weight_decay"].getData()
    assert 10**rows == pytest.approx([64, 128], rel=0.02)
    assert 10**errors == pytest.approx([float(line.text(2).split()[0]) for line in window.table.lines], abs=0.001)
    assert "going to 128 rows" in window.headline.text()
    assert "the last doubling" in window.outlook.text()
    assert all(part in window.details.text() for part in ("y from bilinear.csv", "2-8-1"))
    session.save(tmp_path / "kept.h5", (), studies=user.window.workspace.storage.studies)
    (later := new_user()).open(tmp_path / "kept.h5")
    again = later.window.studies.windows[TITLE]
    assert (again.headline.text(), again.details.text()) == (window.headline.text(), window.details.text())


def test_without_a_table_it_says_to_open_one(new_user):
    assert ask(new_user()).alert.text() == "Open a table or an example in the main window first."
