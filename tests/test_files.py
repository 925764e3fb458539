import errno
import os
from contextlib import nullcontext
from pathlib import Path

import pytest

from wdgui.errors import UserError
from wdgui.files import check_output, replacing


@pytest.fixture
def old(tmp_path):
    (tmp_path / "out").write_text("old")
    return tmp_path / "out"


def test_a_file_is_replaced_only_once_written_and_keeps_its_mode(old):
    old.chmod(0o640)
    mode = old.stat().st_mode
    with replacing(old) as temporary:
        temporary.write_text("new")
        assert old.read_text() == "old"
    assert (old.read_text(), old.stat().st_mode) == ("new", mode)
    assert list(old.parent.iterdir()) == [old]


def test_a_full_disk_leaves_the_old_file(old, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "full")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UserError, match="could not be written"), replacing(old) as temporary:
        temporary.write_text("new")
    assert old.read_text() == "old"
    assert list(old.parent.iterdir()) == [old]


def test_an_input_is_refused_under_another_name(old):
    old.with_name("link").hardlink_to(old)
    with pytest.raises(UserError, match="is an input"):
        check_output(old.with_name("link"), [old])


@pytest.mark.parametrize(
    ("name", "message"),
    [(".", "not a file"), ("no/out", "folder does not exist"), ("x" * 300, "could not be written")],
    ids=["folder", "no folder", "long name"],
)
def test_an_impossible_place_is_refused(tmp_path, name, message):
    with pytest.raises(UserError, match=message), replacing(tmp_path / name) as temporary:
        temporary.write_text("new")


def test_only_stale_temporary_files_of_the_same_output_are_cleared(old):
    stale, fresh, other = (old.with_name(name) for name in (".out.1.tmp", ".out.2.tmp", ".out.csv.1.tmp"))
    for file in (stale, fresh, other):
        file.write_text("half")
    for file in (stale, other):
        os.utime(file, (0, 0))
    with replacing(old) as temporary:
        temporary.write_text("new")
    assert set(old.parent.iterdir()) == {old, fresh, other}


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot sync a folder")
def test_the_file_is_synced_before_the_rename_and_the_folder_after(old, monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append((os.fstat(descriptor).st_ino, old.read_text())))
    with replacing(old) as temporary:
        temporary.write_text("new")
    assert synced == [(old.stat().st_ino, "old"), (old.parent.stat().st_ino, "new")]


@pytest.mark.parametrize("refusals", [2, 99])
def test_a_file_that_another_program_holds_is_waited_for_and_then_named(old, monkeypatch, refusals):
    rename, error, pauses = Path.replace, PermissionError(errno.EACCES, "Access is denied"), []
    error.winerror = 5

    def as_on_windows(source, target):
        if len(pauses) < refusals:
            raise error
        return rename(source, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    monkeypatch.setattr("wdgui.files.time.sleep", pauses.append)
    told = pytest.raises(UserError, match="have it open")
    with told if refusals == 99 else nullcontext(), replacing(old) as temporary:
        temporary.write_text("new")
    assert old.read_text() == ("old" if refusals == 99 else "new")
    assert list(old.parent.iterdir()) == [old]
