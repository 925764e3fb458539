from dataclasses import replace

import numpy as np
import pytest

from wdgui.data.bragg import bragg
from wdgui.data.choosing.roles import choose_features, suggest, unusable
from wdgui.data.dataset import prepare
from wdgui.errors import UserError
from wdgui.settings import DatasetSettings
from wdgui.tables.readers import as_table, read
from wdgui.text.notes import sentence, sentences
from wdgui.text.split import description

A, B, C = np.random.default_rng(0).normal(size=(3, 200))
DAYS = np.datetime64("2020-01-01", "us") + np.arange(200) * np.timedelta64(1, "D")


@pytest.fixture
def table(make_table):
    sparse = np.where(np.arange(200) < 50, A, np.nan)
    return make_table(id=np.arange(200), date=DAYS, a=A, b=B, y=C, sparse=sparse, note=["ok"] * 200)


def test_the_last_measured_column_is_suggested(table, make_table):
    assert suggest(table) == DatasetSettings(target=("y",))
    assert suggest(make_table(a=A, y=B, constant=np.ones(200))).target == ("y",)


def test_lags_are_suggested_for_a_lone_series_but_not_for_a_curve(make_table):
    assert suggest(make_table(date=DAYS, y=A)).lags == 12
    assert suggest(make_table(year=np.arange(1800, 2000), y=A)).lags == 12
    assert suggest(make_table(time=np.arange(200) / 10, y=A)).lags == 0


def test_default_inputs_leave_out_what_is_unusable_and_say_so(table):
    assert [unusable(column) for column in table.columns] == ["row numbers", "", "", "", "", "mostly empty", "constant"]
    features, (note,) = choose_features(table, DatasetSettings(target="y"))
    assert features.inputs == ("a", "b")
    assert all(f'"{name}"' in sentence(note) for name in ("id", "date", "sparse", "note"))


@pytest.mark.parametrize(
    ("settings", "inputs"),
    [({"ignore": "A"}, ("b",)), ({"inputs": ["B", "a", "b"]}, ("b", "a")), ({"group": "a"}, ("b",))],
)
def test_inputs_follow_the_settings(table, settings, inputs):
    assert choose_features(table, DatasetSettings(target="y", **settings))[0].inputs == inputs


def test_with_lags_time_is_the_axis_and_the_target_an_input(make_table):
    features, _ = choose_features(make_table(year=np.arange(200), a=A, y=B), DatasetSettings(target="y", lags=3))
    assert (features.time, features.inputs, features.width) == ("year", ("y", "a"), 6)


@pytest.mark.parametrize(
    ("settings", "at_fault"),
    [
        ({}, "target"),
        ({"target": "date"}, "target"),
        ({"target": "y", "inputs": "y"}, "inputs"),
        ({"target": "y", "ignore": "z"}, "ignore"),
        ({"target": "y", "group": "z"}, "group"),
        ({"target": "y", "horizon": 2}, "horizon"),
        ({"target": "y", "inputs": "a", "ignore": "a"}, "inputs"),
    ],
)
def test_a_refusal_names_the_setting(table, settings, at_fault):
    with pytest.raises(UserError) as refusal:
        choose_features(table, DatasetSettings(**settings))
    assert refusal.value.setting == at_fault


def test_what_follows_a_waveform_is_suggested_as_the_targets():
    assert suggest(bragg(500)).target == ("energy", "peak")


LABELS = np.where(A > 0, "neutron", "gamma")
ROWS = np.arange(200)
SAMPLES = {f"trace_{number}": A * number for number in range(20)}


def inputs_of(table, **settings):
    return choose_features(table, DatasetSettings(**{"target": "y"} | settings))[0].inputs


@pytest.mark.parametrize(
    ("columns", "target"),
    [
        ({"a": A, "b": B, "kind": LABELS}, "kind"),
        ({"kind": LABELS, "a": A, "b": B}, "b"),
        ({"kind": LABELS, "a": A, "comment": LABELS}, "a"),
        ({**SAMPLES, "kind": LABELS, "event": ROWS}, "kind"),
        ({"kind": LABELS, **SAMPLES}, "kind"),
        ({"energy": B, "event": ROWS, **SAMPLES}, "energy"),
        ({"kind": LABELS, **SAMPLES, "energy": B}, "energy"),
    ],
)
def test_labels_and_neighbours_of_a_waveform_are_suggested(make_table, columns, target):
    assert suggest(make_table(**columns)) == DatasetSettings(target=target)


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("EventNumber", 5000 + 3 * ROWS + ROWS % 2, "row numbers"),
        ("Unnamed: 0", ROWS % 50, "row numbers"),
        ("column_1", ROWS + 7, "row numbers"),
        ("patient_id", A.argsort(), "identifiers"),
        ("S/N", A.argsort(), "identifiers"),
        ("tag", [f"K{row}" for row in ROWS], "identifiers"),
        ("flags", np.where(A > 0, "0x4000", "0x80"), "hexadecimal flags"),
        ("Remarks", LABELS, "comments"),
        ("gain", np.where(A > -1, 2.0, np.nan), "constant"),
        ("channel", ROWS, ""),
        ("wavelength", ROWS + 400, ""),
        ("atomic number", ROWS + 1, ""),
        ("index", 1.4 + ROWS / 1000, ""),
        ("detector_id", ROWS * 7 % 3, ""),
        ("material", LABELS, ""),
    ],
)
def test_what_is_no_measurement_is_left_out_with_its_reason(make_table, name, values, reason):
    table = make_table(**{name: values}, b=B, y=C)
    features, notes = choose_features(table, DatasetSettings(target="y"))
    assert sentences(notes) == ([f'Not used as inputs: "{name}" ({reason}).'] if reason else [])
    assert (name in features.inputs) == (not reason)
    assert inputs_of(table, inputs=[name]) == (name,)


def digits(values, count):
    return np.array([float(f"{value:.{count}g}") for value in values])


HEAT = 300 + 20 * C


POWER = np.exp(2 * C)


@pytest.mark.parametrize(
    ("name", "other", "target", "values"),
    [
        ("other", HEAT, "y", HEAT),
        ("work (J)", 1.6e-19 * HEAT, "y (eV)", HEAT),
        ("other", HEAT.astype(np.float32), "y", HEAT),
        ("y_scaled", np.where(A > 1, np.nan, -HEAT), "y", HEAT),
        ("other", C.round(), "y", C),
        ("other", HEAT, "y", HEAT.round(1)),
        ("other", np.where(A > 2, -9999, HEAT), "y", HEAT),
        ("bath (°F)", (1.8 * HEAT - 459.67).round(1), "y (K)", HEAT.round(1)),
        ("temp_F", (1.8 * HEAT.round(1) - 459.67).round(1), "Temperature", HEAT.round(1)),
        ("fahrenheit", (1.8 * HEAT + 32).round(1), "T_C", HEAT.round(1)),
        ("gauge_kPa", digits(6.894 * POWER, 4), "y (psi)", digits(POWER, 4)),
        ("level (dBm)", (10 * np.log10(POWER)).round(2), "P (mW)", POWER.round(4)),
        ("amplitude", digits(POWER, 5), "gain_dB", (20 * np.log10(POWER)).round(3)),
        ("log10(y)", np.log10(POWER), "y", POWER),
        ("logP", np.log(POWER).round(3), "P", digits(POWER, 3)),
        ("y", POWER, "log1p_y", np.log1p(POWER)),
        ("inv_T", digits(1 / HEAT, 5), "T", HEAT.round(2)),
        ("other", np.where(A > 0, 7, 3), "y", LABELS),
        ("other", np.where(A > 0, "N", "G"), "y", LABELS),
        ("other", LABELS, "y", (A > 0).astype(int)),
    ],
)
def test_a_copy_of_the_target_is_left_out_whichever_rows_are_seen(name, other, target, values):
    for rows in (ROWS, ROWS[:160], ROWS[40:]):
        table = as_table({name: other[rows], "b": B[rows], target: values[rows]})
        assert sentences(choose_features(table, DatasetSettings(target=target))[1]) == [
            f'Not used as inputs: "{name}" (copy of the target).'
        ]


@pytest.mark.parametrize(
    ("name", "target", "values"),
    [
        ("conc", "signal", (2 * POWER + 1).round(3)),
        ("V_in (V)", "V_out (V)", (10 * POWER).round(3)),
        ("V_in", "V", (10 * POWER).round(3)),
        ("force (N)", "force (mV)", (2 * POWER).round(3)),
        ("activity", "E (mV)", (59 * np.log10(POWER)).round(2)),
    ],
)
def test_a_precise_sensor_stays_with_a_warning(name, target, values):
    dataset = prepare(as_table({name: POWER, "b": B, target: values}), DatasetSettings(target=target))
    assert dataset.features.inputs == (name, "b")
    (warning,) = (each for each in dataset.warnings if each.code == "possible_copy")
    assert f'"{name}"' in sentence(warning)


@pytest.mark.parametrize(
    ("other", "target"),
    [
        (HEAT + 0.02 * A, HEAT),
        ((HEAT + 0.05 * A).round(2), HEAT.round(2)),
        (C + 1e-3 * C**2, C),
        (ROWS % 50, ROWS % 50 + 0.1 * A),
        (ROWS % 2, ROWS % 2 + 0.1 * A),
        (ROWS % 5, (ROWS % 5) ** 2),
        (A, LABELS),
        (np.where(A > 0.05, "N", "G"), LABELS),
    ],
)
def test_a_good_predictor_is_no_copy(make_table, other, target):
    dataset = prepare(make_table(y_corrected=other, b=B, y=target), DatasetSettings(target="y"))
    assert dataset.features.inputs == ("y_corrected", "b")
    assert "possible_copy" not in [each.code for each in dataset.warnings]


def test_a_linear_calibration_keeps_its_only_input(make_table):
    dataset = prepare(make_table(id=ROWS, reading=C, y=C), DatasetSettings(target="y"))
    assert dataset.features.inputs == ("reading",)
    assert [each.code for each in dataset.warnings] == ["possible_copy"]


def test_text_has_no_lags_and_a_flat_sample_stays_in_its_waveform(make_table):
    assert inputs_of(make_table(kind=LABELS, b=B, y=C), lags=2) == ("y", "b")
    assert inputs_of(make_table(**SAMPLES, y=A)) == tuple(SAMPLES)


def stack(make_table, files, **columns):
    names = [f"run{row * files // 200}.csv" for row in ROWS]
    return replace(make_table(**{"b": B, "y": C} | columns, file=names), stacked_by="file")


@pytest.mark.parametrize(
    ("files", "settings", "group"),
    [
        (5, {}, "file"),
        (2, {}, ""),
        (2, {"lags": 2}, "file"),
        (5, {"target": "file"}, ""),
        (5, {"ignore": "fil?"}, ""),
        (5, {"group": "b", "lags": 1}, "b"),
    ],
)
def test_the_files_of_a_stack_are_its_groups_where_that_can_work(make_table, files, settings, group):
    features, _ = choose_features(stack(make_table, files), DatasetSettings(**{"target": "y"} | settings))
    assert features.group == group
    assert "file" not in features.inputs


def test_the_lags_of_a_stack_apply_to_a_single_file(make_table):
    features, _ = choose_features(stack(make_table, 4), DatasetSettings(target="y", lags=1))
    np.testing.assert_array_equal(features.input_values(make_table(b=B, y=C))[1:], np.column_stack([C, B])[:-1])


def test_a_stack_is_tested_on_whole_files_unless_a_class_lies_in_few(make_table):
    table = stack(make_table, 5)
    dataset = prepare(table, suggest(table))
    assert len(set(dataset.rows[dataset.test] // 40)) == 1
    assert "tested on 1 whole file (" in description(dataset)
    by_file = stack(make_table, 6, y=np.where(ROWS < 100, "neutron", "gamma"))
    assert choose_features(by_file, DatasetSettings(target="y"))[0].group == ""


@pytest.mark.parametrize(
    ("file", "target"),
    [
        ("tables/magic_gamma.csv", "class"),
        ("tables/sonar.csv", "object"),
        ("tables/tecator.csv", "fat"),
        ("pulses/germanium_th228.csv", "energy_kev"),
    ],
)
def test_real_tables_open_with_their_target_and_every_input(shared_data, file, target):
    table = read(shared_data / file)
    features, notes = choose_features(table, suggest(table))
    assert (features.targets, features.inputs, notes) == ((target,), table.names[:-1], [])
