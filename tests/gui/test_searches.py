"""The trace, the evidence, outer folds and the refit, in the window."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt

import wdgui
from wdgui.data.synthetic.bilinear import bilinear
from wdgui.tables.writers.csv_file import write_csv


def on_show(user, tab):
    user.show_tab(tab)
    places = [place for place in user.results.pages[tab].places if place.isVisible()]
    assert all(place.view.items_drawn for place in places)
    return [place.name for place in places]


@pytest.mark.parametrize(("method", "key"), [("trace", "training/validation"), ("evidence", "training/gamma")])
def test_the_search_fills_in_on_the_training_tab(user, method, key):
    user.set(method=method, networks=5, patience=10, epochs=10**9, tolerance=0)
    user.click("train")
    seen = set()

    def watch():
        seen.update(y.tobytes() for name, (_, y) in user.plot("Training", 1).items() if name == key)
        return len(seen) >= 2

    user.wait_until(watch)
    assert user.results.plots["Training"][1].isVisible()
    assert user.workspace.workers.training


def test_only_the_plots_that_apply_are_shown(user):
    weighed = user.train(method="evidence", networks=5, epochs=45)
    assert on_show(user, "Training")[1] == "gamma"
    assert on_show(user, "λ") == ["gamma", "evidence"]
    np.testing.assert_array_equal(user.plot("λ", 1)["evidence/gamma"][1], weighed.history.evidence.gamma)
    estimated = user.train(method="estimate", networks=20)
    assert on_show(user, "Training")[1] == "estimates"
    fixed = user.train(method="fixed")
    assert (len(on_show(user, "Training")), on_show(user, "λ")) == (2, [])
    assert user.results.pages["λ"].note.isVisible()
    user.workspace.runs.show(fixed, [weighed, estimated])
    assert on_show(user, "λ") == ["gamma", "evidence", "lambda1"]  # in one row
    grid = user.results.pages["λ"].grid
    grid.tabs.setCurrentIndex(1)
    assert on_show(user, "λ") == ["gamma", "evidence", "lambda2"]
    grid.singly.trigger()
    assert (on_show(user, "λ"), grid.tabs.count()) == (["lambda2"], 4)
    grid.singly.trigger()
    user.window.resize(1366, 1000)
    assert on_show(user, "λ") == ["gamma", "evidence", "lambda1", "lambda2"]


@pytest.mark.qt_log_ignore("This plugin does not support", extend=True)  # the offscreen platform, on a popup
def test_the_trace_is_marked_and_a_click_offers_to_train_there(user):
    run = user.train(method="trace", networks=3, epochs=150)
    assert on_show(user, "λ") == ["trace", "lambda1", "lambda2"]
    drawn, history = user.plot("λ", 0), run.history
    rmse = history.error_scale * np.sqrt(history.trace.validation.mean(axis=1))
    np.testing.assert_allclose(10 ** drawn["trace/validation"][1], rmse)
    low, high, _ = 10 ** drawn["trace/validation/limits"][1].reshape(-1, 3).T
    assert ((low < rmse) & (rmse < high)).all()
    assert drawn["trace/best"][0] == pytest.approx([run.log10_lambda])
    assert tuple(drawn["trace/range"][0][:2]) == history.trace.likely
    marks = [drawn[f"trace/{name}"][0][0] for name in ("lambda1", "lambda2")]
    assert marks == [history.estimates.log1.mean, history.estimates.log2.mean]

    user.set(hidden=(3,))
    user.qtbot.wait(50)
    plot = user.results.plots["λ"][0]
    spot = plot.plotItem.vb.mapViewToScene(QPointF(-2, np.log10(rmse.mean())))
    user.qtbot.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=plot.mapFromScene(spot))
    offer = user.results.offer
    assert (offer.isVisible(), len(user.workspace.runs.all), user.workspace.workers.training) == (True, 1, None)
    user.qtbot.mouseClick(offer, Qt.MouseButton.LeftButton, pos=offer.actionGeometry(offer.actions()[0]).center())
    user.settle()
    fixed = user.workspace.runs.focus
    assert (fixed.name, fixed.settings.model.hidden, fixed.dataset) == ("fixed", (8,), run.dataset)
    assert fixed.log10_lambda == pytest.approx(-2, abs=0.05)


def test_a_reopened_run_is_refitted_without_its_file(new_user, bilinear_file, tmp_path):
    wdgui.fit(bilinear_file, "y", method="fixed", optimizer="rprop", epochs=100).save(tmp_path / "one.h5")
    bilinear_file.unlink()
    user = new_user()
    user.open(tmp_path / "one.h5")
    error = user.results.summary.figures[0].text()
    user.qtbot.mouseClick(user.results.summary.buttons[user.window.commands.refit], Qt.MouseButton.LeftButton)
    user.settle()
    assert user.workspace.runs.focus.training.held_out.shape[1] == 200
    assert user.results.summary.figures[0].text() == error.replace(":", " before the refit:")
    assert "test rows before the refit" in [text for _, text in user.results.plots["Fit"][0].legend.entries]
    assert [user.window.runs.topLevelItem(n).text(6).startswith("≠") for n in range(2)] == [False, True]
    assert not user.results.summary.buttons[user.window.commands.refit].isVisible()
    assert not user.window.commands.refit.isEnabled()


def test_a_small_table_says_that_it_is_tested_over_folds(new_user, tmp_path):
    write_csv(bilinear(60), tmp_path / "small.csv")
    user = new_user()
    user.open(tmp_path / "small.csv")
    assert "5 outer folds" in user.sidebar.dataset.testing.text()
    run = user.train(method="fixed", optimizer="rprop", epochs=100)
    assert "over outer folds" in user.results.summary.text()
    assert not user.results.summary.buttons[user.window.commands.refit].isVisible()
    user.show_tab("Fit")
    assert len(user.plot("Fit", 0)["fixed/test"][0]) == 60
    np.testing.assert_allclose(user.plot("Fit", 0)["fixed/test"][1], run.evaluation.predicted[:, 0])


def test_what_cannot_work_is_explained_beside_its_control(user):
    panel = user.sidebar.model
    user.set(optimizer="rprop", method="evidence")
    assert panel.alert.isVisible()
    assert "needs the curvature" in panel.alert.text()
    user.set(method="trace")
    assert not panel.alert.isVisible()
    assert user.train(optimizer="lbfgs", networks=10_000) is None
    assert panel.alert.isVisible()
    assert "fewer networks" in panel.alert.text()
