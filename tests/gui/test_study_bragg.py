import numpy as np
import pytest

from wdgui import session

pytestmark = pytest.mark.qt_log_ignore(r"This plugin does not support raise\(\)", extend=True)  # offscreen


def test_start_fills_in_the_tables_and_figures_and_keeps_the_runs(new_user, tiny_bragg, bragg_results, tmp_path):
    user = new_user()
    user.window.studies.actions()[1].trigger()
    (window,) = user.window.studies.windows.values()
    assert [window.table_1.lines[1].text(column) for column in (2, 6)] == ["", "0.717 ± 0.031"]
    user.file = tmp_path / "kept"
    user.take_dialogs()
    window.session.click()
    window.start.click()
    user.wait_until(window.start.isEnabled)
    assert len(session.load(tmp_path / "kept.h5")) == 3
    assert window.headline.text().startswith("Validation error: more data")
    assert [line.text(1) for line in window.table_2.lines] == [str(each.minimum.epoch) for each in bragg_results]

    drawn = {}
    for number, plots in window.figures.items():
        window.tabs.setCurrentIndex(number)
        user.wait_until(lambda: not window.tabs.stale)
        drawn[number] = [plot.items_drawn for plot in plots]
    assert [10 ** (2 * each["bayes"].getData()[1][0]) for each in drawn[1]] == pytest.approx(
        [each.bayes_error for each in bragg_results]
    )
    assert [len(each["rows"].getData()[0]) for each in drawn[2]] == [451, 4510, 451, 4510]
    assert [len(each["true"].getData()[0]) for each in drawn[3]] == [4] * 4
    norms = bragg_results[2].history.curves[0].weight_norm[1:]
    assert drawn[4][2]["case/Scheduled decay"].getData()[1] == pytest.approx(np.log10(norms))
