from dataclasses import replace
from threading import Event

import numpy as np
import pytest
from PySide6.QtWidgets import QMessageBox

from wdgui import session
from wdgui.gui.plotting.view import PlotView
from wdgui.studies import kept
from wdgui.studies.bragg.cases import CASES, MapPoint
from wdgui.studies.parts import StudyProgress

pytestmark = pytest.mark.qt_log_ignore(r"This plugin does not support raise\(\)", extend=True)  # offscreen


def opened(user):
    user.window.studies.actions()[1].trigger()
    (window,) = user.window.studies.windows.values()
    return window


def drawn_on(user, window, title):
    window.tabs.setCurrentIndex(next(n for n in range(window.tabs.count()) if window.tabs.tabText(n).startswith(title)))
    window.tabs.refresh()
    user.wait_until(lambda: not window.tabs.stale)
    return [view.items_drawn for view in window.tabs.currentWidget().findChildren(PlotView)]


def test_start_fills_in_the_map_the_tables_and_the_figures_at_any_point(new_user, tiny_bragg, bragg_study, tmp_path):
    user = new_user()
    window, cases = opened(user), list(bragg_study.cases().values())
    assert [window.table_1.lines[1].text(column) for column in (2, 6)] == ["", "0.717 ± 0.031"]
    user.file = tmp_path / "kept"
    user.take_dialogs()
    window.session.click()
    user.wait_until(lambda: window.path)
    window.start.click()
    user.wait_until(window.start.isEnabled)
    assert len(session.load(tmp_path / "kept.h5")) == 3
    assert kept.load(tmp_path / "kept.h5")[bragg_study.name].complete
    assert "Validation error at 451 curves, noise 0.1: more data" in window.details.text()
    assert [line.text(1) for line in window.table_2.lines] == [str(each.minimum.epoch) for each in cases]

    noisy = drawn_on(user, window, "Map")[0]
    assert 10 ** noisy["early-stopping"].getData()[1] == pytest.approx([each.lowest.mean() for each in cases[:2]])
    assert 10 ** noisy["bayes"].getData()[1] == pytest.approx(cases[1].bayes_error)
    window.point.setCurrentText(tiny_bragg.home.label)
    marked = [10 ** (2 * each["minimum"].getData()[1][0]) for each in drawn_on(user, window, "Figure 1")]
    assert marked == pytest.approx([each.minimum.mean for each in cases])
    assert [len(each["rows"].getData()[0]) for each in drawn_on(user, window, "Figure 2")] == [451 * 100] * 4
    assert [len(each["true"].getData()[0]) for each in drawn_on(user, window, "Figure 3")] == [4] * 4

    window.map_table.setCurrentItem(window.map_table.lines[3])
    _, beyond, decay = drawn_on(user, window, "Figure 4")
    norms = bragg_study.cases(MapPoint(4510, 0.03))[CASES[2]].history.curves[0].weight_norm[1:]
    assert decay["case/Scheduled decay"].getData()[1] == pytest.approx(np.log10(norms))
    assert not beyond


def test_the_main_windows_session_carries_the_study_and_it_exports_tables(new_user, bragg_study, fixed_run, tmp_path):
    study = replace(bragg_study, preset=replace(bragg_study.preset, networks=4))
    session.save(tmp_path / "first.h5", [fixed_run], studies=kept.by_name([study]))
    user = new_user()
    user.window.open(tmp_path / "first.h5")
    user.wait_until(lambda: user.workspace.runs.all)
    user.workspace.storage.save(tmp_path / "second.h5")
    user.settle()
    assert list(kept.load(tmp_path / "second.h5")) == [study.name]

    window = opened(user)
    assert (window.rows.value(), window.epochs.value(), window.study.complete) == (451, 60, True)
    user.file = tmp_path / "tables"
    user.take_dialogs()
    window.export.tables.trigger()
    user.wait_until(lambda: "Wrote" in window.export.job_bar.message.text())
    assert sorted(file.name for file in user.file.iterdir()) == ["map.csv", "table-1.csv", "table-2.csv"]
    window.rows.setValue(4510)
    window.export.page.trigger()
    assert "no results" in window.export.job_bar.alert.text()


def test_closing_asks_about_a_study_that_is_running_or_not_saved(new_user, bragg_study, tmp_path):
    user, may_end = new_user(), Event()
    window = opened(user)

    def finished(stop):
        yield StudyProgress("Training", 0)
        may_end.wait(60)
        return bragg_study.results

    window.choose(bragg_study)
    window.steps = lambda _: finished
    window.start.click()
    user.answer = QMessageBox.StandardButton.Cancel
    closed = user.close()
    may_end.set()
    assert not closed
    user.wait_until(window.start.isEnabled)
    assert user.window.commands.save.isEnabled()
    user.answer, user.file = QMessageBox.StandardButton.Save, tmp_path / "kept.h5"
    user.close()
    user.wait_until(lambda: not user.window.isVisible())
    assert user.questions[0].startswith("A study is running.")
    assert user.questions[1:] == ["One study is not saved. Save it?"]
    assert kept.load(user.file)[bragg_study.name].complete
