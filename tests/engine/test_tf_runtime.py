import json
import os
import subprocess
import sys

import pytest

from wdgui.cli.self_test.checks import Checks
from wdgui.engine import loop

FIT_THEN_MULTIPLY = """
import gc, json, os, psutil, wdgui
from wdgui.data.synthetic.bilinear import bilinear
wdgui.fit(bilinear(), "y", method="fixed", epochs=5)
import tensorflow as tf
from wdgui.engine import cores

def threads_at_work(*_):
    times = lambda: {thread.id: thread.user_time for thread in psutil.Process().threads()}
    matrix, before = tf.ones((2000, 2000)), times()
    for _ in range(3):
        matrix @ matrix
    used = [time - before.get(thread, 0) for thread, time in times().items()]
    counts.append(sum(time > max(used) / 4 for time in used))

counts = []
threads_at_work()
cores.side_by_side(threads_at_work, [None])
print(json.dumps([gc.get_freeze_count(), *counts, "TF_NUM_INTRAOP_THREADS" in os.environ]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the time of each thread")
def test_fit_leaves_the_callers_objects_and_tensorflows_threads_alone():
    frozen, users, engines, leaked = json.loads(subprocess.check_output([sys.executable, "-c", FIT_THEN_MULTIPLY]))
    assert (frozen, engines, leaked) == (0, 1, False)
    assert users > 1 or len(os.sched_getaffinity(0)) == 1


def test_a_command_freezes_its_own_objects(bilinear_file):
    script = "import gc, sys, wdgui.cli; wdgui.cli.main(); sys.exit(not gc.get_freeze_count())"
    words = ["train", bilinear_file, "--target=y", "--method=fixed", "--epochs=5"]
    assert subprocess.run([sys.executable, "-c", script, *words], check=False).returncode == 0


@pytest.mark.parametrize("platform", ["linux", "win32"])
def test_running_without_xla_is_said_and_fails_the_self_test(platform, monkeypatch, caplog, tmp_path):
    def without_compiler(*_, **__):
        raise loop.tf.errors.UnimplementedError(None, None, "no compiler")

    monkeypatch.setattr(loop, "traced", without_compiler)
    monkeypatch.setattr(loop, "xla_works", loop.xla_works.__wrapped__)
    monkeypatch.setattr(sys, "platform", platform)
    assert not Checks(tmp_path).compiles()
    assert "compiler (XLA) does not work" in caplog.text
