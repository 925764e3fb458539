"""Runs with random weights, which need no training, and a way to run each kind of exported file."""

import ctypes
import itertools
import runpy
import subprocess
from dataclasses import astuple, replace

import numpy as np
import pytest

from wdgui.analysis.evaluation import evaluate
from wdgui.data.dataset import prepare
from wdgui.export import FORMATS, export
from wdgui.model.likelihoods import likelihood_for
from wdgui.model.members import Committee, Linear, WideCommittee
from wdgui.model.members.wide import WideArchitecture
from wdgui.model.model import Model
from wdgui.model.network import Architecture
from wdgui.model.transforms import Encoding, Filling, Scaling, fit_transforms
from wdgui.settings import Settings

STRICT = ["gcc", "-Wall", "-Wextra", "-Werror", "-std=c99", "-pedantic", "-O2"]


@pytest.fixture(scope="session")
def random_run(fixed_run):
    """Each of `shapes` is a committee's hidden layers, activation and share."""

    def make(table, target="y", shapes=(((5,), "tanh", 1.0),), output="linear", size=0.5, **given):
        settings, rng = Settings.of(target=target, **{"test_share": 0.25, **given}), np.random.default_rng(1)
        dataset = prepare(table, settings.dataset)
        features, rows = dataset.features, dataset.inputs[~dataset.test]
        steps, encoded = fit_transforms([Filling, Encoding], rows, features, settings)
        scaling, likelihood = Scaling.of(encoded), likelihood_for(features, settings)
        output, targets = (
            likelihood.output_activation(output),
            () if features.classes else (Scaling.of(dataset.targets),),
        )
        members = []
        for hidden, activation, share in shapes:
            shape = Architecture(len(scaling.mean), hidden, features.outputs, activation, output)
            kind = WideCommittee if activation == "silu" else Committee
            shape = WideArchitecture(*astuple(shape), features=3) if kind is WideCommittee else shape
            weights = rng.normal(0, size, (4 if hidden else 1, shape.size)).astype(np.float32)
            line = Linear(weights[0].reshape(features.outputs, -1), output, share) if not hidden else None
            members.append(line or kind(shape, weights, share))
        model = Model(features, likelihood, (*steps, scaling), targets, tuple(members))
        evaluation = evaluate(likelihood, dataset, "test", model.predict_values(dataset.inputs), dataset.test[None])
        training = replace(fixed_run.training, predictions=model.scaled_targets(evaluation.predicted[~dataset.test]))
        parts = {"dataset": dataset, "model": model, "training": training, "evaluation": evaluation}
        return replace(fixed_run, settings=settings, **parts)

    return make


@pytest.fixture
def exported(tmp_path):
    """Export a run, pass the file's self-check, and return its path and a function from rows to outputs."""
    numbers = itertools.count()

    def make(run, key, single=False):
        path = tmp_path / f"model{next(numbers)}{FORMATS[key].suffix}"
        export(run, key, path, single)
        return path, LOADERS[key](path, run.model.features.outputs)

    return make


def load_c(path, outputs):
    subprocess.run([*STRICT, "-shared", "-fPIC", path, "-o", path.with_suffix(".so"), "-lm"], check=True)
    library = ctypes.CDLL(str(path.with_suffix(".so")))
    library.wdgui_predict.argtypes = [np.ctypeslib.ndpointer(float, flags="C")] * 2
    assert library.wdgui_self_check() == 0

    def predict(rows):
        results = np.empty((len(rows), outputs))
        for row, result in zip(np.ascontiguousarray(rows), results, strict=True):
            library.wdgui_predict(row, result)
        return results

    return predict


def load_numpy(path, outputs):
    module = runpy.run_path(str(path))
    assert module["self_check"]()
    return module["predict"]


def load_onnx(path, outputs):
    import onnx
    import onnxruntime

    onnx.checker.check_model(path, full_check=True)
    session = onnxruntime.InferenceSession(path)
    dtype = {"tensor(float)": np.float32, "tensor(double)": float}[session.get_inputs()[0].type]
    return lambda rows: session.run(None, {"inputs": rows.astype(dtype)})[0]


def load_keras(path, outputs):
    import keras

    return keras.saving.load_model(path, safe_mode=True).predict_on_batch


LOADERS = {"c": load_c, "numpy": load_numpy, "onnx": load_onnx, "keras": load_keras}
