import json

import numpy as np
import pandas as pd
import pytest

import wdgui
from wdgui.cli import main


@pytest.fixture
def arrays(tmp_path):
    np.savez(tmp_path / "a.npz", wave=np.arange(240).reshape(3, 80), energy=[0.5, np.nan, 2], axis=[7, 8])
    return str(tmp_path / "a.npz")


def test_inspect_shows_ranges_and_the_tree(arrays, capsys):
    assert main(["inspect", arrays]) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert lines[2:4] == ["wave_0 … wave_79 number 0 0 239", "energy number 1 0.5 2"]
    assert lines[-5:] == ["Choose with --select:", "/ 3 × 81", "wave 3 × 80", "energy 3", "axis 2"]
    assert main(["inspect", arrays, "--select", "axis", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["columns"] == [{"name": "axis", "kind": "number", "unit": "", "missing": 0, "min": 7, "max": 8}]
    assert found["contents"][1] == {"name": "wave", "shape": [3, 80], "is_table": False}


def test_inspect_names_the_flag_for_a_sentinel(tmp_path, capsys):
    np.save(tmp_path / "a.npy", [*np.linspace(0, 1, 50), -9999])
    assert main(["inspect", str(tmp_path / "a.npy")]) == 0
    assert "counts as missing; to keep it, train with --measured=-9999" in capsys.readouterr().out
    np.save(tmp_path / "a.npy", [*np.linspace(0, 1, 50), 99])
    assert main(["inspect", str(tmp_path / "a.npy")]) == 0
    assert "--missing=99" in capsys.readouterr().out


def test_convert_stacks_and_obeys_the_flags(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text("day;x\n03/04/2026;1,234\n")
    files, out = [str(tmp_path / f"{name}.txt") for name in "ba"], tmp_path / "clean.csv"
    assert main(["convert", *files, "--decimal", "comma", "--dates", "day-first", "--out", str(out)]) == 0
    assert out.read_text() == "file,day,x\nb.txt,2026-04-03,1.234\na.txt,2026-04-03,1.234\n"


@pytest.mark.parametrize(
    ("data", "out", "message"),
    [("a.csv", "a.csv", "is an input"), (".", "a.csv", "is an input"), (".", "new.csv", "next time")],
)
def test_convert_spares_its_inputs(tmp_path, capsys, data, out, message):
    (tmp_path / "a.csv").write_text("x;y\n1;2\n")
    assert main(["convert", str(tmp_path / data), "--out", str(tmp_path / out)]) == 2
    assert message in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["x;y\n1;2\n"]


def test_the_selection_reaches_the_test_file_and_predict(tmp_path, bilinear_columns, capsys):
    data, test, session, out = (str(tmp_path / name) for name in ("a.npz", "b.npz", "s.h5", "out.csv"))
    for path, rows in ((data, slice(160)), (test, slice(160, None))):
        np.savez(path, other=np.ones((300, 5)), **{f"run/{k}": v[rows] for k, v in bilinear_columns.items()})
    flags = ["--target", "y", "--method", "fixed", "--epochs", "20", "--select", "run", "--test", test]
    assert main(["train", data, *flags, "--out", session, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["rows"] == {"train": 160, "test": 40}
    assert main(["predict", session, test, "--out", out]) == 0
    run = wdgui.fit(data, "y", test=test, select="run", method="fixed", epochs=20)
    np.testing.assert_allclose(pd.read_csv(out)["y_predicted"], run.predict(wdgui.read(test, select="run")), 1e-6)


def test_reading_keywords_need_a_path(bilinear_columns):
    with pytest.raises(wdgui.UserError, match="the data is not a path"):
        wdgui.fit(bilinear_columns, "y", decimal="comma")
