import json
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import wdgui
from wdgui.cli import main, terminal
from wdgui.data.examples import RESOURCES

ROOT = Path(__file__).resolve().parents[2]
TRAIN = "train bilinear.csv --target y --method fixed --epochs 50"


@pytest.fixture
def command(bilinear_file, monkeypatch, capsys):
    """Return a function that runs a command line beside bilinear.csv, checks its status and gives its output."""
    monkeypatch.chdir(bilinear_file.parent)

    def run(line, status=0):
        result, output = main(line.split()), capsys.readouterr()
        assert result == status, output.err
        return output

    return run


@pytest.fixture
def refusal(command):
    def run(line):
        output = command(line, status=2)
        assert (output.out, len(output.err.splitlines())) == ("", 1)
        return output.err

    return run


@pytest.fixture
def no_display(monkeypatch):
    monkeypatch.setattr("wdgui.cli.window.has_display", lambda: False)


def test_the_sunspots_give_the_papers_estimates(command):
    pd.read_csv(RESOURCES / "examples" / "sunspots.csv").query("year <= 1955").to_csv("spots.csv", index=False)
    line = "train spots.csv --target sunspots --lags 12 --hidden 8 --test-last 35 --method estimate --json"
    result = json.loads(command(line).out)
    first, second = result["estimates"]["lambda1"], result["estimates"]["lambda2"]
    assert first["mean"] == pytest.approx(-2.43, abs=0.25)
    assert second["mean"] == pytest.approx(-3.66, abs=0.35)
    assert (first.keys(), second.keys()) == ({"mean", "sd"}, {"mean", "sd", "zero"})
    assert result["log10_lambda"] == pytest.approx(first["mean"])
    assert (result["method"], result["hidden"], result["networks"]) == ("estimate", [8], 100)
    assert result["rows"] == {"train": 209, "test": 35}
    assert 100 < result["test_mse"]["sunspots"] < result["scores"][0]["last_value"] ** 2
    assert {"epochs", "stopped", "seconds"} <= result.keys()


def test_an_exact_count_of_epochs(command):
    result = json.loads(command(f"{TRAIN} --lambda 0.01 --tolerance 0 --json").out)
    assert (result["epochs"], result["stopped"], result["log10_lambda"]) == (50, "reached the epoch ceiling", -2)


def test_an_error_without_a_test_is_called_validation_error(command):
    command("generate bilinear --rows 160 --out bilinear.csv")
    assert command(f"{TRAIN} --test-share 0").out.startswith("Validation error")
    result = json.loads(command(f"{TRAIN} --test-share 0 --json").out)
    assert (result["test_mse"], result["rows"]) == ({}, {"train": 160, "test": 0})


def test_runs_are_added_and_predict_reordered_columns(command):
    assert "straight line" in command(f"{TRAIN} --out s.h5").out
    assert '"fixed-2"' in command(f"{TRAIN} --lambda 1 --out s.h5").out
    pd.read_csv("bilinear.csv")[["x2", "x1"]].rename(columns=str.upper).to_csv("new.csv", index=False)
    for option, name in (("", "fixed-2"), ("--run fixed", "fixed")):
        command(f"predict s.h5 new.csv --out out.csv {option}")
        written = pd.read_csv("out.csv")
        assert list(written)[:3] == ["X2", "X1", "y_predicted"]
        np.testing.assert_allclose(written["y_predicted"], wdgui.load("s.h5", name).predict("bilinear.csv"))


def test_predict_refuses_a_column_in_another_unit(command, refusal):
    header, rows = Path("bilinear.csv").read_text().split("\n", 1)
    Path("bilinear.csv").write_text(f"{header}\nmm,V,N\n{rows}")
    Path("metric.csv").write_text(f"{header}\ncm,V,N\n{rows}")
    command(f"{TRAIN} --out s.h5")
    assert '"x1" is in cm' in refusal("predict s.h5 metric.csv --out out.csv")


def test_inspect(command):
    Path("log.csv").write_text("date,p [kPa],site\n2020-01-01,1.5,a\n2020-01-02,,b\n2020-01-03,2.5,c\n")
    result = json.loads(command("inspect log.csv --json").out)
    assert (result["rows"], result["notes"]) == (3, [])
    assert [column["kind"] for column in result["columns"]] == ["time", "number", "text"]
    span = {"min": 1.5, "max": 2.5}
    assert (result["columns"][0]["min"], result["columns"][2]["max"]) == ("2020-01-01", None)
    assert result["columns"][1] == {"name": "p [kPa]", "kind": "number", "unit": "kPa", "missing": 1} | span
    assert command("inspect log.csv").out.startswith("log.csv: 3 rows, 3 columns")


def test_generate(command):
    command("generate bilinear --out clean.csv --rows 30 --noise 0 --seed 4")
    frame = pd.read_csv("clean.csv")
    assert len(frame) == 30
    np.testing.assert_allclose(frame["y"], frame["x1"] * frame["x2"])


def rows_of(cell, count=200):
    return ("x,y\n" + "".join(f"{row / 7},{cell(row)}\n" for row in range(count))).encode()


def test_a_target_of_labels_trains_a_classifier(command):
    Path("labels.csv").write_bytes(rows_of(lambda row: "ab"[row // 100]))
    assert json.loads(command("train labels.csv --target y --method fixed --epochs 60 --json").out)["accuracy"] > 0.9


BAD_FILES = {
    'no column "y"': b"a,b\n1,2\n3,4\n",
    'line 12: "1.2.3" in column "y"': rows_of(lambda row: "1.2.3" if row >= 10 and row % 5 == 0 else row % 31),
    "constant": rows_of(lambda row: 4),
    "too few rows": rows_of(lambda row: row, 3),
    "missing values": rows_of(lambda row: "NaN"),
    "empty": b"",
    "binary": bytes(range(256)) * 20,
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_gets_one_line_and_leaves_the_session(refusal, fixed_run, cause):
    fixed_run.save("s.h5")
    before = Path("s.h5").read_bytes()
    Path("bad.csv").write_bytes(BAD_FILES[cause])
    assert cause in refusal("train bad.csv --target y --method estimate --out s.h5")
    assert Path("s.h5").read_bytes() == before


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train absent.csv --target y", "absent.csv"),
        ("train bilinear.csv", "Choose a target"),
        (f"{TRAIN} --hidden 0", "Hidden units"),
        (f"{TRAIN} --colour red", "--colour"),
        (f"{TRAIN} --test other.csv --test-last 5", "one way"),
        (f"{TRAIN} --out bilinear.csv", "is an input"),
        (f"{TRAIN} --test other.csv --out ./other.csv", "is an input"),
        (f"{TRAIN} --out other.csv", "not a wdgui session"),
        (f"{TRAIN} --out no/s.h5", "folder does not exist"),
        ("predict s.h5 bilinear.csv --out s.h5", "is an input"),
        ("predict s.h5 bilinear.csv --out bilinear.csv", "is an input"),
        ("predict other.csv bilinear.csv --out out.csv", "not a wdgui session"),
        ("predict absent.h5 bilinear.csv --out out.csv", "does not exist"),
        ("predict s.h5 bilinear.csv --out out.csv --run best", 'no run "best"'),
        ("generate bilinear --out out.csv --rows 0", "Rows"),
        ("trian", "neither a file nor a command"),
        pytest.param("x" * 300, "neither a file nor a command", id="long name"),
        ("", "no display"),
    ],
)
@pytest.mark.usefixtures("no_display")
def test_a_bad_command_gets_one_line_and_writes_nothing(refusal, fixed_run, line, cause):
    fixed_run.save("s.h5")
    Path("other.csv").write_bytes(Path("bilinear.csv").read_bytes())
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert cause in refusal(line)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.usefixtures("no_display")
def test_without_a_display_an_example_is_trained_in_the_terminal(command):
    assert "Test error" in command("--example bilinear").out


@pytest.mark.parametrize("presses", [1, 2])
def test_ctrl_c_keeps_the_run_and_a_second_one_abandons_it(command, monkeypatch, presses):
    finish, handler = terminal.finish, signal.getsignal(signal.SIGINT)

    def press(progress):
        for _ in range(presses if progress.history.curves else 0):
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(terminal, "finish", lambda job, report: finish(job, press))
    output = command(f"{TRAIN} --out s.h5", status=130)
    assert ("stopped by the user" in output.out) == Path("s.h5").exists() == (presses == 1)
    assert signal.getsignal(signal.SIGINT) is handler


def test_only_training_imports_tensorflow(bilinear_file, fixed_run):
    fixed_run.save(bilinear_file.with_name("s.h5"))
    script = f"""
import contextlib, sys
sys.path.insert(0, {str(ROOT)!r})
import wdgui
from wdgui.cli import main

for words in (["--help"], ["train", "--help"]):
    with contextlib.suppress(SystemExit):
        main(words)
assert not {{"pandas", "h5py"}} & sys.modules.keys()
assert main(["inspect", "bilinear.csv"]) == main(["predict", "s.h5", "bilinear.csv", "--out", "out.csv"]) == 0
wdgui.load("s.h5").predict([0, 0])
assert not {{"tensorflow", "PySide6"}} & sys.modules.keys()
"""
    result = subprocess.run([sys.executable, "-X", "utf8", "-c", script], cwd=bilinear_file.parent, capture_output=True)
    assert result.returncode == 0, result.stderr
    assert b"--test-last" in result.stdout


def test_a_real_process_prints_json_and_nothing_else(bilinear_file):
    words = [sys.executable, ROOT / "main.py", *TRAIN.split(), "--json"]
    result = subprocess.run(words, cwd=bilinear_file.parent, capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")
    assert json.loads(result.stdout)["rows"] == {"train": 160, "test": 40}


def test_self_test_passes_without_a_display():
    result = subprocess.run([sys.executable, ROOT / "main.py", "self-test"], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "draw: ok" in result.stdout


def test_a_table_never_replaces_a_session(refusal, fixed_run):
    fixed_run.save("kept.h5")
    assert "kept.h5 is a session" in refusal("generate bilinear --out kept.h5")
    assert wdgui.load("kept.h5").identifier == fixed_run.identifier
