import os
import subprocess
import sys

from wdgui.engine import cache, loop
from wdgui.methods.job import finish, train

TRAIN = """
import sys, wdgui
from wdgui.data.generators import bilinear
for hidden in sys.argv[1:]:
    run = wdgui.fit(bilinear(), "y", method="fixed", hidden=hidden, optimizer="rprop", epochs=5)
print(run.evaluation.scores[0].rmse)
"""


def test_a_loop_is_found_again_after_another_history_and_a_damaged_one_does_no_harm(tmp_path):
    def run(*hidden):
        environment = {name: value for name, value in os.environ.items() if name != "TF_XLA_FLAGS"}
        environment["WDGUI_CACHE"] = str(tmp_path / "a folder")
        printed = subprocess.check_output([sys.executable, "-c", TRAIN, *hidden], env=environment)
        return printed, set(tmp_path.rglob("*.pb"))

    first = run("3", "2")
    assert len(first[1]) >= 2
    assert run("2") == first
    for path in first[1]:
        path.write_bytes(path.read_bytes()[:999])
    assert run("2") == first


def test_the_oldest_files_go_once_the_cache_is_full(tmp_path, monkeypatch):
    monkeypatch.setenv("WDGUI_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "MOST_BYTES", 25)
    (folder := tmp_path / "compiled" / "other").mkdir(parents=True)
    for age in range(4):
        (folder / f"{age}.pb").write_bytes(bytes(10))
        os.utime(folder / f"{age}.pb", (0, 1000 - age))
    assert str(tmp_path) in cache.flag("")
    assert sorted(path.name for path in folder.iterdir()) == ["0.pb", "1.pb"]


def test_without_a_folder_there_is_no_cache(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("WDGUI_CACHE", str(tmp_path / "file"))
    assert cache.flag("") == ""


def test_a_loop_can_be_traced_twice(fixed_run):
    loop.compiled.cache_clear()
    again = finish(train(fixed_run.dataset, fixed_run.settings))
    assert again.evaluation.scores == fixed_run.evaluation.scores
