"""What a recipe means for training, and how the model repeats it."""

import shlex

import h5py
import numpy as np
import pandas as pd
import pytest

import wdgui
from wdgui.cli import main
from wdgui.data.dataset import prepare
from wdgui.errors import UserError
from wdgui.prediction.files import predict_files
from wdgui.prediction.typed import predict_typed
from wdgui.settings import DatasetSettings
from wdgui.text.reproduce import as_command
from wdgui.text.steps import in_words

QUICK = {"method": "fixed", "epochs": 20}


def test_samples_stay_whole_and_nothing_of_names_or_references_is_an_input(spectra_run):
    dataset = spectra_run.dataset
    samples = dataset.table.column("id").values[dataset.rows]
    assert set(samples[dataset.test]).isdisjoint(samples[~dataset.test])
    assert dataset.features.inputs == tuple(f"A {x} nm" for x in range(400, 460, 3))


def test_the_files_of_one_sample_are_one_group_when_rows_are_lines(bench):
    table = wdgui.read(bench / "spectra", name_pattern="{id}_{n}", join=bench / "lab.csv")
    assert prepare(table, DatasetSettings("fat")).features.group == "id"


def test_a_crop_is_given_and_told_along_the_axis(spectra_run):
    (shaped,) = spectra_run.model.waveforms
    assert in_words(shaped.steps.settings, shaped.block) == "a crop to 412–439 nm"


@pytest.mark.parametrize(("target", "inputs"), [("heat", ("U (V)", "I (A)", "sum")), ("b", ("I (A)",))])
def test_what_is_computed_from_the_target_or_makes_it_is_no_default_input(circuit, target, inputs):
    table = wdgui.read(circuit, derive=["a = sin(9 * heat)", "b = a + U", "sum = U + I"])
    assert prepare(table, DatasetSettings(target)).features.inputs == inputs


def test_a_setting_in_a_name_is_an_input_and_a_shot_number_is_not(tmp_path, write_curves):
    rng = np.random.default_rng(0)
    curves = {f"{300 + n % 4 * 7}K_{n}.csv": {"U": rng.random(9), "I": rng.random(9)} for n in range(8)}
    table = wdgui.read(write_curves(tmp_path / "a", curves), name_pattern="{T}K_{x}.csv")
    assert prepare(table, DatasetSettings("I")).features.inputs == ("T", "U")


def test_a_saved_model_predicts_a_folder_without_flags_or_references(spectra_run, bench, tmp_path, write_curves):
    old = pd.read_csv(bench / "spectra" / "S03_1.csv")
    axis, curve = old.to_numpy().T
    finer = np.arange(397, 461, 1.5)
    curves = {
        "same.csv": {"Wavelength (µm)": axis / 1000, "A": curve},
        "x finer.csv": {"Wavelength (µm)": finer / 1000, "A": np.interp(finer, axis, curve)},
        "y short.csv": {"Wavelength (µm)": axis[:9] / 1000, "A": curve[:9]},
    }
    spectra_run.save(tmp_path / "a.h5")
    folder = write_curves(tmp_path / "next", curves)
    assert main(["predict", str(tmp_path / "a.h5"), str(folder), "--out", str(tmp_path / "p.csv")]) == 0
    written, expected = pd.read_csv(tmp_path / "p.csv"), spectra_run.predict(curve)[0]
    np.testing.assert_allclose(written["fat_predicted"], [expected, expected, np.nan], 1e-6)
    assert written["file"].tolist() == list(curves)
    with pytest.raises(UserError, match="cannot be put on the training axis, of 20 points from 400 to 457 nm"):
        spectra_run.predict(folder / "y short.csv")


def test_next_weeks_namesake_does_not_get_the_old_reference_value(spectra_run, bench):
    assert "fat" not in wdgui.predict(spectra_run, bench / "spectra").table.names
    assert "fat" in wdgui.predict(spectra_run, bench / "spectra", join=bench / "lab.csv").table.names


def test_the_copied_command_trains_the_same_model(spectra_run, tmp_path):
    words = shlex.split(as_command(spectra_run).replace("\\\n", ""))
    assert main([*words[1:], "--out", str(tmp_path / "a.h5")]) == 0
    again = wdgui.load(tmp_path / "a.h5")
    np.testing.assert_array_equal(again.model.committee.weights, spectra_run.model.committee.weights)


def test_a_test_folder_goes_through_the_same_recipe(bench):
    files = sorted((bench / "spectra").iterdir())
    recipe = {"row_per": "file", "name_pattern": "{id}_{n}", "join": bench / "lab.csv", "where": "n == 1"}
    dataset = prepare(wdgui.read(files[:30], **recipe), DatasetSettings("fat"), wdgui.read(files[30:]))
    lab = pd.read_csv(bench / "lab.csv", index_col="id")["fat"]
    np.testing.assert_array_equal(dataset.targets[dataset.test, 0], lab[[f"s{n}" for n in range(15, 20)]])


def test_formulas_are_computed_for_tables_arrays_typed_values_and_large_files(formula_run, tmp_path, monkeypatch):
    volts, amps = np.array([1.2, 1.8] * 300), np.array([1.5, 4.0] * 300)  # 4 does not meet the condition
    expected = formula_run.model.predict_values(np.c_[volts * amps, np.where(volts > 1.5, (volts * amps) ** 0.5, 1)])[
        :, 0
    ]
    np.testing.assert_allclose(formula_run.predict({"I": amps, "U [V]": volts}), expected)
    assert formula_run.inputs == ("U (V)", "I (A)")
    np.testing.assert_allclose(formula_run.predict(np.c_[volts, amps]), expected)
    typed = predict_typed(formula_run, {"U": "1.8", "I": "4"}).table
    np.testing.assert_allclose(typed.column("heat_predicted").values, expected[1])
    pd.DataFrame({"U (V)": [*volts, "ERR"], "I (A)": [*amps, 1]}).to_csv(tmp_path / "a.csv", index=False)
    monkeypatch.setattr("wdgui.tables.readers.streaming.WHOLE_BYTES", 0)
    predict_files(formula_run, tmp_path / "a.csv", tmp_path / "p.csv")
    np.testing.assert_allclose(pd.read_csv(tmp_path / "p.csv")["heat_predicted"], [*expected, np.nan], 1e-6)


def test_a_formulas_column_in_another_unit_is_refused(formula_run):
    with pytest.raises(UserError, match="is in mV, but the training data is in V"):
        formula_run.predict({"U (mV)": [1200], "I (A)": [1.5]})


def test_a_joined_input_comes_from_the_rows_a_newer_table_or_the_kept_one(circuit):
    rows = circuit.drop(columns="I (A)").assign(part=np.arange(200))
    run = wdgui.fit(rows, "heat", join={"part": np.arange(200), "I (A)": circuit["I (A)"]}, on="part", **QUICK)
    new = {"U (V)": [1.5, 1.5], "part": [3, 777]}
    expected = run.predict([[1.5, circuit["I (A)"][3]], [1.5, 1.1], [1.5, 1.9]])

    def predicted(data, **join):
        return wdgui.predict(run, data, **join).table.column("heat_predicted").values

    np.testing.assert_allclose(predicted(new), [expected[0], np.nan])
    np.testing.assert_allclose(predicted(new, join={"part": [777, 3], "I (A)": [1.9, 1.1]}), expected[1:])
    np.testing.assert_allclose(predicted(new | {"I (A)": [1.1, 1.9]}), expected[1:])


@pytest.mark.parametrize("formula", ["__import__('pathlib').Path('ran').touch()", "U.__class__", "exec(U)"])
def test_a_stored_formula_is_never_run(formula_run, tmp_path, monkeypatch, formula):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("wdgui.session.file.table_key", lambda *_: "key")  # as one who forges a file would mend it
    formula_run.save("a.h5")
    with h5py.File("a.h5", "r+") as file:
        file["datasets/key/recipe/settings/derive"][0] = f"P (W) = {formula}"
    with pytest.raises(UserError, match=r"damaged.*In the formula"):
        wdgui.load("a.h5")
    assert not (tmp_path / "ran").exists()


def test_averaging_is_repeated_and_a_converted_table_needs_no_step(bench, tmp_path):
    flags = ["--row-per", "file", "--name-pattern", "{id}_{n}", "--join", str(bench / "lab.csv"), "--average-by", "id"]
    assert main(["convert", str(bench / "spectra"), *flags, "--out", str(tmp_path / "all_1.csv")]) == 0
    assert (
        main(
            [
                "train",
                str(bench / "spectra"),
                *flags,
                "--target",
                "fat",
                "--method",
                "fixed",
                "--epochs",
                "20",
                "--out",
                str(tmp_path / "a.h5"),
            ]
        )
        == 0
    )
    run = wdgui.load(tmp_path / "a.h5")
    pair = [pd.read_csv(bench / "spectra" / f"S00_{n}.csv")["A"] for n in (1, 2)]
    predicted = run.predict(bench / "spectra")
    np.testing.assert_allclose(predicted[0], run.predict(np.mean(pair, axis=0)), 1e-6)
    np.testing.assert_allclose(run.predict(tmp_path / "all_1.csv"), predicted, 1e-6)
    with pytest.warns(UserWarning, match="predicted by itself"):
        assert len(run.predict(pd.read_csv(tmp_path / "all_1.csv").iloc[:, 5:])) == 20
