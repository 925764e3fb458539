"""Write the small sessions that the session fuzzer starts from, one run of each kind, into the folder given."""

import sys
from pathlib import Path
from typing import Any

import numpy as np

import wdgui

rng = np.random.default_rng(0)
x, other = rng.normal(size=(2, 60))
y = np.sin(x) + 0.1 * other
plain = {"x": x, "y": y}
mixed = {"x": np.where(x > 1.5, np.nan, x), "u": other, "v": x * other, "site": np.tile(["a", "b", "c"], 20), "y": y}
series = {"time": np.datetime64("2026-01-01") + np.arange(60), "y": y}
pulses = {f"wave_{n}": np.exp(-((n - 5) ** 2) / (4 + 3 * (x > 0))) + 0.1 * rng.normal(size=60) for n in range(16)}
pulses["y"] = np.where(x > 0, "wide", "narrow")
RUNS: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "mixed": (mixed, {"method": "fixed", "lambda_": 0.01, "networks": 4, "exclude": "1-12", "test_share": 0.3}),
    "series": (series, {"method": "evidence", "lags": 2, "networks": 2, "test_last": 10, "refit": True}),
    "pulses": (pulses, {"method": "fixed", "lambda_": 0.01, "networks": 2, "align": "peak", "components": 3}),
    "auto": (plain, {"test": {"x": x[:9] + 1, "y": y[:9]}}),
}

if __name__ == "__main__":
    for name, (table, settings) in RUNS.items():
        wdgui.fit(table, "y", epochs=10, **settings).save(Path(sys.argv[1]) / f"{name}.h5")
