from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QLabel

from wdgui.data.choosing.roles import choose_features
from wdgui.gui.panels.columns import NAME
from wdgui.gui.panels.sidebar import Sidebar
from wdgui.gui.state.columns import CATEGORIES, INPUT, TARGET
from wdgui.gui.state.settings import EditedSettings
from wdgui.gui.state.source import Source
from wdgui.settings import ALL_SETTINGS, WaveformSettings
from wdgui.tables.table import Column, Table
from wdgui.tables.writers.csv_file import write_csv
from wdgui.text.summary import as_json

# Between them, these set every control.
CHOICES = [
    {"method": "schedule", "stages": "5,2,0.5; 20,10,0.9", "trigger": "always", "floor": 1e-5, "epochs": 40},
    {"method": "fixed", "lambda_": 0.03, "networks": 3, "validation_share": 0.2, "hidden": (3, 2), "epochs": 7},
    {"method": "early-stopping", "patience": 5, "activation": "relu", "optimizer": "rprop-1993", "tolerance": 0.1},
    {"method": "fixed", "lags": 2, "horizon": 3, "split": "last", "test_share": 0.3, "seed": 5, "group": "batch"},
    {"method": "fixed", "lags": 1, "target_lags": 0, "ahead": ("b",), "calendar": "none", "epochs": 7},
    {"method": "fixed", "test_last": 40, "optimizer": "sgd", "batch_size": 16, "learning_rate": 0.1, "momentum": 0.5},
    {"method": "auto", "effort": "quick", "scaling": "unit", "output_activation": "sigmoid", "hidden": (2,)},
    {"method": "fixed", "test": "second.csv", "uncertainty": "batch", "target_scale": "linear"},
    {"method": "fixed", "input_scale": "linear", "noise": "constant", "wild": "keep", "epochs": 7},
    {"method": "fixed", "split": "named", "test_groups": ("3", "7")},
    {"method": "fixed", "exclude": "3,7-9", "missing": (-9999.0, 0.5), "measured": (999.0,), "target_kind": "numbers"},
]
STEPS = {"steps": "given", "baseline": 4, "align": "fraction", "fraction": 0.3, "crop": (2, 29), "downsample": 2}
STEPS |= {"normalise": "peak", "smooth": 5, "derivative": 1, "components": 2}
WORKING_POINTS = [{"positive": "up", "false_rate": 0.05}, {"positive": "down", "threshold": 0.8}]
AXIS_STEPS = {"crop_axis": (450.0, 500.0), "downsample": 2}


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
    assert {name for choice in (*CHOICES, *WORKING_POINTS, STEPS, AXIS_STEPS) for name in choice} | {
        "target",
        "inputs",
        "ignore",
        "categories",
    } == set(ALL_SETTINGS)


@pytest.mark.parametrize("choice", CHOICES)
def test_controls_reach_the_run(new_user, logger, choice):
    user = new_user()
    user.open(logger)
    values = user.train(**{"epochs": 9} | choice).settings.values()
    assert {name: values[name] for name in choice} == choice


@pytest.mark.parametrize("choice", WORKING_POINTS)
def test_a_working_point_reaches_the_model(new_user, make_table, bilinear_columns, choice):
    user, labels = new_user(), np.where(bilinear_columns["y"] > 0, "up", "down")
    user.workspace.open_source(Source.of(make_table(**bilinear_columns | {"y": labels})))
    user.settle()
    run = user.train(method="fixed", epochs=5, **choice)
    found = as_json(run)["working_point"]
    assert {name: found[name] for name in choice} == choice


@pytest.mark.qt_log_ignore("This plugin does not support", extend=True)  # offscreen, when a menu pops up
def test_test_groups_are_picked_from_a_list_and_too_few_are_warned_of_beside_the_headline(new_user, logger):
    user = new_user()
    user.open(logger)
    user.set(group="batch", split="named")
    panel = user.sidebar.dataset
    for place in (3, 7, 5, 7):
        panel.groups.button.trigger()
        assert [action.text() for action in panel.groups.actions()] == list("0123456789")
        panel.groups.actions()[place].trigger()
    panel.groups.close()
    run = user.train(method="fixed", epochs=2)
    assert set(run.dataset.rows[run.dataset.test] // 20) == {3, 5}
    assert "named groups" in panel.testing.text()
    assert "only 2 groups" in user.results.summary.warnings[0].message.text()
    assert "--" not in user.results.summary.warnings[0].message.text()


def test_an_evident_uncertainty_is_offered_and_one_click_takes_it(new_user, make_table):
    user, rng = new_user(), np.random.default_rng(0)
    x, stated = rng.normal(size=200), rng.uniform(0.01, 0.1, 200)
    user.workspace.open_source(Source.of(make_table(x=x, u_y=stated, y=x + stated * rng.normal(size=200))))
    user.settle()
    panel = user.sidebar.dataset
    assert panel.uncertainty_offer.isVisible()
    panel.uncertainty_offer.click()
    run = user.train(method="fixed", epochs=5)
    assert (run.model.features.uncertainty, run.model.features.inputs) == ("u_y", ("x",))
    assert (panel.uncertainty_offer.isVisible(), panel.fields["uncertainty"].widget.isVisible()) == (False, True)
    user.show_tab("Fit")
    assert "normal" in user.plot("Fit", 3)
    user.set(target_kind="classes")
    assert not panel.fields["uncertainty"].widget.isVisible()


def test_a_tick_declares_categories(new_user, logger):
    user = new_user()
    user.open(logger)
    model = user.sidebar.dataset.columns.model
    model.setData(model.index(1, CATEGORIES), Qt.CheckState.Checked.value, Qt.ItemDataRole.CheckStateRole)
    run = user.train(method="fixed", epochs=5, split="random")
    assert run.settings.dataset.categories == run.model.features.category_names == ("batch",)


def test_ticks_choose_the_columns_and_each_target_can_be_shown(new_user, logger):
    user = new_user()
    user.open(logger)
    columns = user.sidebar.dataset.columns
    columns.tick("<b>a</b>", TARGET, True)
    columns.tick("batch", INPUT, False)
    run = user.train(method="fixed", test_last=40)
    assert (run.model.features.targets, run.model.features.inputs) == (("<b>a</b>", "y"), ("time", "b"))
    assert "<b>a</b>" in user.results.summary.text()
    assert {text.textFormat() for text in user.results.summary.findChildren(QLabel) if text.text()} == {
        Qt.TextFormat.PlainText
    }
    assert "&lt;b&gt;a" in user.results.plots["Fit"][0].getAxis("bottom").labelText
    user.results.target.setCurrentText("y")
    user.settle()
    np.testing.assert_array_equal(user.plot("Fit", 0)["fixed/test"][0], run.dataset.targets[-40:, 1])


@pytest.mark.qt_log_ignore("This plugin does not support", extend=True)  # offscreen, when a menu pops up
def test_inputs_known_ahead_are_picked_from_a_list(sidebar, edited, make_table):
    edited.open(Source.of(make_table(**{"plan, kW": np.sin(np.arange(50.0)), "y": np.cos(np.arange(50.0) / 3)})), None)
    edited.assign(lags=2)
    panel = sidebar.dataset
    panel.ahead.button.trigger()
    (action,) = panel.ahead.actions()
    action.trigger()
    panel.ahead.close()
    assert edited.dataset().ahead == ("plan, kW",)
    edited.assign(lags=0)
    assert edited.dataset().ahead == ()


def test_lags_make_the_time_the_axis(new_user, logger):
    user = new_user()
    user.open(logger)
    user.set(lags=3)
    assert "time" not in user.workspace.settings.complete().dataset.inputs
    user.set(lags=0)
    assert "time" in user.workspace.settings.complete().dataset.inputs


def test_only_the_settings_of_the_method_are_shown_and_used(user):
    user.set(method="fixed", lambda_=0.5)
    assert user.sidebar.fields["lambda_"].widget.isVisible()
    user.set(method="estimate")
    assert not user.sidebar.fields["lambda_"].widget.isVisible()
    assert user.workspace.settings.complete().regularization.lambda_ is None


def test_a_bad_setting_is_explained_beside_its_control(user):
    panel = user.sidebar.model
    user.qtbot.keyClicks(user.sidebar.fields["epochs"].widget, "many")
    assert user.train() is None
    assert panel.alert.isVisible()
    assert '"many"' in panel.alert.text()
    assert panel.control_for("epochs").isVisible()
    assert panel.form.indexOf(panel.alert) == panel.form.indexOf(panel.control_for("epochs").parent()) + 1
    user.set(epochs=5)
    assert not panel.alert.isVisible()


def test_a_column_of_many_stray_words_is_named_and_can_be_left_out(new_user, bilinear_file):
    lines = bilinear_file.read_text().splitlines()
    lines[7::5] = ["1.2.3," + line.split(",", 1)[1] for line in lines[7::5]]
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
    assert '10 groups in "batch"' in user.sidebar.dataset.testing.text()
    assert not user.sidebar.dataset.group_offer.isVisible()


HEIGHTS = np.linspace(1, 3, 200)
CURVES = 5 + HEIGHTS[:, None] * np.exp(-(((np.arange(32) - 16 - np.sin(np.arange(200))[:, None]) / 3) ** 2))
PULSES = {"event": np.arange(200)} | {f"s{n}": values for n, values in enumerate(CURVES.T)} | {"energy": HEIGHTS}


@pytest.fixture
def physicist(new_user, make_table, tmp_path):
    write_csv(make_table(**PULSES), tmp_path / "pulses.csv")
    user = new_user()
    user.open(tmp_path / "pulses.csv")
    return user


@pytest.fixture
def edited():
    return EditedSettings()


@pytest.fixture
def sidebar(qtbot, edited):
    qtbot.addWidget(sidebar := Sidebar(edited))
    sidebar.show()
    return sidebar


def labels(columns):
    model = columns.view.model()
    return [model.index(row, NAME).data() for row in range(model.rowCount())]


def test_the_steps_reach_the_run_and_come_back_from_its_session(physicist, new_user, tmp_path, bilinear_file):
    physicist.sidebar.dataset.columns.tick("s30:s31", INPUT, False)
    run = physicist.train(method="fixed", epochs=20, exclude="2-4", **STEPS)
    assert run.settings.waveform == WaveformSettings(**STEPS)
    physicist.save(tmp_path / "session.h5")
    user = new_user()
    user.open(tmp_path / "session.h5")
    assert user.workspace.settings.complete() == run.settings
    assert labels(user.sidebar.dataset.columns) == ["event (row numbers)", "s (30 of 32 points)", "energy"]
    assert user.sidebar.fields["baseline"].widget.isVisible()
    user.sidebar.waveform.advanced.click()
    assert user.sidebar.waveform.after.isVisible()
    user.open(bilinear_file)
    assert not user.sidebar.waveform.isVisible()
    assert user.workspace.settings.complete().waveform == WaveformSettings()


def test_a_spectrum_is_cropped_in_its_own_unit(new_user, make_table):
    user, heights = new_user(), np.random.default_rng(0).random(60)
    spectra = {f"{nm} nm": heights * np.exp(-(((nm - 480) / 60) ** 2)) for nm in range(400, 600, 10)}
    user.workspace.open_source(Source.of(make_table(**spectra, y=heights**2)))
    run = user.train(method="fixed", epochs=2, **AXIS_STEPS)
    assert run.model.waveforms[0].steps.settings.crop == (5, 10)


def test_a_click_on_its_row_takes_a_whole_waveform(physicist):
    view = physicist.sidebar.dataset.columns.view
    assert physicist.sidebar.waveform.isVisible()
    box = view.visualRect(view.model().index(1, INPUT))
    spot = QPoint(box.left() + 9, box.center().y())
    physicist.qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    assert physicist.workspace.settings.dataset().inputs == ()
    assert not physicist.sidebar.waveform.isVisible()
    physicist.qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    assert len(physicist.workspace.settings.dataset().inputs) == 32


def test_the_steps_are_previewed_on_real_curves(physicist):
    panel = physicist.sidebar.waveform
    panel.advanced.click()
    physicist.set(baseline=4, crop=(8, 23), normalise="peak")
    before, after = (plot.items_drawn["0"].getData()[1] for plot in (panel.before, panel.after))
    assert np.isclose(CURVES, before).all(axis=1).any()
    pulse = (before - before[:4].mean())[8:24]
    np.testing.assert_allclose(after, pulse / pulse.max())
    assert panel.warning.isVisible()
    assert "discards amplitude" in panel.warning.text()
    physicist.set(crop=(8, 40))
    assert panel.alert.isVisible()
    assert "last sample is 31" in panel.alert.text()
    assert not panel.after.items_drawn


def test_the_filter_ticks_all_that_match(sidebar, edited, qtbot, make_table):
    names = [f"{kind}{number}" for number in range(5000) for kind in "ab"]
    edited.open(Source.of(make_table(**dict.fromkeys([*names, "y"], HEIGHTS[:4]))), None)
    columns = sidebar.dataset.columns
    columns.tick("*", INPUT, False)
    qtbot.keyClicks(columns.filter, "b499?\r")
    assert labels(columns) == list(edited.dataset().inputs) == [f"b{n}" for n in range(4990, 5000)]
    columns.filter.setText("1:2")
    columns.all_boxes[TARGET].click()
    assert edited.dataset().target == ("a0", "b0", "y")
    columns.filter.setText("c*")
    assert (labels(columns), '"c*"' in columns.found.text()) == ([], True)
    columns.filter.clear()
    assert len(labels(columns)) == 10_001


def test_reasons_follow_the_target_and_the_lags(sidebar, edited, make_table):
    a, y = np.random.default_rng(0).normal(size=(2, 200))
    edited.open(Source.of(make_table(kind=np.where(a > y, "n", "g"), a=a, y_mv=1000 * y, y=y)), None)
    columns = sidebar.dataset.columns
    assert labels(columns) == ["kind", "a", "y_mv (copy of the target)", "y"]
    columns.tick("a", TARGET, True)
    columns.tick("y", TARGET, False)
    assert edited.dataset().inputs == ("kind", "y_mv", "y")
    sidebar.fields["lags"].put(2)
    assert edited.dataset().inputs == ("y_mv", "y")
    assert labels(columns)[0] == "kind (text, which has no lags)"


def test_the_files_of_a_stack_are_the_group_until_the_user_says_otherwise(sidebar, edited, make_table):
    a, y = np.random.default_rng(0).normal(size=(2, 200))
    table = replace(make_table(a=a, y=y, file=[f"{row // 40}.csv" for row in range(200)]), stacked_by="file")

    def group():
        return choose_features(table, edited.dataset())[0].group

    edited.open(Source.of(table), None)
    assert group() == "file"
    sidebar.fields["group"].widget.setCurrentText("None")
    assert group() == ""
    edited.open(Source.of(table, edited.dataset()), None)
    assert (group(), sidebar.fields["group"].widget.currentText()) == ("", "None")


def test_excluded_rows_come_into_view(user):
    with user.qtbot.waitSignal(user.sidebar.pause.timeout):
        user.set(exclude="5")
    assert user.sidebar.fields["exclude"].widget.isVisible()


def test_the_steps_that_auto_chose_are_named_and_previewed(physicist):
    run = physicist.train(method="fixed", epochs=20, exclude="2-4", **STEPS)
    panel = physicist.sidebar.waveform
    physicist.workspace.settings.assign(**vars(WaveformSettings()))
    panel.advanced.click()
    panel.show_run(replace(run, settings=replace(run.settings, waveform=WaveformSettings())))
    assert "chose a baseline of 4 samples, then alignment on 30% of the height" in panel.chosen.text()
    assert len(panel.after.items_drawn["0"].getData()[1]) == STEPS["components"]
    panel.show_run(None)
    assert not panel.chosen.isVisible()
    assert len(panel.after.items_drawn["0"].getData()[1]) == 32


@pytest.mark.parametrize(
    ("names", "offered"),
    [("wall_area,height,heating_load,cooling_load", True), ("a,wall_area,roof_area,floor_area", False)],
)
def test_an_input_that_alone_is_named_like_the_target_is_offered_as_one(user, tmp_path, names, offered):
    rows = np.random.default_rng(0).normal(size=(50, 4))
    np.savetxt(tmp_path / "house.csv", rows, delimiter=",", header=names, comments="")
    user.open(tmp_path / "house.csv")
    panel = user.sidebar.dataset
    assert panel.target_offer.isVisible() == offered
    if offered:
        assert "heating_load" in panel.doubt.text()
        panel.target_offer.click()
        user.settle()
        assert user.workspace.settings.dataset().target == ("heating_load", "cooling_load")
        assert not panel.target_offer.isVisible()


def test_the_wheel_changes_no_setting(user):
    before = user.workspace.settings.complete()
    for name, turn in (("method", -120), ("lags", 120)):
        keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
        event = QWheelEvent(QPointF(5, 5), QPointF(5, 5), QPoint(), QPoint(0, turn), *keys, False)
        QApplication.sendEvent(user.sidebar.fields[name].widget, event)
    assert user.workspace.settings.complete() == before


def test_the_target_of_the_first_table_is_in_view(new_user, tmp_path):
    rows = np.random.default_rng(0).normal(size=(50, 12))
    np.savetxt(tmp_path / "wide.csv", rows, delimiter=",", header=",".join("abcdefghijkl"), comments="")
    (user := new_user()).open(tmp_path / "wide.csv")
    view = user.sidebar.dataset.columns.view
    assert 0 <= view.rowViewportPosition(11) < view.viewport().height()


def test_the_line_on_testing_moves_none_of_its_controls(user):
    panel, control = user.sidebar.dataset, user.sidebar.fields["split"].widget.parent()
    top = control.y()
    assert panel.testing.isVisible()
    user.set(split="named")
    user.settle()
    user.qtbot.wait(1)
    assert (panel.testing.isVisible(), control.y()) == (False, top)


def test_a_list_that_scrolls_names_a_target_that_is_out_of_sight(user, make_table):
    columns = user.sidebar.dataset.columns
    assert not columns.chosen.isVisible()
    names = ("gas", "ohms", "air", "damp", "wind", "sun", "rain", "dust", "volts")
    table = make_table(**dict(zip(names, np.random.default_rng(0).normal(size=(9, 40)), strict=True)))
    user.workspace.open_source(Source.of(table))
    columns.tick("gas", TARGET, True)
    assert columns.chosen.text() == 'Predicts "gas", "volts" from 7 inputs.'


@pytest.mark.qt_log_ignore("This plugin does not support", extend=True)  # offscreen, when a menu pops up
def test_all_inputs_are_known_ahead_at_one_click(user):
    panel = user.sidebar.dataset
    user.set(lags=2)
    for expected in (("x1", "x2"), ()):
        panel.ahead.button.trigger()
        panel.ahead.actions()[0].trigger()
        panel.ahead.close()
        assert user.workspace.settings.dataset().ahead == expected
    assert panel.fields["target_lags"].widget.isVisible()


def test_a_target_is_said_to_be_its_own_input_only_while_it_is(user):
    model = user.sidebar.dataset.columns.model
    user.set(lags=2)
    assert model.label(model.entries[-1]) == "y (its past is an input)"
    user.set(target_lags=0)
    assert model.label(model.entries[-1]) == "y"
