"""CPU seconds of what follows training, as the rows grow. Each is timed on a run just loaded, so nothing is cached.

python benchmarks/answers.py [ROWS ...]
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.signal import lfilter

import wdgui

QUICK = {"method": "fixed", "hidden": 8, "epochs": 20}
INPUTS = list("abcdefghij")


def tables(rows: int) -> dict[str, pd.DataFrame]:
    random = np.random.default_rng(0)
    x, noise = pd.DataFrame(random.uniform(-1, 1, (rows, 10)), columns=INPUTS), random.normal(0, 0.1, rows)
    y = x.a * x.b + x.c + noise
    series = pd.DataFrame({"time": np.arange(rows), "y": lfilter([1], [1, -0.9], noise)})
    return {"numbers": x.assign(y=y), "classes": x.assign(y=np.where(y > 1, "rare", "usual")), "series": series}


def tasks(data: dict[str, pd.DataFrame], folder: Path) -> dict:
    """Return, by name, the kind of run that each needs and its work."""
    x, y = data["numbers"][INPUTS].to_numpy(), data["numbers"].y.to_numpy()
    return {
        "solve for the highest": ("numbers", lambda run: run.solve("y=max")),
        "solve inversely": ("numbers", lambda run: run.solve("y=0.3", dict.fromkeys("abdefghij", 0))),
        "predict a table": ("numbers", lambda run: wdgui.predict(run, data["numbers"])),
        "predict, and 24 steps on": ("series", lambda run: wdgui.predict(run, data["series"])),
        "export as C": ("numbers", lambda run: run.export(folder / "model.c", "c")),
        "export within 5%, float32": ("numbers", lambda run: run.export(folder / "m.c", "c", within=5, float32=True)),
        "threshold": ("classes", lambda run: run.with_working_point("rare", 0.01)),
        "plot agreement": ("numbers", lambda run: run.plot("agreement").savefig(folder / "plot.png")),
        "plot importance": ("numbers", lambda run: run.plot("importance").savefig(folder / "plot.png")),
        "plot ROC": ("classes", lambda run: run.plot("roc").savefig(folder / "plot.png")),
        "Regressor, 20 epochs": ("numbers", lambda _: wdgui.Regressor(**QUICK).fit(x, y).predict(x)),
    }


def seconds(rows: int, folder: Path) -> dict[str, float]:
    """The better of two turns leaves out importing and compiling."""
    data, found = tables(rows), {}
    for kind, table in data.items():
        lags = {"lags": 8, "horizon": 24} if kind == "series" else {}
        wdgui.fit(table, "y", **QUICK, **lags).save(folder / f"{kind}{rows}.h5")
    for name, (kind, work) in [*tasks(data, folder).items()] * 2:
        run, started = wdgui.load(folder / f"{kind}{rows}.h5"), time.process_time()
        work(run)
        found[name] = min(time.process_time() - started, found.get(name, np.inf))
    return found


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        counts = list(map(int, sys.argv[1:])) or [1000, 10_000, 100_000]
        print(pd.DataFrame({rows: seconds(rows, Path(temporary)) for rows in counts}).round(3))
