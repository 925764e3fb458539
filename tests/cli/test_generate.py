import json

import pandas as pd
import pytest

import wdgui
from wdgui.cli import main
from wdgui.data.bragg import bayes_error, bragg
from wdgui.data.examples import EXAMPLES
from wdgui.text.reproduce import GENERATED


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        result, output = main(line.split()), capsys.readouterr()
        assert result == status, output.err
        return output.err if status else output.out

    return run


def test_generated_curves_go_through_the_commands(command):
    printed = command("generate bragg --out b.hdf5 --rows 1353 --noise 0.2 --seed 3")
    assert f"Bayes error {bayes_error(bragg(1353, 0.2, 3), 0.2):.3g} " in printed
    assert command("generate bragg --out b.csv --rows 1353 --noise 0.2 --seed 3") == printed.replace(".hdf5", ".csv")
    arrays, text = (json.loads(command(f"inspect b.{kind} --json")) for kind in ("hdf5", "csv"))
    assert [entry["name"] for entry in arrays.pop("contents")] == ["/", "sample", "energy", "peak"]
    assert text.pop("contents") == []
    assert arrays == text
    command("train b.hdf5 --target energy --target peak --method fixed --optimizer rprop --epochs 60 --out s.h5")
    for kind in ("hdf5", "csv"):
        command(f"predict s.h5 b.{kind} --out {kind}.csv")
    predicted = pd.read_csv("hdf5.csv")
    pd.testing.assert_frame_equal(predicted, pd.read_csv("csv.csv"))
    assert predicted["energy"].corr(predicted["energy_predicted"]) > 0.9


def test_labels_survive_hdf5(command):
    for name in ("p.h5", "p.csv"):
        command(f"generate pulses --rows 20 --out {name}")
    arrays, text = (wdgui.read(name).column("particle").values.tolist() for name in ("p.h5", "p.csv"))
    assert arrays == text
    assert len(set(arrays)) == 2


def test_generated_curves_never_replace_a_session(command, fixed_run):
    fixed_run.save("kept.h5")
    assert "kept.h5 is a session" in command("generate bragg --rows 9 --out kept.h5", 2)
    assert "not a table" in command("inspect kept.h5", 2)
    assert wdgui.load("kept.h5").identifier == fixed_run.identifier


@pytest.mark.parametrize("name", ["calibration", "spectra", "experiment"])
def test_an_example_of_the_window_is_written_as_it_is(name, tmp_path):
    assert main(["generate", name, "--out", str(tmp_path / "example.h5")]) == 0
    written, example = wdgui.read(tmp_path / "example.h5"), EXAMPLES[name].load()
    assert (written.names, GENERATED[example.source]) == (example.names, name)
    assert [list(each.values) for each in written.columns] == [list(each.values) for each in example.columns]
    assert main(["generate", name, "--noise", "1", "--out", str(tmp_path / "example.h5")]) == 2
