"""Each format gives what the model gives."""

import numpy as np
import pytest

import wdgui
from wdgui.data.synthetic.bilinear import bilinear
from wdgui.errors import UserError
from wdgui.export import FORMATS, export, refusal
from wdgui.model.transforms.logarithm import Logarithm

ROWS = 120
every_format = pytest.mark.parametrize("key", FORMATS)
BLEND = (
    ((5,), "tanh", 0.0),
    ((4, 3, 6), "sigmoid", 0.3),
    ((7,), "relu", 0.2),
    ((6, 6), "silu", 0.1),
    ((3, 3), "tanh", 0.2),
    ((), "tanh", 0.2),
)


def columns():
    rng = np.random.default_rng(0)
    a, b, c = rng.normal((3, 500, -2e-6), (1, 20, 1e-6), (ROWS, 3)).T
    return {"a": a, "b": b, "c": c, "y": a * b, "z": 1e-3 * rng.normal(size=ROWS)}


def pulses():
    """Return whole counts on a high baseline, and their heights."""
    rng, time = np.random.default_rng(0), np.arange(48)
    height, place = rng.uniform(200, 900, (ROWS, 1)), rng.uniform(18, 24, (ROWS, 1))
    counts = np.round(8000 + height * np.exp(-(((time - place) / 4) ** 2)) + rng.normal(0, 1, (ROWS, 48)))
    return {"gain": rng.normal(size=ROWS), **{f"s{n}": counts[:, n].copy() for n in time}, "y": height[:, 0]}


def assert_agrees(run, key, predict, rows=None):
    rows = run.dataset.inputs if rows is None else rows
    spread = 1 if run.classes else run.dataset.targets.std(axis=0)
    expected, before = run.model.predict_values(rows), rows.copy()
    assert np.isfinite(expected).any()
    assert predict(rows).shape == expected.shape
    np.testing.assert_allclose(predict(rows) / spread, expected / spread, rtol=0, atol=1e-4 if key == "onnx" else 1e-9)
    np.testing.assert_array_equal(rows, before)


@every_format
@pytest.mark.parametrize(
    "given",
    [
        {"target": "y", "inputs": ("a",)},
        {"target": ("y", "z"), "shapes": BLEND},
        {"target": "y", "shapes": (((4, 4), "linear", 1.0),), "output": "sigmoid"},
        {"target": "y", "lags": 3, "horizon": 2},
    ],
    ids=["one input", "blend", "sigmoid output", "lags"],
)
def test_numbers(key, given, random_run, make_table, exported):
    run = random_run(make_table(**columns()), **given)
    assert_agrees(run, key, exported(run, key)[1])


@every_format
def test_classes_give_probabilities(key, random_run, make_table, exported):
    run = random_run(make_table(**columns(), kind=["n", "γ", "α"] * 40), "kind", BLEND)
    predict = exported(run, key)[1]
    assert_agrees(run, key, predict)
    np.testing.assert_allclose(predict(run.dataset.inputs).sum(axis=1), 1, atol=1e-6)


@every_format
@pytest.mark.parametrize("gaps", [False, True])
def test_categories_sentinels_and_fills(key, gaps, random_run, make_table, exported):
    values = columns()
    if gaps:
        values["a"][::5], values["b"][1::7] = np.nan, 999.9
    table = make_table(alloy=["steel", "brass", "tin", "tin"] * 30, **values)
    run = random_run(table, shapes=BLEND, missing=(999.9, 2), inputs=("alloy", "a", "b", "c", "z"))
    assert run.model.features.fills == gaps
    predict, rows = exported(run, key)[1], run.dataset.inputs.copy()
    rows[2, 0] = rows[3, 3] = rows[4, 1:4] = np.nan
    assert_agrees(run, key, predict, rows)

    marked = rows.copy()
    marked[:, 1:][np.isnan(rows[:, 1:])], marked[3, 3] = 999.9, np.inf
    np.testing.assert_array_equal(predict(marked), predict(rows))
    rows[:3, 0] = 3, -1, 0.5
    assert np.isnan(predict(rows)[:3]).all()


@every_format
def test_a_category_alone(key, random_run, make_table, exported):
    run = random_run(make_table(alloy=["steel", "brass", "tin"] * 40, y=columns()["y"]), inputs=("alloy",))
    assert_agrees(run, key, exported(run, key)[1])


@every_format
def test_a_code_is_missing_only_in_the_inputs_that_cannot_measure_it(key, random_run, make_table, exported):
    values = columns()
    values["a"][0], values["b"] = 999, np.linspace(0, 2000, len(values["b"]))
    run = random_run(make_table(**values), inputs=("a", "b"))
    outputs = exported(run, key)[1](np.array([[999.0, 5], [0, 999]]))
    assert np.isnan(outputs[:, 0]).tolist() == [True, False]


def test_numpy_tells_labels_apart_by_case_as_the_model_does(random_run, make_table, exported):
    run = random_run(make_table(metal=["Co", "CO", "Ni"] * 40, **columns()), inputs=("metal", "a"))
    labels = ["Co", "CO", " NI", "co"]
    outputs = exported(run, "numpy")[1]([[label, 0.5] for label in labels])[:, 0]
    np.testing.assert_allclose(outputs, run.predict({"metal": labels, "a": [0.5] * 4}))
    assert outputs[0] != outputs[1]
    assert np.isnan(outputs).tolist() == [False, False, False, True]


def test_numpy_takes_labels(random_run, make_table, exported):
    run = random_run(make_table(alloy=["steel", "brass", "tin"] * 40, **columns()), inputs=("alloy", "a"))
    predict = exported(run, "numpy")[1]
    np.testing.assert_allclose(predict([[" Tin", 3.0]])[0], run.predict({"alloy": ["tin"], "a": [3.0]}))
    assert np.isnan(predict(["gold", 3.0])).all()
    with pytest.raises(ValueError, match="rows of 2 inputs"):
        predict(np.zeros((4, 3)))


@every_format
@pytest.mark.parametrize(
    "steps",
    [{}, {"components": 6}, {"baseline": 8, "crop": (10, 40), "downsample": 2, "smooth": 5, "derivative": 1}],
    ids=["samples", "components", "shaped"],
)
def test_linear_waveform_steps(key, steps, random_run, make_table, exported):
    run = random_run(make_table(**pulses()), shapes=BLEND, **steps)
    assert run.model.features.waveforms
    rows = run.dataset.inputs.copy()
    rows[0, -1] = rows[1, 20] = np.nan  # the first of them is outside the crop
    assert_agrees(run, key, exported(run, key)[1], rows)


def test_components_are_shared_by_a_committee_but_folded_into_one_network(random_run, make_table, tmp_path):
    run = random_run(make_table(**pulses()), components=6)
    assert f"({49 * 7 + 4 * (8 * 5 + 6)} weights)" in export(run, "c", tmp_path / "a.c")
    assert f"({50 * 5 + 6} weights)" in export(run, "c", tmp_path / "a.c", single=True)


@pytest.mark.parametrize(
    "steps",
    [
        {"align": "peak", "baseline": 8, "components": 5},
        {"align": "fraction", "normalise": "area", "baseline": 8, "crop": (10, 40)},
        {"normalise": "deviation", "derivative": 1},
        {"normalise": "peak", "downsample": 3, "smooth": 5, "derivative": 2},
    ],
)
def test_other_steps_are_held_by_c_and_numpy_and_refused_by_name(steps, random_run, make_table, exported, tmp_path):
    run = random_run(make_table(**pulses(), alloy=["steel", "tin"] * 60), **steps)
    assert_agrees(run, "numpy", exported(run, "numpy")[1])
    assert_agrees(run, "c", exported(run, "c")[1])
    for key in ("onnx", "keras"):
        assert all((f'"{name}"' in refusal(run, key)) == (name in steps) for name in ("align", "normalise"))
        with pytest.raises(UserError, match="Export to C or NumPy"):
            export(run, key, tmp_path / "refused.keras")
    assert not (tmp_path / "refused.keras").exists()


@every_format
def test_gaps_in_a_waveform(key, random_run, make_table, exported):
    values = pulses()
    for row in range(0, ROWS, 3):
        values[f"s{row % 47}"][row] = values[f"s{row % 47 + 1}"][row] = np.nan
    run = random_run(make_table(**values), baseline=8, components=6)
    if key in ("onnx", "keras"):
        assert '"fill"' in refusal(run, key)
        return
    rows = run.dataset.inputs.copy()
    rows[1, -3:] = rows[2, :30] = rows[4, 0] = np.nan
    assert_agrees(run, key, exported(run, key)[1], rows)


@every_format
def test_a_trained_model(key, estimated_run, exported):
    assert_agrees(estimated_run, key, exported(estimated_run, key)[1])


def test_a_model_trained_on_unit_scaling(exported):
    run = wdgui.fit(bilinear(), "y", method="fixed", epochs=100, scaling="unit")
    assert_agrees(run, "c", exported(run, "c")[1])


@every_format
def test_the_logarithm_of_a_swept_input(key, exported):
    temperatures = np.linspace(0, 100, 200)
    table = {"kind": ["p", "q"] * 100, "offset": np.sin(2.0 * temperatures) - 2, "R": 1e4 * np.exp(-temperatures / 20)}
    run = wdgui.fit(table | {"y": temperatures}, "y", method="fixed", epochs=5)
    assert [each.places.tolist() for each in run.model.input_transforms if isinstance(each, Logarithm)] == [[2]]
    rows = np.vstack([run.dataset.inputs, [[0, -2, 0], [1, -2, -5], [0, -2, np.nan]]])
    assert_agrees(run, key, exported(run, key)[1], rows)
