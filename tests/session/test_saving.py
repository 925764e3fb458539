"""Saves that meet a kill, a full disk, a read-only folder or another program."""

import multiprocessing
import os
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest

import wdgui
from benchmarks.kills import another, kill_saves
from wdgui import session
from wdgui.cli import main
from wdgui.errors import UserError
from wdgui.session import writing
from wdgui.tables.writers.csv_file import write_csv
from wdgui.training.recording import save_or_rescue

resource = pytest.importorskip("resource")  # and fork, which Windows lacks too
FORK = multiprocessing.get_context("fork")
NOBODY = 65534


@pytest.fixture
def saved(tmp_path, fixed_run):
    (tmp_path / "lab").mkdir()
    session.save(tmp_path / "lab" / "s.h5", [fixed_run])
    return tmp_path / "lab" / "s.h5"


@pytest.fixture
def holder(saved):
    """Another program, which is in the middle of a save."""
    holding = FORK.Event()

    def hold():
        with writing.locked(saved):
            holding.set()
            FORK.Event().wait()

    (child := FORK.Process(target=hold)).start()
    assert holding.wait(60)
    yield child
    child.kill()
    child.join()


def in_child(work):
    """Return what `work` returns in another process, which must not crash."""
    results = FORK.SimpleQueue()
    (child := FORK.Process(target=lambda: results.put(work()))).start()
    child.join()
    assert child.exitcode == 0
    return results.get()


def refusal(work, *arguments):
    with pytest.raises(UserError) as caught:
        work(*arguments)
    return str(caught.value)


def test_kills_during_a_save_lose_no_earlier_run(tmp_path, fixed_run):
    assert kill_saves(tmp_path / "s.h5", [fixed_run], 8)["while writing"] >= 1


def test_a_disk_that_fills_at_any_point_leaves_the_session_whole(saved, fixed_run, tmp_path):
    new, content = another(fixed_run), saved.read_bytes()
    session.save(whole := shutil.copy(saved, tmp_path), [new])
    size = Path(whole).stat().st_size

    def work():
        messages, most = [], resource.getrlimit(resource.RLIMIT_FSIZE)[1]
        for limit in (0, 100, *range(len(content), size, (size - len(content)) // 6), size - 1):
            resource.setrlimit(resource.RLIMIT_FSIZE, (limit, most))
            messages.append(refusal(session.save, saved, [new]))
            assert (saved.read_bytes(), list(saved.parent.iterdir())) == (content, [saved])
        resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))
        session.save(saved, [new])
        return set(messages)

    assert in_child(work) == {f"{saved} could not be written (File too large). Choose another place."}
    assert len(session.load(saved)) == 2


@pytest.mark.parametrize("limit", [3000, 10240, 16384, 20480, 30000])
def test_a_run_that_meets_a_limit_on_a_files_size_is_rescued_in_parts(limit, fixed_run, tmp_path, monkeypatch):
    def work():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
        return refusal(save_or_rescue, tmp_path / "s.h5", [fixed_run])

    monkeypatch.setenv("WDGUI_DATA", str(tmp_path / "data"))
    folder = Path(in_child(work).partition("kept in the session ")[2])
    assert list(tmp_path.iterdir()) == [tmp_path / "data"]
    (joined := tmp_path / "joined.h5").write_bytes(b"".join(part.read_bytes() for part in sorted(folder.iterdir())))
    for path in (folder, joined):
        assert session.is_session(path)
        run = wdgui.load(path)
        assert (run.predict(run.dataset.table) == fixed_run.predict(fixed_run.dataset.table)).all()


def test_a_run_goes_to_the_temporary_folder_when_the_data_folder_fails_too(fixed_run, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("WDGUI_DATA", str(tmp_path / "file"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    message = refusal(save_or_rescue, tmp_path / "gone" / "s.h5", [fixed_run])
    (rescue,) = tmp_path.glob("wdgui-rescued-*/*.h5")
    assert message.endswith(f"kept in the session {rescue}")
    assert session.load(rescue)[0].identifier == fixed_run.identifier


def test_a_table_that_meets_a_full_disk_is_a_refusal(tmp_path):
    def work():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20480, 20480))
        return main(["generate", "pulses", "--out", str(tmp_path / "pulses.h5")])

    assert (in_child(work), list(tmp_path.iterdir())) == (2, [])


def test_a_read_only_folder_leaves_the_session_whole(fixed_run):
    def work():
        if os.getuid() == 0:
            os.setuid(NOBODY)
        return refusal(session.save, path, [another(fixed_run)])

    with tempfile.TemporaryDirectory() as folder:  # others may not enter pytest's own
        session.save(path := Path(folder) / "s.h5", [fixed_run])
        path.chmod(0o666)
        path.parent.chmod(0o555)
        content = path.read_bytes()
        assert "read-only" in in_child(work)
        assert path.read_bytes() == content


def test_a_disk_without_room_is_noticed_before_training(saved, bilinear_file, monkeypatch, capsys):
    usage = shutil.disk_usage(saved)._replace(free=saved.stat().st_size - 1)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    assert main(["train", str(bilinear_file), "--target", "y", "--method", "fixed", "--out", str(saved)]) == 2
    printed = capsys.readouterr()
    assert (printed.out, "Make room" in printed.err) == ("", True)


def test_programs_that_save_at_once_lose_no_run(saved, fixed_run, monkeypatch):
    monkeypatch.setattr(writing, "WAIT_SECONDS", 120)
    runs = [[replace(fixed_run, identifier=f"{child}-{n}") for n in range(2)] for child in range(3)]
    children = [FORK.Process(target=lambda own=own: [run.save(saved) for run in own]) for own in runs]
    for child in children:
        child.start()
    for child in children:
        child.join()
    found = {run.identifier for run in session.load(saved)}
    assert found == {fixed_run.identifier, *(run.identifier for own in runs for run in own)}
    assert list(saved.parent.iterdir()) == [saved]


def test_the_lock_lets_in_one_at_a_time_though_its_file_comes_and_goes(tmp_path):
    (count := tmp_path / "count").write_text("0")

    def work():
        for _ in range(100):
            with writing.locked(count):
                count.write_text(str(int(count.read_text()) + 1))

    children = [FORK.Process(target=work) for _ in range(4)]
    for child in children:
        child.start()
    for child in children:
        child.join()
    assert count.read_text() == "400"


def test_a_command_that_is_locked_out_keeps_its_run_and_a_kill_frees_the_lock(
    saved, holder, bilinear_file, tmp_path, monkeypatch, capsys
):
    monkeypatch.setenv("WDGUI_DATA", str(tmp_path / "data"))
    monkeypatch.setattr(writing, "WAIT_SECONDS", 0.1)
    words = ["train", str(bilinear_file), "--target", "y", "--method", "fixed", "--epochs", "7", "--out", str(saved)]
    assert main(words) == 2
    (rescue,) = (tmp_path / "data" / "rescued").iterdir()
    message = capsys.readouterr().err
    assert "being saved by another program" in message
    assert message.endswith(f"The run is kept in the session {rescue}\n")
    holder.kill()
    holder.join()
    session.save(saved, session.load(rescue))
    assert [run.training.epochs for run in session.load(saved)][1:] == [7]


@pytest.mark.parametrize("spoil", [lambda data: data[:9], lambda data: data[:9000], lambda data: bytes(9) + data[9:]])
def test_no_command_writes_over_what_is_left_of_a_session(saved, fixed_run, tmp_path, spoil, capsys):
    good, data = str(shutil.copy(saved, tmp_path)), str(tmp_path / "data.csv")
    write_csv(fixed_run.dataset.table, data)
    content = spoil(saved.read_bytes())
    for suffix, words in (
        (".h5", ["train", data, "--target", "y", "--method", "fixed", "--out"]),
        (".h5", ["convert", data, "--out"]),
        (".csv", ["convert", data, "--out"]),
        (".h5", ["generate", "bilinear", "--out"]),
        (".csv", ["predict", good, data, "--out"]),
        (".html", ["report", good, "--out"]),
        (".py", ["export", good, "--format", "numpy", "--out"]),
    ):
        (out := saved.with_suffix(suffix)).write_bytes(content)
        assert main([*words, str(out)]) == 2
        assert "--help" not in capsys.readouterr().err
        assert out.read_bytes() == content
