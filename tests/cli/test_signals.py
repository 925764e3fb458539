import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from threading import Event

import pytest

import wdgui
from wdgui.cli import main, terminal
from wdgui.run.history import Progress
from wdgui.text.choice import why_stopped

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has neither SIGHUP nor a SIGTERM to catch")

ENDLESS = ["--target=y", "--method=fixed", "--optimizer=rprop", "--tolerance=0", "--epochs=1000000000"]


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_saves_the_run_even_if_it_is_repeated(name, bilinear_file, tmp_path, monkeypatch):
    number, finish, out = getattr(signal, name), terminal.finish, str(tmp_path / "s.h5")

    def signalling(progress):
        if progress.history.curves:
            signal.raise_signal(number)
            signal.raise_signal(number)

    monkeypatch.setattr(terminal, "finish", lambda job, _: finish(job, signalling))
    earlier = signal.signal(number, lambda *_: pytest.fail("the signal would have ended the command"))
    try:
        assert main(["train", str(bilinear_file), *ENDLESS, "--out", out]) == 130
        epochs = wdgui.load(out).training.epochs
        assert main(["resume", out]) == 130
        assert wdgui.load(out).training.epochs > epochs > 0
        assert main(["sweep", str(bilinear_file), *ENDLESS, "--vary=seed=1,2", "--out", out]) == 130
        assert len(wdgui.session.load(out)) == 2
    finally:
        signal.signal(number, earlier)


def test_under_nohup_a_hang_up_is_ignored():
    def job():
        signal.raise_signal(signal.SIGHUP)
        yield Progress("", 0)

    earlier, stop = signal.signal(signal.SIGHUP, signal.SIG_IGN), Event()
    try:
        terminal.follow(job(), stop)
    finally:
        signal.signal(signal.SIGHUP, earlier)
    assert not stop.is_set()


def test_closing_the_terminal_saves_the_run(bilinear_file, tmp_path):
    ours, theirs = os.openpty()
    script = "import os, sys, wdgui.cli; os.login_tty(0); sys.exit(wdgui.cli.main())"
    command = [sys.executable, "-c", script, "train", bilinear_file, *ENDLESS, "--out", tmp_path / "s.h5"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        os.set_blocking(ours, False)
        try:
            while process.poll() is None and not (tmp_path / "s.h5").exists():
                time.sleep(0.05)
                with suppress(BlockingIOError):
                    os.read(ours, 2**16)
            os.close(ours)
            assert process.wait(120) == 130
        finally:
            process.kill()
    assert "by the user" in why_stopped(wdgui.load(tmp_path / "s.h5").training.stops)
