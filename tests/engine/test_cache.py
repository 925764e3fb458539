import json
import os
import subprocess
import sys

import pytest

from wdgui.engine import cache, loop
from wdgui.training.job import finish, train

TRAIN = """
import json, sys, wdgui
from wdgui.data.synthetic.bilinear import bilinear
from wdgui.engine.loop import xla_works
for hidden in sys.argv[1:]:
    run = wdgui.fit(bilinear(), "y", method="fixed", hidden=hidden, optimizer="rprop", epochs=5)
print(json.dumps([xla_works(), run.evaluation.scores[0].rmse]))
"""


def error_with_xla(folder, *hidden, first=""):
    environment = {name: value for name, value in os.environ.items() if name != "TF_XLA_FLAGS"}
    environment["WDGUI_CACHE"] = str(folder)
    used_xla, error = json.loads(
        subprocess.check_output([sys.executable, "-c", first + TRAIN, *hidden], env=environment)
    )
    assert used_xla
    return error


def test_a_loop_is_found_again_after_another_history_and_a_damaged_one_is_replaced(tmp_path):
    def files():
        return {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.pb")}

    error, kept = error_with_xla(tmp_path / "a folder", "3", "2"), files()
    assert len(kept) >= 2
    assert (error_with_xla(tmp_path / "a folder", "2"), files()) == (error, kept)

    cut, *flipped = kept
    cut.write_bytes(cut.read_bytes()[:999])
    for path in flipped:
        code = bytearray(path.read_bytes())
        code[len(code) // 2] ^= 1
        path.write_bytes(code)
    damaged = {path.read_bytes() for path in kept}
    assert error_with_xla(tmp_path / "a folder", "3", "2") == error
    assert len(files()) == len(kept)
    assert not damaged & {path.read_bytes() for path in files()}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a file's size")
def test_a_cache_that_cannot_be_written_is_passed_over(tmp_path):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))"
    assert error_with_xla(tmp_path, "2", first=limit) > 0
    assert not list(tmp_path.rglob("*.pb"))


def test_the_oldest_files_go_once_the_cache_is_full(tmp_path, monkeypatch):
    monkeypatch.setenv("WDGUI_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "MOST_BYTES", 25)
    (folder := tmp_path / "compiled" / "other").mkdir(parents=True)
    for age in range(4):
        (folder / f"{age}.pb").write_bytes(bytes(10))
        os.utime(folder / f"{age}.pb", (0, 1000 - age))
    assert tmp_path in cache.folder.__wrapped__().parents
    assert sorted(path.name for path in folder.iterdir()) == ["0.pb", "1.pb"]


def test_a_file_in_place_of_the_folder_does_no_harm(tmp_path, monkeypatch, problem):
    (tmp_path / "file").touch()
    monkeypatch.setattr(cache, "folder", lambda: tmp_path / "file" / "compiled")
    loop.compiled.cache_clear()
    assert problem.trained(3).epoch == 3


def test_a_loop_can_be_traced_twice(fixed_run):
    loop.compiled.cache_clear()
    again = finish(train(fixed_run.dataset, fixed_run.settings))
    assert again.evaluation.scores == fixed_run.evaluation.scores
