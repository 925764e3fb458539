"""Shared fixtures. Most tests train 2-8-1 on 160 rows, because each new shape has to be compiled."""

import gc
import os
from dataclasses import replace
from pathlib import Path
from threading import Event

import hypothesis
import numpy as np
import pytest

import wdgui
from wdgui.analysis.evaluation import evaluate
from wdgui.data.dataset import prepare
from wdgui.data.synthetic.bilinear import bilinear
from wdgui.model.likelihoods import likelihood_for
from wdgui.model.members.polynomial import Polynomial
from wdgui.model.model import Model
from wdgui.model.transforms import Encoding, Scaling, applied, fit_transforms
from wdgui.settings import METHODS, Settings
from wdgui.studies.bragg.cases import PRESETS, QuickPreset
from wdgui.studies.bragg.job import study
from wdgui.studies.bragg.results import BraggStudy
from wdgui.tables.table import Column, Table
from wdgui.tables.writers.csv_file import write_csv
from wdgui.training.job import finish

os.environ["WDGUI_CACHE"] = str(Path(__file__).parents[1] / ".pytest_cache" / "wdgui")
os.environ["WDGUI_DATA"] = os.environ["WDGUI_LOGS"] = str(Path(__file__).parents[1] / ".pytest_cache" / "user")
hypothesis.settings.register_profile("quick", max_examples=30, derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("quick")


def pytest_collection_finish():
    gc.freeze()  # or each search for garbage would go through the libraries and thousands of tests


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the shared data is not there")
    return folder


@pytest.fixture(scope="session")
def make_table():
    """Return a function that makes a table of named columns."""

    def make(units=None, source="data.csv", **columns):
        arrays = {name: np.asarray(values) for name, values in columns.items()}
        arrays = {name: array.astype(object) if array.dtype.kind == "U" else array for name, array in arrays.items()}
        return Table(source, tuple(Column(name, array, (units or {}).get(name, "")) for name, array in arrays.items()))

    return make


@pytest.fixture
def bilinear_columns():
    return {column.name: column.values for column in bilinear().columns}


@pytest.fixture
def bilinear_file(tmp_path):
    write_csv(bilinear(), tmp_path / "bilinear.csv")
    return tmp_path / "bilinear.csv"


@pytest.fixture(scope="session")
def estimated_run():
    return wdgui.fit(bilinear(), "y", method="estimate", networks=20, epochs=600)


@pytest.fixture(scope="session")
def fixed_run():
    return wdgui.fit(bilinear(), "y", method="fixed", epochs=100)


@pytest.fixture
def two_sizes(monkeypatch):
    """Compare two sizes and not four, each of which has to be compiled."""
    monkeypatch.setattr("wdgui.studies.size.plan.HALVINGS", 1)


@pytest.fixture
def two_methods(monkeypatch):
    """Compare only the two quickest methods."""
    quickest = {name: METHODS[name] for name in ("fixed", "early-stopping")}
    monkeypatch.setattr("wdgui.studies.sweep.methods.METHODS", quickest)


TINY_BRAGG = QuickPreset(rows=451, most_epochs=60, networks=2)


@pytest.fixture
def tiny_bragg(monkeypatch):
    monkeypatch.setitem(PRESETS, "quick", TINY_BRAGG)
    return TINY_BRAGG


@pytest.fixture(scope="session")
def bragg_study():
    return BraggStudy(TINY_BRAGG, finish(study(BraggStudy(TINY_BRAGG), None, Event())))


@pytest.fixture(scope="session")
def polynomial_run(fixed_run):
    """Return a function that makes a run of one polynomial, which needs no training."""

    def make(columns, target="y", degree=2, **given):
        table = wdgui.read(columns, derive=given.pop("derive", ()))
        settings = Settings.of(target=target, **{"test_share": 0.2, **given})
        dataset = prepare(table, settings.dataset)
        features, rows, measured = dataset.features, dataset.inputs[~dataset.test], dataset.targets[~dataset.test]
        steps, encoded = fit_transforms([Encoding], rows, features, settings)
        scaling, likelihood = Scaling.of(encoded), likelihood_for(features, settings)
        targets = () if features.classes else (Scaling.of(measured),)
        member = Polynomial.fit(likelihood, scaling.apply(encoded), applied(targets, measured), order=degree)
        idle = replace(fixed_run.model.committee, share=0)  # every run reports a committee
        model = Model(features, likelihood, (*steps, scaling), targets, (member, idle))
        evaluation = evaluate(likelihood, dataset, "test", model.predict_values(dataset.inputs), dataset.test[None])
        training = replace(fixed_run.training, predictions=member.predict(model.scaled(rows)))
        history = replace(fixed_run.history, likelihood=likelihood)
        parts = {"dataset": dataset, "model": model, "evaluation": evaluation, "training": training, "history": history}
        return replace(fixed_run, settings=settings, **parts)

    return make


@pytest.fixture(scope="session")
def process_run(polynomial_run):
    """The best yield with an impurity below 2 is 79, at a = 0.1 and b = −0.1; without that limit it is 80."""
    rng = np.random.default_rng(0)
    a, b, c = rng.uniform(-1, 1, (3, 300))
    gain = 80 - 3.125 * ((a - 0.5) ** 2 + (b - 0.3) ** 2) - c**2
    columns = {"a": a, "b": b, "c": c, "yield": rng.normal(gain, 0.05), "impurity": rng.normal(2 + a + b, 0.02)}
    return polynomial_run(columns, ["yield", "impurity"])
