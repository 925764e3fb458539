"""What Windows leaves to a command, or does otherwise, brought about on any system."""

import errno
import io
import json
import os
import sys

import numpy as np
import pytest

from wdgui.cli import inspect, main
from wdgui.cli.flags import expanded


def test_a_pattern_stands_for_its_files(tmp_path, capsys):
    (folder := tmp_path / "run [1]").mkdir()
    for name, text in {"b.csv": "3,4\n5,7", "a.csv": "1,2\n2,9", "~$a.csv": "lock", "c.txt": "0,0"}.items():
        (folder / name).write_text(f"x,y\n{text}\n")
    assert expanded([f"{folder}/?.csv"]) == [str(folder / "a.csv"), str(folder / "b.csv")]
    assert main(["inspect", f"{folder}/*.csv", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["rows"] == 4
    assert main(["inspect", f"{folder}/*.tsv"]) == 2
    assert "*.tsv" in capsys.readouterr().err


@pytest.mark.parametrize(("asked", "written"), [("", "λ".encode()), ("cp1252", b"?")])
def test_a_pipe_gets_utf8_unless_the_user_names_an_encoding(monkeypatch, asked, written):
    monkeypatch.setenv("PYTHONIOENCODING", asked)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(pipe := io.BytesIO(), "cp1252"))
    monkeypatch.setattr(inspect, "run", lambda _: print("λ", end=""))
    assert main(["inspect", "any.csv"]) == 0
    assert pipe.getvalue() == written


class ClosedPipe(io.FileIO):
    def write(self, _):
        raise OSError(errno.EINVAL, "Invalid argument")


def test_a_closed_pipe_is_no_fault_of_ours(monkeypatch, capsys, bilinear_file, tmp_path):
    with ClosedPipe(tmp_path / "pipe", "w") as pipe:
        monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(pipe))
        assert main(["inspect", str(bilinear_file)]) == 141
    assert capsys.readouterr().err == ""


def test_another_invalid_argument_is_still_our_fault(monkeypatch, capsys):
    monkeypatch.setattr(inspect, "run", lambda _: ClosedPipe.write(None, b""))
    assert main(["inspect", "any.csv"]) == 1
    assert "something went wrong inside wdgui" in capsys.readouterr().err


def test_a_windowed_program_needs_no_streams(monkeypatch, bilinear_file):
    for name in ("stdout", "stderr"):
        monkeypatch.setattr(sys, name, None)
    assert main(["inspect", str(bilinear_file)]) == 0


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux takes a name that is not UTF-8")
def test_tensorflow_never_sees_the_name_of_the_cache(monkeypatch, tmp_path):
    """Windows would hand it over in a code page, which TensorFlow reads as UTF-8."""
    from wdgui.engine import cache

    folder = tmp_path / os.fsdecode("Müller".encode("cp1252"))
    monkeypatch.setattr(cache, "folder", lambda: folder)
    doubled = cache.CachedFunction(lambda x: 2 * x, [cache.tf.TensorSpec(())], tmp_path, use_xla=True)
    assert np.ravel(doubled(cache.tf.constant(3.0))) == [6]
    assert ([*tmp_path.iterdir()], len([*folder.glob("*.pb")])) == ([folder], 1)
