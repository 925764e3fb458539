import pytest
from PySide6.QtCore import Qt

from wdgui import session
from wdgui.data.synthetic.bilinear import bilinear
from wdgui.settings import METHODS
from wdgui.tables.writers.csv_file import write_csv

pytestmark = pytest.mark.qt_log_ignore(r"This plugin does not support raise\(\)", extend=True)  # offscreen
TITLE = "Sweep settings…"


@pytest.fixture
def window(user):
    user.set(method="fixed", epochs=100)
    next(action for action in user.window.studies.actions() if action.text() == TITLE).trigger()
    window = user.window.studies.windows[TITLE]
    window.variations.lines[0][1].typed.clear()
    return window


def press(user, button, file):
    user.file = file
    user.take_dialogs()
    button.click()
    user.wait_until(button.isEnabled)


def column(window, index):
    return [window.table.topLevelItem(line).text(index) for line in range(window.table.topLevelItemCount())]


def test_a_sweep_is_ranked_sorted_drawn_and_opened(user, window, tmp_path):
    write_csv(bilinear(seed=5), tmp_path / "other.csv")
    press(user, window.tables, tmp_path / "other.csv")
    window.variations.lines[1][1].typed.setText("10, 2e-4, 0.03")
    press(user, window.start, tmp_path / "sweep.h5")
    runs = session.load(tmp_path / "sweep.h5")
    assert column(window, 0) == ["1", "2", "3"] * 2
    assert column(window, 1) == ["bilinear.csv"] * 3 + ["other.csv"] * 3
    assert window.headline.text().startswith("Best on bilinear.csv: lambda=0.0002. Test error")
    assert list(window.plot.items_drawn["runs"].getData()[1]) == [run.validation_rmse for run in runs[:3]]
    window.table.setCurrentItem(window.table.topLevelItem(4))
    assert list(window.plot.items_drawn["runs"].getData()[1]) == [run.validation_rmse for run in runs[3:]]
    window.table.sortByColumn(2, Qt.SortOrder.DescendingOrder)
    assert column(window, 2)[::2] == ["10", "0.03", "0.0002"]
    window.open_runs.click()
    user.settle()
    assert [run.identifier for run in user.workspace.runs.all] == [run.identifier for run in runs]


def test_a_bad_value_is_shown_and_nothing_starts(user, window, tmp_path):
    window.variations.lines[0][1].typed.setText("4, many")
    press(user, window.start, tmp_path / "sweep.h5")
    assert 'not "many"' in window.alert.text()
    assert not (tmp_path / "sweep.h5").exists()


def test_named_values_are_ticked_and_drawn_as_categories(user, window, tmp_path):
    choice, values = window.variations.lines[1]
    choice.setCurrentIndex(choice.findData("method"))
    assert ([*values.ticks], values.typed.isVisible()) == ([*METHODS], False)
    for name, tick in values.ticks.items():
        tick.setChecked(name in ("fixed", "early-stopping"))
    press(user, window.start, tmp_path / "sweep.h5")
    assert window.plot.description.x.categories == ("fixed", "early-stopping")
    assert [*window.plot.items_drawn] == ["runs", "selected"]  # no line joins them
