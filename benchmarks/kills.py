"""Kill a program at random moments of a save, and check that the session still opens with every earlier run.

Only kills that land inside the save count. Every other one is timed from the moment that the new file appears, because
a save spends much of its time in reading. It forks, so it needs Linux or macOS.
"""

import os
import random
import signal
import sys
import tempfile
import time
import uuid
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

import wdgui
from wdgui import session
from wdgui.data.synthetic.bilinear import bilinear
from wdgui.run.record import Run

KILLS_A_SESSION = 20  # each check reads every run, so a session is not left to grow


def another(run: Run) -> Run:
    """Return the run under a new identity and with a table of its own, so that a save has both to write."""
    name = uuid.uuid4().hex
    dataset = replace(run.dataset, table=replace(run.dataset.table, source=name))
    return replace(run, name=name, identifier=name, dataset=dataset)


def save_in_child(path: Path, run: Run, kill_after: float | None, from_writing: bool) -> tuple[bool, float, bool]:
    """Return whether the save was cut short, the seconds it was given, and whether it left a temporary file."""
    reader, writer = os.pipe()
    if not (child := os.fork()):
        try:
            os.write(writer, b"started")
            session.save(path, [run])
            os.write(writer, b"ended")
        finally:
            os._exit(0)
    os.close(writer)
    os.read(reader, len(b"started"))
    temporary, patience = path.with_name(f".{path.name}.{child}.tmp"), time.monotonic() + 5
    while from_writing and not temporary.exists() and time.monotonic() < patience:
        time.sleep(0.0005)
    started = time.monotonic()
    if kill_after is not None:
        time.sleep(kill_after)
        os.kill(child, signal.SIGKILL)
    ended, seconds = bool(os.read(reader, 5)), time.monotonic() - started
    killed = os.WIFSIGNALED(os.waitpid(child, 0)[1])
    os.close(reader)
    assert ended or killed, "a save failed"
    return not ended, seconds, temporary.exists()


def kill_saves(path: Path, runs: list[Run], kills: int) -> Counter[str]:
    """Return how many kills landed in each part of the save."""
    chance, landed = random.Random(), Counter[str]()
    expected, seconds = {run.identifier: run for run in runs}, {}
    session.save(path, runs)
    for from_writing in (False, True):
        new = another(chance.choice(runs))
        seconds[from_writing] = save_in_child(path, new, None, from_writing)[1]
        expected[new.identifier] = new
    while landed.total() < kills:
        new, from_writing = another(chance.choice(runs)), bool(landed.total() % 2)
        cut, given, left = save_in_child(path, new, chance.uniform(0, seconds[from_writing]), from_writing)
        found = {run.identifier: run for run in session.load(path)}
        if new.identifier in found or not cut:
            expected[new.identifier] = new
        assert list(found) == list(expected), "a run is lost"
        for identifier, run in expected.items():
            np.testing.assert_array_equal(found[identifier].model.committee.weights, run.model.committee.weights)
        if cut:
            landed["after the rename" if new.identifier in found else "while writing" if left else "while reading"] += 1
        else:
            seconds[from_writing] = given
    session.save(path, runs)
    assert list(path.parent.iterdir()) == [path], "a whole save must clear what the kills left"
    return landed


def main() -> None:
    kills = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    runs = [wdgui.fit(bilinear(), "y", method=method, epochs=100) for method in ("fixed", "early-stopping")]
    landed = Counter[str]()
    while left := kills - landed.total():
        with tempfile.TemporaryDirectory() as folder:
            landed += kill_saves(Path(folder) / "session.h5", runs, min(left, KILLS_A_SESSION))
        parts = ", ".join(f"{count} {part}" for part, count in sorted(landed.items()))
        print(f"{landed.total()} kills inside a save ({parts}): it opened with every earlier run.", flush=True)


if __name__ == "__main__":
    main()
