from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wdgui
from wdgui.data.choosing.roles import suggest
from wdgui.data.dataset import prepare
from wdgui.data.recipe import apply_recipe, suggest_recipe
from wdgui.data.recipe.suggestions import split_drop, suggest_pattern
from wdgui.errors import UserError
from wdgui.settings import DatasetSettings
from wdgui.tables.table import FileRecord
from wdgui.tables.waveforms import waveforms

AXIS = np.arange(400.0, 500, 2)
ALL = slice(None)


def values_of(table, code):
    return next(note.values for note in table.notes if note.code == code)


@settings(max_examples=12)
@given(st.integers(0, 2**32), st.integers(2, 7), st.integers(3, 30), st.booleans(), st.booleans())
def test_a_table_scattered_into_files_or_columns_and_a_sheet_comes_back_whole(
    tmp_path_factory, write_curves, seed, count, length, in_files, falls
):
    rng, folder = np.random.default_rng(seed), tmp_path_factory.mktemp("scattered")
    axis = np.cumsum(rng.integers(1, 9, length) / 4)[:: -1 if falls else 1]
    curves, (amounts, heats) = rng.normal(size=(count, length)).round(4), rng.uniform(1, 9, (2, count)).round(2)
    numbers = np.sort(rng.choice(999, count, replace=False))
    names = [f"Lot{number:03}_{heat}K" for number, heat in zip(numbers, heats, strict=True)]
    keys = [rng.choice([" lot{}", "LOT{:05} ", "Lot{}.txt"]).format(number) for number in numbers]
    pd.DataFrame({"key": keys, "amount": amounts}).iloc[rng.permutation(count)].to_csv(folder / "ref.csv", index=False)
    if in_files:
        write_curves(
            folder / "data", {f"{n}.csv": {"x (mm)": axis, "y": y} for n, y in zip(names, curves, strict=True)}
        )
    else:
        pd.DataFrame({"x (mm)": axis} | dict(zip(names, curves, strict=True))).to_csv(folder / "data", index=False)
    row_per = "file" if in_files else "column"
    table = wdgui.read(
        folder / "data", row_per=row_per, name_pattern="{lot}_{heat}K", join=folder / "ref.csv", on="lot=key"
    )
    (waveform,) = waveforms(table)
    np.testing.assert_array_equal(waveform.curves(ALL), curves)
    np.testing.assert_array_equal(waveform.numbers, axis)
    np.testing.assert_array_equal([table.column(name).values for name in ("amount", "heat")], [amounts, heats])
    assert (waveform.axis_label, table.column("heat").unit, table.warnings) == ("x (mm)", "K", ())


def test_other_axes_are_resampled_and_a_curve_that_does_not_fit_is_named(tmp_path, write_curves):
    axes = [AXIS, AXIS, AXIS + 0.5, AXIS[::-1] - 0.5, AXIS[:20]]
    curves = {f"{n}.csv": {"nm": x, "up": 3 * x + n, "down": n - x, "gain": n + 0 * x} for n, x in enumerate(axes)}
    table = wdgui.read(write_curves(tmp_path / "a", curves), row_per="file")
    up, down = waveforms(table)
    np.testing.assert_array_equal(up.numbers, AXIS[1:-1])
    np.testing.assert_allclose(up.curves(slice(4)), 3 * AXIS[1:-1] + np.arange(4)[:, None])
    np.testing.assert_allclose(down.curves(slice(4)), np.arange(4)[:, None] - AXIS[1:-1])
    assert np.isnan(up.curves(slice(4, 5))).all()
    assert table.column("gain").values.tolist() == [0, 1, 2, 3, 4]
    assert (values_of(table, "curves_resampled")["count"], values_of(table, "curves_unfit")["names"]) == (2, ["4.csv"])


def test_a_code_for_no_reading_is_not_interpolated(tmp_path, write_curves):
    curves = {f"{n}.csv": {"x": AXIS + n / 4, "y": np.where(AXIS == 450, -9999, np.cos(AXIS + n))} for n in range(3)}
    values = waveforms(wdgui.read(write_curves(tmp_path / "a", curves), row_per="file"))[0].curves(ALL)
    assert np.nanmin(values) >= -1
    assert np.isnan(values).any(axis=1).all()


def test_words_in_one_files_curve_are_gaps_and_the_file_is_named(tmp_path, write_curves):
    curves = {f"{n}.csv": {"x": AXIS, "y": np.cos(AXIS + n)} for n in range(3)}
    curves["1.csv"]["y"] = [f"bad {n}" if n % 3 == 1 else n % 7 for n in range(50)]
    table = wdgui.read(write_curves(tmp_path / "a", curves), row_per="file")
    assert np.isnan(waveforms(table)[0].curves(ALL)).sum(axis=1).tolist() == [0, 17, 0]
    assert values_of(table, "curves_with_words")["names"] == ["1.csv"]


def test_seconds_get_a_handy_unit_and_a_clock_counts_from_each_start(tmp_path, write_curves):
    times = np.arange(20) / 1024
    curves = {f"{n}.csv": {"Time (s)": 100 * n + times, "U": n + np.sin(times * 999)} for n in range(5)}
    (waveform,) = waveforms(wdgui.read(write_curves(tmp_path / "a", curves), row_per="file"))
    np.testing.assert_allclose(waveform.numbers, 1000 * times, atol=1e-9)
    assert waveform.axis_label == "Time (ms)"


def test_files_without_an_axis_are_counted_and_a_channel_may_be_named_after_its_sample(tmp_path, write_curves):
    curves = {f"{n}.csv": {f"oil {'abc'[n]}": np.cos(AXIS + n), "lamp": "on"} for n in range(3)}
    (waveform,) = waveforms(wdgui.read(write_curves(tmp_path / "a", curves), row_per="file"))
    np.testing.assert_allclose(waveform.curves(ALL), np.cos(AXIS + np.arange(3)[:, None]))
    assert waveform.axis_label == "Sample"


def test_the_settings_that_differ_between_headers_become_columns(tmp_path, write_curves):
    raw = wdgui.read(write_curves(tmp_path / "a", {f"{n}.csv": {"x": AXIS, "y": np.cos(AXIS)} for n in range(3)}))
    files = (FileRecord(f"{n}.csv", 50, (("Gain", f"{n}.5 dB"), ("Mode", "fast"), ("Slit", "2"))) for n in range(3))
    table = wdgui.read(replace(raw, files=tuple(files)), row_per="file", derive="double = 2 * slit")
    assert table.names[:4] == ("file", "Gain", "Slit", "double")
    assert (table.column("Gain").values.tolist(), table.column("Gain").unit) == ([0.5, 1.5, 2.5], "dB")


def test_beside_curves_only_a_header_with_a_unit_is_an_input_by_default(tmp_path, write_curves):
    rng = np.random.default_rng(0)
    raw = wdgui.read(write_curves(tmp_path / "a", {f"{n}.csv": {"x": AXIS, "y": rng.random(50)} for n in range(30)}))
    headers = ((("Cell", f"{a:.2f} K"), ("SRT", f"{b:.2f}"), ("fat", f"{c:.2f}")) for a, b, c in rng.random((30, 3)))
    files = tuple(replace(file, header=header) for file, header in zip(raw.files, headers, strict=True))
    table = wdgui.read(replace(raw, files=files), row_per="file")
    assert {"Cell", "SRT"} & set(prepare(table, DatasetSettings("fat")).features.inputs) == {"Cell"}
    assert "SRT" in prepare(table, DatasetSettings("fat", inputs=("SRT", "Cell"))).features.inputs


def test_a_stack_of_lines_gains_only_the_settings_that_a_formula_names(tmp_path):
    for n in (1, 2):
        (tmp_path / f"{n}.csv").write_text(f"# Gain: {n}\n# a: {n}\n# P: {n}\nx,y\n1,2\n3,4\n5,7\n")
    table = wdgui.read(tmp_path, derive="P = y / gain")
    assert (table.names, table.column("P").values.tolist()) == (("file", "Gain", "x", "y", "P"), [2, 4, 7, 1, 2, 3.5])


def test_a_worded_row_under_curves_in_columns_is_a_column(tmp_path):
    lines = ["k,one,two", *(f"{x},{x / 2},{x % 7}" for x in AXIS), "fat,1.5,2.5"]
    (tmp_path / "a.csv").write_text("\n".join(lines) + "\n")
    table = wdgui.read(tmp_path / "a.csv", row_per="column")
    assert (table.columns[0].values.tolist(), table.column("fat").values.tolist()) == (["one", "two"], [1.5, 2.5])


@pytest.mark.parametrize("form", ["{} cm-1", "A_{} 1/cm", "A {} nm [AU]"])
def test_an_axis_in_the_names_keeps_its_unit_and_speaks_in_a_block(form):
    rng = np.random.default_rng(0)
    columns = {form.format(x): rng.random(30) for x in range(900, 940, 2)} | {"y": rng.random(30)}
    (block,) = prepare(wdgui.read(columns), DatasetSettings("y")).features.waveforms
    assert (block.samples_between(911, 904), block.axis_unit) == ((2, 5), form.split()[-1 - ("[" in form)])


@pytest.mark.parametrize(
    ("names", "pattern"),
    [
        ([f"C1_{e}keV_shot{n:03}.csv" for e in (59.5, 662) for n in range(6)], "C1_{energy}keV_shot{shot}.csv"),
        ([f"{oil} {n}.txt" for oil in ("corn", "rape") for n in range(6)], "{label} {repeat}.txt"),
        ([f"oil_{n}_{again}.txt" for n in range(6) for again in "ab"], "oil_{sample}_{repeat}.txt"),
        (["T300K_run_1.dat", "T77K_run_2.dat"], "T{T}K_run_{run}.dat"),
        (["a.csv", "b_c.csv", "d_e_f.csv"], ""),
    ],
)
def test_a_pattern_is_suggested_from_the_names(names, pattern):
    assert suggest_pattern(names) == pattern


@pytest.mark.parametrize("pattern", ["{a", "plain", "{a}_{a}", "{a:ti}", "x{a}", "{file}_{n}"])
def test_a_bad_pattern_is_refused(bench, pattern):
    with pytest.raises(UserError) as caught:
        wdgui.read(sorted((bench / "spectra").iterdir())[:2], name_pattern=pattern)
    assert caught.value.setting == "name_pattern"


def test_a_folder_and_a_sheet_suggest_the_whole_recipe_and_a_stack_keeps_its_meaning(bench):
    paths, join = split_drop([bench / "lab.csv", bench / "spectra"])
    raw = wdgui.read(paths)
    table = apply_recipe(raw, suggest_recipe(raw, join))
    assert (len(raw), len(table), table.warnings) == (800, 40, ())
    assert suggest(table).target == ("fat",)
    assert "may_be_curves" in [note.code for note in prepare(raw, DatasetSettings("A")).notes]


def test_daily_logs_are_not_taken_for_curves(tmp_path, write_curves):
    logs = {f"{day}.csv": {"t (s)": AXIS + 100 * day, "y": np.cos(AXIS + day)} for day in range(12)}
    assert not suggest_recipe(wdgui.read(write_curves(tmp_path / "a", logs)))
