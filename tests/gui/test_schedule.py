import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from wdgui.settings.stages import read_stages


def type_in(user, row, *cells):
    table = user.sidebar.regularization.stages.table
    for column, text in enumerate(cells):
        table.setCurrentCell(row, column)
        table.edit(table.currentIndex())
        editor = table.indexWidget(table.currentIndex())
        assert isinstance(editor, QLineEdit)
        editor.selectAll()
        user.qtbot.keyClicks(editor, text)
        user.qtbot.keyClick(editor, Qt.Key.Key_Return)
        user.qtbot.wait(1)


def previewed(user):
    return 10 ** np.array(user.sidebar.regularization.stages.preview.items_drawn["λ"].getData())


def test_the_preset_is_one_click_away_and_can_be_edited(user):
    user.set(method="schedule")
    editor = user.sidebar.regularization.stages
    assert not editor.slides.isVisible()
    user.sidebar.regularization.advanced.click()
    user.qtbot.mouseClick(editor.slides, Qt.MouseButton.LeftButton)
    assert 0.6 * previewed(user)[1, [0, -1]] == pytest.approx([2.5e-9, 1e-9], rel=1e-6, abs=0)
    assert "Stage 1 begins at epoch 2,000, but" in editor.warning.text()
    type_in(user, 0, "1500")
    type_in(user, 4, "3e6", "10", "0.5")
    editor.table.setCurrentCell(1, 0)
    editor.table.actions()[0].trigger()
    settings = user.workspace.settings.complete().regularization
    assert [stage.first for stage in read_stages(settings.stages)] == [1500, 200_000, 2_500_000, 3_000_000]
    assert 0.6 * settings.lambda_ == pytest.approx(2.5e-9, rel=1e-6, abs=0)
    assert not editor.slides.isChecked()
    user.qtbot.mouseClick(editor.automatic, Qt.MouseButton.LeftButton)
    settings = user.workspace.settings.complete().regularization
    assert (settings.stages, settings.lambda_, settings.floor) == ("", None, None)
    assert (editor.warning.text(), editor.table.rowCount()) == ("", 1)


def test_a_bad_stage_is_explained_and_what_was_typed_stays(user):
    user.set(method="schedule", stages="5,5,0.5")
    type_in(user, 1, "9", "often")
    panel = user.sidebar.regularization
    assert not panel.stages.preview.items_drawn
    assert user.train() is None
    assert "Stage 2" in panel.alert.text()
    assert panel.stages.table.item(1, 1).text() == "often"


def test_the_run_follows_the_preview_and_the_plot_shows_lambda_and_the_minimum(user):
    user.set(method="schedule", lambda_=0.01, trigger="always", optimizer="rprop", networks=1, epochs=100)
    epochs, lambdas = previewed(user)
    run = user.train()
    user.show_tab("Training")
    curve, plot = run.history.curves[-1], user.results.plots["Training"][2]
    np.testing.assert_allclose(lambdas, curve.lambda_[(epochs + 1e-9).astype(int)], rtol=1e-6)
    drawn, best = user.plot("Training", 2), curve.validation.argmin()
    np.testing.assert_allclose(10 ** np.ravel(drawn["schedule/minimum"]), [best, curve.weight_norm[best]], rtol=1e-6)
    read_off = np.interp(drawn["schedule/λ"][1], plot.viewRange()[1], plot.right_axis.range)
    np.testing.assert_allclose(10**read_off, curve.lambda_[1:], rtol=1e-6)
    assert plot.right_axis.isVisible()
    user.train(method="early-stopping")
    user.show_tab("Training")
    assert "early-stopping/minimum" in user.plot("Training", 2)
    assert not plot.right_axis.isVisible()
