"""What a small device needs of the C file: a range flag, float32, and fewer weights."""

import ctypes
import re
import runpy
import subprocess
from dataclasses import replace
from string import ascii_uppercase

import numpy as np
import pytest

from wdgui.api.run import TrainedRun
from wdgui.cli import main
from wdgui.data.recipe import apply_recipe
from wdgui.errors import UserError
from wdgui.export import export
from wdgui.export.bounds import Bounds
from wdgui.export.smaller import smallest_within
from wdgui.model.members import MEMBERS, DirectFit
from wdgui.settings import RecipeSettings

STRICT = ["gcc", "-Wall", "-Wextra", "-Wdouble-promotion", "-Wfloat-conversion", "-Werror", "-std=c99", "-pedantic"]
ROWS = 200


class Compiled:
    def __init__(self, run, path, float32=False, **options):
        self.said = export(run, "c", path, float32=float32, **options)
        subprocess.run([*STRICT, "-shared", "-fPIC", path, "-o", path.with_suffix(".so"), "-lm"], check=True)
        self.library = ctypes.CDLL(str(path.with_suffix(".so")))
        self.type, self.outputs = np.float32 if float32 else float, run.model.features.outputs
        assert self.library.wdgui_self_check() == 0

    def each(self, name, rows):
        return np.array([getattr(self.library, name)(row.ctypes) for row in np.ascontiguousarray(rows, self.type)])

    def predict(self, rows):
        results = np.empty((len(rows), self.outputs), self.type)
        for row, result in zip(np.ascontiguousarray(rows, self.type), results, strict=True):
            self.library.wdgui_predict(row.ctypes, result.ctypes)
        return results


@pytest.fixture
def columns():
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2, ROWS))
    return {"a": a, "twin": 3 * a + 5, "dose": np.exp(2 * b), "alloy": ["steel", "tin"] * 100, "y": a * b}


@pytest.mark.parametrize("float32", [False, True])
def test_the_range_flag_is_wdguis(float32, random_run, make_table, columns, tmp_path):
    run = random_run(make_table(**columns))
    compiled, rng = Compiled(run, tmp_path / "m.c", float32), np.random.default_rng(1)
    rows = run.dataset.inputs.copy()
    rows[:60, :2] *= [2.5, 1]
    rows[30:60, 1] = 3 * rows[30:60, 0] + 5  # far along the line, and not off it
    rows[60:100, 2] *= rng.choice([-1, 1e-3, 30], 40)
    flags = compiled.each("wdgui_outside_range", rows)
    assert 40 < flags.sum() < 100
    assert flags[replace(run.domain, reach=np.inf).outside(rows)].all()
    assert np.mean(flags == run.domain.outside(rows)) > 0.95
    assert compiled.each("wdgui_outside_range", [[np.nan, 5, 1, 0], [0, 5, 1, 7]]).tolist() == [-1, -1]


def test_the_range_flag_finds_a_hole_without_holding_a_row(random_run, make_table, tmp_path):
    rng = np.random.default_rng(0)
    angles = rng.uniform(0, 2 * np.pi, 3 * ROWS)
    ring = rng.normal(np.column_stack([np.cos(angles), np.sin(angles)]), 0.05)
    run = random_run(make_table(a=ring[:ROWS, 0], b=ring[:ROWS, 1], y=rng.normal(size=ROWS)))
    compiled = Compiled(run, tmp_path / "m.c")
    assert compiled.each("wdgui_outside_range", ring / 3).all()
    assert compiled.each("wdgui_outside_range", ring[ROWS:]).mean() < 0.03
    assert not compiled.each("wdgui_outside_range", run.dataset.inputs[~run.dataset.test]).any()
    assert not np.isin(Bounds.of(run, 4000, False).centres, run.domain.anchors).any()


def test_the_range_flag_passes_values_between_set_points(random_run, make_table, columns, tmp_path):
    run = random_run(make_table(a=columns["a"], b=np.tile([10.0, 20, 30, 40], ROWS // 4), y=columns["y"]))
    rows = [[0, 15], [0.5, 26], [0, 50]]
    assert Compiled(run, tmp_path / "m.c").each("wdgui_outside_range", rows).tolist() == [0, 0, 1]
    assert run.domain.outside(np.array(rows)).tolist() == [False, False, True]


@pytest.mark.parametrize("kind", [each for each in MEMBERS if issubclass(each, DirectFit)])
def test_c_holds_each_simple_model_that_auto_may_choose(kind, random_run, make_table, tmp_path):
    """The networks, the transforms and the waveform steps are in `test_agreement.py`."""
    *inputs, noise = np.random.default_rng(0).normal(size=(4 if kind.orders(ROWS, 3) else 27, ROWS))
    named = {2 * letter: values for letter, values in zip(ascii_uppercase, inputs, strict=False)}
    run = random_run(make_table(**named, y=inputs[0] * inputs[1] + noise))
    model, rows = run.model, run.dataset.inputs
    order = kind.orders(ROWS, len(inputs))[-1]
    member = kind.fit(model.likelihood, model.scaled(rows), model.scaled_targets(run.dataset.targets), order=order)
    run = replace(run, model=replace(model, members=(replace(model.committee, share=0.0), member)))
    np.testing.assert_allclose(Compiled(run, tmp_path / "m.c").predict(rows), run.model.predict_values(rows), atol=1e-9)


def assert_loses_what_it_says(compiled, run, rows):
    stated = float(re.search(r"by up to ([-+.e\d]+)", compiled.said)[1])
    shift = np.abs(compiled.predict(rows) - run.model.predict_values(run.dataset.inputs))[~run.dataset.test].max()
    assert stated / 5 < shift < 5 * stated < 1e-3


def test_float32_states_its_loss_with_formulas(random_run, make_table, columns, tmp_path):
    table = make_table(a=columns["a"], dose=columns["dose"], y=columns["y"])
    run = random_run(apply_recipe(table, RecipeSettings(derive=("f = log10(dose) + sqrt(abs(a)) * 1.5e-1",))))
    assert_loses_what_it_says(Compiled(run, tmp_path / "m.c", True), run, run.dataset.inputs[:, :2])


def test_float32_aligns_pulses(random_run, make_table, tmp_path):
    rng = np.random.default_rng(0)
    heights, places = rng.uniform(1, 2, (ROWS, 1)), rng.uniform(15, 25, (ROWS, 1))
    pulses = 0.01 * rng.normal(size=(ROWS, 40)) - heights * np.exp(-(((np.arange(40) - places) / 4) ** 2))
    table = make_table(**{f"s{place}": each for place, each in enumerate(pulses.T)}, y=heights[:, 0])
    run = random_run(table, align="fraction", baseline=4, normalise="area", smooth=5, components=3)
    compiled = Compiled(run, tmp_path / "m.c", True)
    assert_loses_what_it_says(compiled, run, run.dataset.inputs)
    assert compiled.each("wdgui_outside_range", [pulses[0], -pulses[0]]).tolist() == [0, 1]


@pytest.mark.parametrize(("offset", "factor"), [(1.7e9, 10), (0, 1e60)])
def test_float32_is_refused_where_it_would_spoil_the_result(offset, factor, random_run, make_table, columns, tmp_path):
    run = random_run(make_table(t=offset + factor * columns["a"], y=columns["y"]), split="random", inputs="t")
    with pytest.raises(UserError, match="Export it as C in double"):
        export(run, "c", tmp_path / "m.c", float32=True)
    assert not (tmp_path / "m.c").exists()


@pytest.mark.parametrize("point", [{}, {"positive": "b", "threshold": 0.3}])
def test_labels_follow_the_working_point(point, random_run, make_table, columns, tmp_path):
    plain = TrainedRun.of(random_run(make_table(a=columns["a"], b=columns["y"], y=list("abcb") * 50), size=1))
    run, rows = plain.with_working_point(**point), np.vstack([plain.dataset.inputs, [np.nan, 0]])
    assert (run.predict(rows) != plain.predict(rows)).any() == bool(point)
    compiled = Compiled(run, tmp_path / "m.c")
    places = compiled.each("wdgui_label", compiled.predict(rows))
    assert np.array([*run.classes, ""])[places].tolist() == run.predict(rows).tolist()
    run.export(tmp_path / "m.py", "numpy")
    assert runpy.run_path(tmp_path / "m.py")["label"](rows).tolist() == run.predict(rows).tolist()
    assert ("The threshold was set" in run.export(tmp_path / "small.py", "numpy", within=5)) == bool(point)


def test_float32_holds_a_wide_network(random_run, make_table, columns, tmp_path):
    run = random_run(make_table(a=columns["a"], y=columns["y"]), shapes=(((6, 6), "silu", 1.0),))
    assert_loses_what_it_says(Compiled(run, tmp_path / "m.c", True), run, run.dataset.inputs)


def weights_in(model):
    return sum(layer.weights.size for each in model.members for layer in each.layers)


def test_a_larger_loss_gives_a_smaller_model_that_keeps_to_it(fixed_run):
    dataset, sizes = fixed_run.dataset, []
    inputs, targets = dataset.inputs[dataset.test], dataset.targets[dataset.test]
    for percent in (0, 2, 30, 1000):
        model, _ = smallest_within(fixed_run, percent)
        sizes.append(weights_in(model))
        errors = [np.linalg.norm(each.predict_values(inputs) - targets) for each in (model, fixed_run.model)]
        assert errors[0] / errors[1] < 1.1 + 1.5 * percent / 100  # the test has only 40 rows
    assert weights_in(fixed_run.model) == sizes[0] > sizes[1] >= sizes[2] > sizes[3]


def test_the_test_rows_have_no_say_in_the_smallest_model(fixed_run):
    dataset = fixed_run.dataset
    spoiled = np.isin(np.arange(len(dataset.table)), dataset.rows[dataset.test])
    columns = tuple(replace(each, values=each.values + 7 * spoiled) for each in dataset.table.columns)
    other = replace(fixed_run, dataset=replace(dataset, table=replace(dataset.table, columns=columns)))
    one, two = (smallest_within(each, 5)[0].predict_values(dataset.inputs) for each in (fixed_run, other))
    np.testing.assert_array_equal(one, two)


def test_the_command_and_python_write_the_same_small_file(fixed_run, tmp_path, capsys):
    fixed_run.save(tmp_path / "s.h5")
    command = ["export", str(tmp_path / "s.h5"), "--out", str(tmp_path / "a.c"), "--format"]
    assert main([*command, "c", "--within", "5", "--float32"]) == 0
    assert "where 5% was allowed. This model alone: test error" in capsys.readouterr().err
    fixed_run.export(tmp_path / "b.c", "c", within=5, float32=True)
    assert (tmp_path / "a.c").read_text("utf-8") == (tmp_path / "b.c").read_text("utf-8")
    small = Compiled(fixed_run, tmp_path / "c.c", within=5).predict(fixed_run.dataset.inputs)
    np.testing.assert_allclose(small, smallest_within(fixed_run, 5)[0].predict_values(fixed_run.dataset.inputs))
    for wrong in (["numpy", "--float32"], ["c", "--within", "-1"], ["c", "--within", "5", "--single"]):
        assert main([*command, *wrong]) == 2
