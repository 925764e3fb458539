import numpy as np
import pandas as pd
import pytest

import wdgui

QUICK = {"method": "fixed", "epochs": 20}


@pytest.fixture(scope="session")
def write_curves():
    """Return a function that writes a folder with a file for each name, from its columns."""

    def write(folder, curves):
        folder.mkdir()
        for name, columns in curves.items():
            (folder / name).write_text(pd.DataFrame(columns).to_csv(index=False), encoding="utf-8")
        return folder

    return write


@pytest.fixture(scope="session")
def bench(tmp_path_factory, write_curves):
    """Return a folder with `spectra`, two of each of 20 samples, and `lab.csv` with their references."""
    folder, rng, axis = tmp_path_factory.mktemp("bench"), np.random.default_rng(0), np.arange(400.0, 460, 3)
    amounts = rng.uniform(1, 2, 20).round(3)
    curves = {
        f"S{sample:02}_{repeat}.csv": {
            "Wavelength (nm)": axis,
            "A": amount * np.sin(axis / 20) + rng.normal(0, 0.01, 20),
        }
        for sample, amount in enumerate(amounts)
        for repeat in (1, 2)
    }
    write_curves(folder / "spectra", curves)
    lab = pd.DataFrame({"id": [f"s{sample}" for sample in range(20)], "fat": amounts, "ash": rng.random(20)})
    lab.sample(frac=1, random_state=0).to_csv(folder / "lab.csv", index=False)
    return folder


@pytest.fixture(scope="session")
def spectra_run(bench):
    recipe = {"row_per": "file", "name_pattern": "{id}_{n}.csv", "join": bench / "lab.csv"}
    return wdgui.fit(bench / "spectra", "fat", test_share=0.2, crop_axis=(410, 440), **recipe, **QUICK)


@pytest.fixture(scope="session")
def circuit():
    rng = np.random.default_rng(0)
    volts, amps = rng.uniform(1, 2, (2, 200)).round(3)
    return pd.DataFrame({"U (V)": volts, "I (A)": amps, "heat": volts * amps})


@pytest.fixture(scope="session")
def formula_run(circuit):
    formulas = ["P (W) = U * I", "root = sqrt(P) if U > 1.5 else 1"]
    return wdgui.fit(circuit, "heat", derive=formulas, inputs=["P", "root"], where="I < 3", **QUICK)
