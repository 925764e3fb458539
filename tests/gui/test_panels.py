import numpy as np
import pytest
from PySide6.QtCore import Qt

from wdgui.data.table import Column, Table
from wdgui.data.writer import write_csv
from wdgui.gui.panels.columns import INPUT, TARGET
from wdgui.settings import ALL_SETTINGS

# Between them, these set every control.
CHOICES = [
    {"method": "schedule", "stages": "5,2,0.5; 20,10,0.9", "trigger": "always", "floor": 1e-5, "epochs": 40},
    {"method": "fixed", "lambda_": 0.03, "networks": 3, "validation_share": 0.2, "hidden": (3, 2), "epochs": 7},
    {"method": "early-stopping", "patience": 5, "activation": "relu", "optimizer": "rprop-1993", "tolerance": 0.1},
    {"method": "fixed", "lags": 2, "horizon": 3, "split": "last", "test_share": 0.3, "seed": 5, "group": "batch"},
    {"method": "fixed", "test_last": 40, "optimizer": "sgd", "batch_size": 16, "learning_rate": 0.1, "momentum": 0.5},
    {"method": "auto", "effort": "quick", "scaling": "unit", "output_activation": "sigmoid", "hidden": (2,)},
    {"method": "fixed", "test": "second.csv"},
]


@pytest.fixture
def logger(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng, time = np.random.default_rng(0), np.arange(200.0)
    for name in ("logger.csv", "second.csv"):
        values = {"time": time, "batch": time // 20, "<b>a</b>": rng.normal(size=200), "b": rng.normal(size=200)}
        values["y"] = values["b"] + np.sin(time)
        write_csv(Table(name, tuple(Column(*item) for item in values.items())), name)
    return tmp_path / "logger.csv"


def test_the_choices_cover_every_setting():
    assert {name for choice in CHOICES for name in choice} | {"target", "inputs", "ignore"} == set(ALL_SETTINGS)


@pytest.mark.parametrize("choice", CHOICES)
def test_controls_reach_the_run(new_user, logger, choice):
    user = new_user()
    user.open(logger)
    values = user.train(**choice).settings.values()
    assert {name: values[name] for name in choice} == choice


def test_ticks_choose_the_columns_and_each_target_can_be_shown(new_user, logger):
    user = new_user()
    user.open(logger)
    columns = user.sidebar.dataset.columns
    columns.tick("<b>a</b>", TARGET, True)
    columns.tick("batch", INPUT, False)
    run = user.train(method="fixed")
    assert (run.model.features.targets, run.model.features.inputs) == (("<b>a</b>", "y"), ("time", "b"))
    assert "<b>a</b>" in user.results.headline.text()
    assert user.results.headline.textFormat() == Qt.TextFormat.PlainText
    assert "&lt;b&gt;a" in user.results.plots["Training"][3].getAxis("bottom").labelText
    user.results.target.setCurrentText("y")
    user.settle()
    np.testing.assert_array_equal(user.plot("Training", 3)["fixed/test"][0], run.dataset.targets[-40:, 1])


def test_lags_make_the_time_the_axis(new_user, logger):
    user = new_user()
    user.open(logger)
    user.set(lags=3)
    assert "time" not in user.sidebar.settings().dataset.inputs
    user.set(lags=0)
    assert "time" in user.sidebar.settings().dataset.inputs


def test_only_the_settings_of_the_method_are_shown_and_used(user):
    user.set(method="fixed", lambda_=0.5)
    assert user.sidebar.fields["lambda_"].widget.isVisible()
    user.set(method="estimate")
    assert not user.sidebar.fields["lambda_"].widget.isVisible()
    assert user.sidebar.settings().regularization.lambda_ is None


def test_a_bad_setting_is_explained_beside_its_control(user):
    panel = user.sidebar.model
    user.qtbot.keyClicks(user.sidebar.fields["epochs"].widget, "many")
    assert user.train() is None
    assert panel.alert.isVisible()
    assert '"many"' in panel.alert.text()
    assert (
        panel.form.getWidgetPosition(panel.alert)[0] == panel.form.getWidgetPosition(panel.control_for("epochs"))[0] + 1
    )
    user.set(epochs=5)
    assert not panel.alert.isVisible()


def test_a_stray_word_is_named_and_its_column_can_be_left_out(new_user, bilinear_file):
    lines = bilinear_file.read_text().splitlines()
    lines[7] = "1.2.3," + lines[7].split(",", 1)[1]
    lines[9] = lines[9].rsplit(",", 1)[0] + ","
    bilinear_file.write_text("\n".join(lines))
    user = new_user()
    user.open(bilinear_file)
    panel = user.sidebar.dataset
    assert 'line 8: "1.2.3"' in panel.alert.text()
    panel.columns.tick("x1", INPUT, False)
    user.settle()
    assert not panel.alert.isVisible()
    assert "1 row of bilinear.csv left out for missing values" in panel.notes.text()


def test_a_target_of_few_values_is_offered_as_the_group(new_user, logger):
    user = new_user()
    user.open(logger)
    user.sidebar.dataset.columns.tick("batch", TARGET, True)
    user.settle()
    user.qtbot.mouseClick(user.sidebar.dataset.group_offer, Qt.MouseButton.LeftButton)
    user.settle()
    assert "by batch" in user.sidebar.dataset.notes.text()
    assert not user.sidebar.dataset.group_offer.isVisible()
