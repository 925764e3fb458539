"""Write a session with every kind of run, and what the version that wrote it makes of each.

It calls the code of the commit that released the format, so put a checkout of that commit on PYTHONPATH:

    python write.py 1    # at 3b76c0e: format-1-more.h5, with the kinds that format-1.h5 lacks
    python write.py 2    # at 49c0c1d: format-2.h5
"""

# isort: skip_file

import csv
import json
import os
import sys
from dataclasses import replace
from pathlib import Path
from threading import Event

import numpy as np

import wdgui
from wdgui import session
from wdgui.session import checkpoints

LAST_ROWS = 6  # whose predictions are kept
MORE_EPOCHS = 60
FIXED = {"method": "fixed", "networks": 2, "hidden": 3, "epochs": 20, "test_share": 0.25}
AUTO = {"effort": "quick", "epochs": 30, "test_share": 0.25}
PLAIN = {"inputs": ("a (mm)", "b")}

# By name: the table, the target and the settings.
BOTH = {
    "blend": ("plain.csv", "bent", AUTO | PLAIN),
    "line": ("plain.csv", "straight", AUTO | PLAIN),
    "lags": ("series.csv", "flow", FIXED | {"lags": 3, "horizon": 2, "inputs": ("rain",)}),
    "lags-folds": ("series.csv", "flow", FIXED | {"lags": 2, "test_share": None}),
    "groups": ("plain.csv", "y", FIXED | PLAIN | {"group": "specimen"}),
    "groups-folds": ("plain.csv", "y", FIXED | PLAIN | {"group": "specimen", "test_share": None}),
    "test-last": ("plain.csv", "y", FIXED | PLAIN | {"test_last": 12, "test_share": None}),
    "no-test": ("plain.csv", "y", FIXED | PLAIN | {"test_share": 0}),
    "mini-batches": ("plain.csv", "y", FIXED | PLAIN | {"optimizer": "adam", "batch_size": 16}),
    "notes": ("messy.csv", "y", FIXED),
}
SECOND_ONLY = {
    "estimate": ("plain.csv", "y", FIXED | PLAIN | {"method": "estimate", "networks": 4}),
    "trace": ("plain.csv", "y", FIXED | PLAIN | {"method": "trace"}),
    "evidence": ("plain.csv", "y", FIXED | PLAIN | {"method": "evidence"}),
    "fixed": ("plain.csv", "y", FIXED | PLAIN | {"lambda_": 0.01}),
    "schedule": ("plain.csv", "y", FIXED | PLAIN | {"method": "schedule", "lambda_": 0.01, "stages": "5,5,0.5"}),
    "early-stopping": ("plain.csv", "y", FIXED | PLAIN | {"method": "early-stopping"}),
    "targets": ("plain.csv", ("y", "bent"), FIXED | PLAIN),
    "test-file": ("plain.csv", "y", FIXED | PLAIN | {"test": "tables/later.csv", "test_share": None}),
    "outer-folds": ("plain.csv", "y", FIXED | PLAIN | {"test_share": None}),
    "refit": ("plain.csv", "y", FIXED | PLAIN | {"refit": True}),
    "excluded": ("plain.csv", "y", FIXED | PLAIN | {"exclude": "3,11-22"}),
    "stack": (("plain.csv", "later.csv"), "y", FIXED | PLAIN),
    "classes-auto": ("plain.csv", "sign", AUTO | PLAIN),
    "classes-fixed": ("plain.csv", "level", FIXED | PLAIN),
    "categories": ("plain.csv", "y", FIXED | {"inputs": ("a (mm)", "level", "b")}),
    "fills": ("gaps.csv", "y", FIXED | {"missing": -9999}),
    "waveform": ("pulses.csv", "y", FIXED | {"baseline": 3, "crop": "2,21", "smooth": 5, "components": 3}),
    "waveform-aligned": ("pulses.csv", "y", FIXED | {"align": "fraction", "normalise": "area", "downsample": 2}),
}


def write_table(name, columns, before=""):
    path = Path("tables", name)
    if path.exists():
        return
    cells = [values.round(4) if values.dtype.kind == "f" else values for values in columns.values()]
    with path.open("w", newline="", encoding="utf-8") as file:
        file.write(before)
        csv.writer(file, lineterminator="\n").writerows([columns, *zip(*cells, strict=True)])


def plain_columns(random, rows):
    a, b, noise = random.uniform(-1, 1, (3, rows))
    return {
        "specimen": np.array([f"S{row // 5}" for row in range(rows)]),
        "a (mm)": a,
        "b": b,
        "y": a * b + 0.1 * noise,
        "bent": a + 0.25 * b**2 + 0.3 * noise,
        "straight": 2 * a - b + 0.001 * noise,
        "sign": np.where(a * b + 0.1 * noise > 0, "plus", "minus"),
        "level": np.array(["low", "middle", "high"])[np.digitize(a + 0.3 * noise, [-0.3, 0.3])],
    }


def write_tables():
    Path("tables").mkdir(exist_ok=True)
    random = np.random.default_rng(0)
    write_table("plain.csv", plain_columns(random, 80))
    write_table("later.csv", plain_columns(random, 20))

    rain = random.gamma(2, size=80)
    flow = np.convolve(rain, 0.6 ** np.arange(6))[:80]
    write_table("series.csv", {"date": np.datetime64("2020-01-01") + np.arange(80), "rain": rain, "flow": flow})

    a, b, c = random.normal(size=(3, 80))
    messy = {"a": np.where(np.arange(80) == 7, np.nan, a), "b": b, "constant": np.ones(80), "y": a - b**2}
    write_table("messy.csv", messy, "Logger 4, bench test\n\n")
    gaps = {
        "a": np.where(np.arange(80) % 3 == 0, np.nan, a),
        "b": np.where(np.arange(80) % 7 == 0, -9999, b),
        "c": c,
        "y": a + b * c,
    }
    write_table("gaps.csv", gaps)

    width, centre = random.uniform(1.5, 3, (80, 1)), random.uniform(10, 13, (80, 1))
    pulses = np.exp(-(((np.arange(24) - centre) / width) ** 2)) + random.normal(0, 0.01, (80, 24))
    write_table("pulses.csv", {f"s{n}": pulses[:, n] for n in range(24)} | {"y": width[:, 0]})


def last(values):
    return np.asarray(values)[-LAST_ROWS:].tolist()


def outcome(run, table):
    from wdgui.methods.job import finish, resume
    from wdgui.run.continuing import obstacle
    from wdgui.run.summary import as_json

    rows = f"tables/{table}"
    found = {"table": table, "json": as_json(run), "predicted": last(run.predict(rows))}
    found["shares"] = [(each.architecture.hidden, each.share) for each in run.model.committees]
    found["table_notes"] = run.dataset.table.notes
    if getattr(run, "classes", ()):
        found["probabilities"] = last(run.probabilities(rows))
    elif hasattr(run, "intervals") and run.calibrated.calibration:
        found["intervals"] = [last(limits) for limits in run.intervals(rows)]
    if not obstacle(run):
        found["resumed"] = last(finish(resume(run, MORE_EPOCHS)).predict(rows))
    return found


def write_interrupted(path):
    """Add a run that was stopped, and one whose checkpoint is further on than the session."""
    from wdgui.methods.job import finish, resume, train

    run = wdgui.fit("tables/plain.csv", "y", **FIXED | PLAIN | {"epochs": 10})
    stop, drafts = Event(), []

    def stop_once_begun(dataset, draft):
        stop.set()
        return ""

    def keep(dataset, draft):
        drafts.append(draft())
        return ""

    settings = replace(run.settings, model=replace(run.settings.model, epochs=50))
    stopped = finish(train(run.dataset, settings, stop, stop_once_begun, "stopped"))
    session.save(path, [stopped, replace(run, name="checkpoint")])
    finish(resume(run, 30, checkpointer=keep))
    checkpoints.write(path, drafts[-1])


def main(version):
    os.chdir(Path(__file__).parent)
    path = Path({"1": "format-1-more.h5", "2": "format-2.h5"}[version])
    if path.exists():
        sys.exit(f"{path} exists, and a released session is never written anew.")
    write_tables()
    tables = {"stopped": "plain.csv", "checkpoint": "plain.csv"}
    for name, (table, target, settings) in (BOTH | SECOND_ONLY if version == "2" else BOTH).items():
        data = f"tables/{table}" if isinstance(table, str) else [f"tables/{each}" for each in table]
        replace(wdgui.fit(data, target, **settings), name=name).save(path)
        tables[name] = table if isinstance(table, str) else table[-1]
    write_interrupted(path)
    lines = [f' "{run.name}": {json.dumps(outcome(run, tables[run.name]))}' for run in session.load(path)]
    path.with_suffix(".json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1])
