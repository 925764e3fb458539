"""The test error of forecasts a day ahead, with and without what is known beforehand.

    python benchmarks/series.py [demand.csv]

It always runs a simulated plant, whose noise is the least error possible. The file, if given, holds hourly rows of
Time, Temperature, WorkDay and Demand.
"""

import sys

import numpy as np
import pandas as pd

import wdgui

HOURS, NOISE = 24 * 70, 0.1
AHEAD = ("Temperature", "WorkDay")
CASES = {
    "past values alone": {},
    "with the hour and weekday": {"calendar": "try"},
    "with inputs known ahead": {"ahead": AHEAD, "calendar": "none"},
    "with both": {"ahead": AHEAD},
}


def simulated() -> pd.DataFrame:
    """Return a load that follows working hours, and heating that trails the weather by three hours."""
    random, times = np.random.default_rng(0), pd.date_range("2024-01-01", periods=HOURS, freq="h")
    weather = np.convolve(random.normal(size=HOURS + 47), np.hanning(48), "valid")
    temperature = 12 + weather - 3 * np.cos(2 * np.pi * (times.hour.to_numpy() - 3) / 24)
    working = (times.day_of_week < 5) & (random.random(HOURS // 24) > 0.1).repeat(24)
    activity = np.exp(-(((times.hour.to_numpy() - 13) / 4) ** 2)) * (0.3 + working)
    heating = 0.1 * np.maximum(14 - np.roll(temperature, 3), 0)
    demand = 3 + activity + heating + random.normal(0, NOISE, HOURS)
    return pd.DataFrame({"Time": times, "Temperature": temperature, "WorkDay": working * 1, "Demand": demand})


def main() -> None:
    tables = {f"simulated, noise {NOISE}": simulated()} | {path: path for path in sys.argv[1:]}
    for name, table in tables.items():
        for case, settings in CASES.items():
            run = wdgui.fit(table, "Demand", lags=24, horizon=24, **settings)
            print(f"{name}, {case}: RMSE {run.evaluation.scores[0].rmse:.3f}", flush=True)


if __name__ == "__main__":
    main()
