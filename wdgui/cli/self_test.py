"""Train, save, reopen, predict and draw, to show that this installation works."""

import os
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from wdgui.api import fit, load
from wdgui.data.examples import EXAMPLES


def add_arguments(parser: ArgumentParser) -> None:
    pass


def checks(folder: Path) -> Iterator[tuple[str, bool]]:
    table = EXAMPLES["sunspots"].load()
    yield "read", len(table) == 309
    trained = fit(table, "sunspots", lags=12, method="estimate")
    score = trained.evaluation.scores[0]
    yield "train", score.rmse < (score.last_value or 0)
    trained.save(folder / "session.h5")
    reopened = load(folder / "session.h5")
    yield "save and reopen", reopened.evaluation.scores == trained.evaluation.scores
    yield "predict", np.array_equal(reopened.predict(table), trained.predict(table), equal_nan=True)

    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from wdgui.gui.application import draws

    yield "draw", draws(reopened)


def run(arguments: Namespace) -> int:
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        for name, passed in checks(Path(folder)):
            print(f"{name}: {'ok' if passed else 'FAILED'}", flush=True)
            failed |= not passed
    return int(failed)
