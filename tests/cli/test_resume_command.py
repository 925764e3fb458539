import json
import subprocess
import sys
import time

import numpy as np
import pytest

import wdgui
from wdgui.cli import main

VALUES = {"method": "fixed", "optimizer": "rprop", "tolerance": 0}
HASTY = "import wdgui.cli, wdgui.training.recording as recording; recording.CHECKPOINT_SECONDS = 0.05; wdgui.cli.main()"


def test_a_run_that_is_killed_and_resumed_equals_one_that_is_not(bilinear_file, tmp_path, capsys):
    path, flags = tmp_path / "s.h5", [f"--{name}={value}" for name, value in VALUES.items()]
    words = ["train", bilinear_file, "--target=y", *flags, "--epochs=1000000000", "--out", path]
    with subprocess.Popen([sys.executable, "-c", HASTY, *words]) as process:
        try:
            while process.poll() is None and not list(tmp_path.glob("s.h5.*.checkpoint")):
                time.sleep(0.02)
        finally:
            process.kill()
    killed = wdgui.load(path)
    assert killed.training.epochs > wdgui.session.check_target(path)[0].training.epochs
    assert main(["predict", str(path), str(bilinear_file), "--out", str(tmp_path / "p.csv")]) == 0
    np.testing.assert_allclose(
        wdgui.read(tmp_path / "p.csv").column("y_predicted").values, killed.predict(bilinear_file)
    )

    total = killed.training.epochs + 700
    whole = wdgui.fit(bilinear_file, "y", epochs=total, **VALUES)
    bilinear_file.unlink()
    capsys.readouterr()
    assert main(["resume", str(path), "--epochs", str(total), "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["name"], result["epochs"]) == ("fixed", total)
    np.testing.assert_array_equal(wdgui.load(path).model.committee.weights, whole.model.committee.weights)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["p.csv", "s.h5"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "used the method estimate"),
        (["--run", "fixed", "--epochs", "10"], "the new total must be higher"),
        (["--run", "fixed", "--epochs", "many"], "must be a whole number"),
        (["--run", "lost"], 'no run "lost"'),
    ],
)
def test_a_refusal_is_one_line_and_leaves_the_session(words, message, estimated_run, tmp_path, capsys):
    path = tmp_path / "s.h5"
    wdgui.session.save(path, [wdgui.fit(estimated_run.dataset.table, "y", epochs=20, **VALUES), estimated_run])
    before = path.read_bytes()
    assert main(["resume", str(path), *words]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert path.read_bytes() == before
