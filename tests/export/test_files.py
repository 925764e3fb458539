"""What an exported file says, and where it may be written."""

import json
import runpy
import subprocess
import sys
from dataclasses import replace
from zipfile import ZipFile

import numpy as np
import onnx
import pytest

import wdgui
from wdgui.cli import main
from wdgui.export import FORMATS, export
from wdgui.words import figure

NAMES = [
    'a "b" \'c\' """',
    "*/ #error out /*",
    "/*/ what??/",
    "line\n#error\rraise SystemExit\\",
    "<script>{{ 1 }}</script>",
    "温度 λ \u202e\x00",
]


def noise(count):
    return np.random.default_rng(0).normal(size=(count, 120))


@pytest.mark.parametrize("key", FORMATS)
def test_names_stay_text(key, random_run, make_table, exported):
    target, category = "y */ ??/\n\\", "kind\n*/"
    units = dict.fromkeys([*NAMES, target], "µm */\n\\")
    values = dict(zip([*NAMES, target], noise(7), strict=True)) | {category: NAMES[:5] * 24}
    run = replace(random_run(make_table(units, **values), (target,)), name="*/\nraise SystemExit")
    path, predict = exported(run, key)
    rows = run.dataset.inputs
    np.testing.assert_allclose(predict(rows), run.model.predict_values(rows), atol=1e-5)
    if key == "c":
        text = path.read_text("utf-8")
        assert text.index("*/") > text.index("Outputs:")
        assert all(part in text for part in ("温度 λ", "<script>{{ 1 }}</script>", "[µm"))
    elif key == "numpy":
        module = runpy.run_path(str(path))
        assert (module["INPUTS"], module["OUTPUTS"]) == ([*NAMES, category], [target])
        assert module["OUTPUT_UNITS"] == [units[target]]
    else:
        if key == "onnx":
            text = {each.key: each.value for each in onnx.load(path).metadata_props}["inputs"]
        else:
            with ZipFile(path) as archive:
                text = archive.read("inputs.json")
        *numbers, last = json.loads(text)
        assert [(each["name"], each["unit"]) for each in numbers] == [(name, units[name]) for name in NAMES]
        assert sorted(last["labels"]) == sorted(NAMES[:5])


def test_lagged_inputs_are_named(random_run, make_table, exported):
    flow, y = noise(2)
    run = random_run(make_table({"flow": "l/s"}, flow=flow, y=y), lags=2, horizon=2)
    module = runpy.run_path(str(exported(run, "numpy")[0]))
    past = {f"{name}, {n} steps back": values[50 - n] for name, values in (("flow", flow), ("y", y)) for n in (2, 3)}
    assert sorted(module["INPUTS"]) == sorted(past)
    predicted = module["predict"]([past[name] for name in module["INPUTS"]])
    assert predicted[0, 0] == pytest.approx(run.predict(run.dataset.table)[50])


def test_the_self_check_holds_no_data_and_notices_damage(fixed_run, exported):
    path, _ = exported(fixed_run, "numpy")
    assert not np.isin(runpy.run_path(str(path))["_CHECK_INPUTS"], fixed_run.dataset.inputs).any()
    path.write_text(path.read_text("utf-8").replace("np.tanh,", "np.sin,"), "utf-8")
    with pytest.raises(AssertionError, match="self-check failed"):
        runpy.run_path(str(path), run_name="__main__")

    path, _ = exported(fixed_run, "c")
    damaged = path.read_text("utf-8").replace("= tanh(", "= sin(")
    path.write_text(damaged + "int main(void) { return wdgui_self_check(); }\n", "utf-8")
    subprocess.run(["gcc", path, "-o", path.with_suffix(""), "-lm"], check=True)
    assert subprocess.run([path.with_suffix("")], check=False).returncode == 3


@pytest.mark.parametrize(
    ("stamp", "offset", "types"),
    [
        (0, 0, ("float", "float")),
        (1.7e9, 0, ("double", "float")),
        (0, 1e7, ("float", "double")),
        (1.7e9, 1e7, ("double", "double")),
    ],
)
def test_onnx_has_float64_at_the_ends_that_need_it(stamp, offset, types, random_run, make_table, exported):
    a, b, y = noise(3)
    run = random_run(make_table(a=a, b=stamp + 100 * b, y=y + offset), inputs=("a", "b"))
    path, predict = exported(run, "onnx")
    model, rows = onnx.load(path), run.dataset.inputs
    ends = (model.graph.input[0], model.graph.output[0])
    assert tuple(onnx.TensorProto.DataType.Name(end.type.tensor_type.elem_type).lower() for end in ends) == types
    assert ("float64" in model.doc_string) == ("double" in types)
    np.testing.assert_allclose(predict(rows), run.model.predict_values(rows), rtol=0, atol=1e-4 * y.std())


def test_c_and_keras_guard_inputs_that_float32_cannot_hold(random_run, make_table, fixed_run, exported, tmp_path):
    def compiles_with_short_doubles(run):
        short = ["-U__DBL_MANT_DIG__", "-D__DBL_MANT_DIG__=24"]
        return subprocess.run(["gcc", "-fsyntax-only", *short, exported(run, "c")[0]], check=False).returncode == 0

    a, b, y = noise(3)
    run = random_run(make_table(a=a, b=1.7e9 + 100 * b, y=y), inputs=("a", "b"))
    assert (compiles_with_short_doubles(fixed_run), compiles_with_short_doubles(run)) == (True, False)
    assert "predict_on_batch" in export(run, "keras", tmp_path / "m.keras")
    assert "predict_on_batch" not in export(fixed_run, "keras", tmp_path / "m.keras")


def test_the_keras_file_has_no_argument_that_keras_3_8_lacks(fixed_run, tmp_path):
    export(fixed_run, "keras", tmp_path / "m.keras")
    with ZipFile(tmp_path / "m.keras") as archive:
        text = archive.read("config.json").decode()
    assert not any(word in text for word in ("input_axes", "quantization_config", '"optional"', '"ragged"'))
    operations = [step for step in json.loads(text)["config"]["layers"] if ".ops." in step["module"]]
    assert operations
    assert not any("name" in step["config"] for step in operations)


def test_a_single_network_states_its_own_test_error(fixed_run, exported):
    path, predict = exported(fixed_run, "c", single=True)
    dataset, model = fixed_run.dataset, fixed_run.model
    each = model.committee.each_output(model.scaled(dataset.inputs))
    closest = ((each - each.mean(axis=0))[:, ~dataset.test] ** 2).sum(axis=(1, 2)).argmin()
    predicted = predict(dataset.inputs)
    np.testing.assert_allclose(predicted, model.unscaled(each[closest]), atol=1e-9)
    error = np.sqrt(np.mean((predicted - dataset.targets)[dataset.test] ** 2))
    assert f"This network alone: test error {figure(error)} ±" in path.read_text("utf-8")


def test_a_single_network_claims_no_test_after_a_refit(fixed_run, tmp_path):
    refitted = replace(fixed_run, evaluation=replace(fixed_run.evaluation, before_refit=True))
    assert "no test error of its own" in export(refitted, "numpy", tmp_path / "a.py", single=True)


def test_the_command(bilinear_file, tmp_path, capsys):
    session, other = tmp_path / "s.h5", tmp_path / "other.h5"
    run = wdgui.fit(bilinear_file, "y", method="fixed", epochs=100)
    run.save(session)
    run.save(other)

    def status(key, out, *more):
        return main(["export", str(session), "--format", key, "--out", str(out), *more])

    assert status("numpy", tmp_path / "m.py", "--single", "--run", run.name) == 0
    assert "This network alone: test error" in capsys.readouterr().err
    for kept in (session, other, bilinear_file):
        before = kept.read_bytes()
        assert status("c", kept) == 2
        assert kept.read_bytes() == before
    assert status("keras", tmp_path / "m.bin") == 2
    assert "ends in .keras" in capsys.readouterr().err


def test_the_keras_file_loads_without_wdgui(fixed_run, tmp_path):
    export(fixed_run, "keras", tmp_path / "m.keras")
    script = (
        "import sys; sys.modules['wdgui'] = None; import keras, numpy;"
        "print(keras.saving.load_model('m.keras').predict(numpy.float32([[0.5, 0.25]]), verbose=0)[0, 0])"
    )
    printed = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True, capture_output=True).stdout
    assert float(printed) == pytest.approx(fixed_run.predict([[0.5, 0.25]])[0])
