"""Shared fixtures. Most tests train 2-8-1 on 160 rows, because each new shape has to be compiled."""

import os
from pathlib import Path
from threading import Event

import hypothesis
import numpy as np
import pytest

import wdgui
from wdgui.data.synthetic.bilinear import bilinear
from wdgui.studies.bragg.cases import PRESETS, BraggPreset
from wdgui.studies.bragg.job import study
from wdgui.tables.table import Column, Table
from wdgui.tables.writers.csv_file import write_csv
from wdgui.training.job import finish

os.environ["WDGUI_CACHE"] = str(Path(__file__).parents[1] / ".pytest_cache" / "wdgui")
os.environ["WDGUI_DATA"] = os.environ["WDGUI_LOGS"] = str(Path(__file__).parents[1] / ".pytest_cache" / "user")
hypothesis.settings.register_profile("quick", max_examples=30, derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("quick")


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


TINY_BRAGG = BraggPreset("quick", (60, 30, 60), 2, rows=451)


@pytest.fixture
def tiny_bragg(monkeypatch):
    monkeypatch.setitem(PRESETS, "quick", TINY_BRAGG)
    return TINY_BRAGG


@pytest.fixture(scope="session")
def bragg_results():
    return finish(study(TINY_BRAGG, None, Event()))
