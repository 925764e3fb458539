import json
import signal

import numpy as np
import pytest

from wdgui import session
from wdgui.cli import main
from wdgui.studies.lambda_ import protocol
from wdgui.studies.lambda_.results import PRESETS, LambdaPreset


@pytest.fixture(autouse=True)
def tiny(monkeypatch):
    monkeypatch.setitem(PRESETS, "quick", LambdaPreset("quick", 60, 60, 2, 20, ("D.2", "A.4", "A.5", "A.6")))


def test_the_json_has_each_setup_and_the_statistics(capsys):
    assert main(["study", "lambda", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert list(result["setups"]) == ["D.2", "A.4", "A.5", "A.6"]
    assert all(-6.5 <= result["setups"]["A.4"][key] <= 1 for key in ("trace", "lambda1", "lambda2", "true"))
    assert list(result["nmse"]) == list(result["rho"]) == ["trace", "lambda1", "lambda2", "constant"]
    ours = np.array([result["setups"][name]["lambda1"] for name in ("A.4", "A.5", "A.6")])
    assert result["agreement"]["rms"] == pytest.approx(np.sqrt(np.mean((ours - [-2.85, -2.41, -2.13]) ** 2)))


def test_the_text_has_both_tables_and_says_what_is_shortened(capsys):
    assert main(["study", "lambda"]) == 0
    text = capsys.readouterr().out
    for part in ("−2.85 ± 0.73", "Always 10^−2.7", "±0.47", "Over 3 public set-ups", "ends after 60 epochs"):
        assert part in text


def test_ctrl_c_prints_and_saves_the_finished_setups(capsys, monkeypatch, tmp_path):
    def interrupted(setup, *more, measure=protocol.measure):
        if setup.name == "A.5":
            signal.raise_signal(signal.SIGINT)
        return measure(setup, *more)

    monkeypatch.setattr(protocol, "measure", interrupted)
    assert main(["study", "lambda", "--json", "--out", str(tmp_path / "study.h5")]) == 130
    result, runs = json.loads(capsys.readouterr().out), session.load(tmp_path / "study.h5")
    assert (list(result["setups"]), result["complete"]) == (["D.2", "A.4"], False)
    assert [(run.name, run.dataset.test.sum()) for run in runs] == [("D.2 stand-in", 35), ("A.4", 201**2)]


def test_a_file_that_is_no_session_is_refused_before_training(capsys, monkeypatch, bilinear_file):
    monkeypatch.setattr(protocol, "measure", lambda *_: pytest.fail("It trained."))
    before = bilinear_file.read_bytes()
    assert main(["study", "lambda", "--out", str(bilinear_file)]) == 2
    assert "not a wdgui session" in capsys.readouterr().err
    assert bilinear_file.read_bytes() == before
