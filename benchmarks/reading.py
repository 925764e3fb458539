"""The time and peak memory of opening a clean 200 MB CSV, over those of a bare `pandas.read_csv`.

Each read has a fresh process, whose imports are not timed. The best of three counts. `stall` is the longest
that another thread, such as the window's, was kept waiting, and `silence` the longest time without progress.

Then the time in which a folder of small curves becomes a table with a row for each file, over that of a loop of
`pandas.read_csv` that is told how many lines to skip. The files have a header block of settings, or none.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
import pandas as pd

ROWS = 5000


def narrow(random: np.random.Generator, start: int) -> pd.DataFrame:
    return pd.DataFrame(random.normal(size=(10 * ROWS, 8)).round(6)).add_prefix("x")


def exact(random: np.random.Generator, start: int) -> pd.DataFrame:
    return pd.DataFrame(random.normal(size=(ROWS, 20))).add_prefix("x")


def wide(random: np.random.Generator, start: int) -> pd.DataFrame:
    return pd.DataFrame(random.normal(size=(ROWS // 10, 1000)).round(5)).add_prefix("sample_")


def mixed(random: np.random.Generator, start: int) -> pd.DataFrame:
    frame = narrow(random, start).iloc[:, :4]
    frame.insert(0, "time", np.datetime64("2026-01-01T00:00:00") + start + np.arange(len(frame)))
    return frame.assign(site=random.choice(["north", "south bank", "east"], len(frame)))


TABLES = {table.__name__: table for table in (narrow, exact, wide, mixed)}


def write(table: str, path: Path, size: float) -> None:
    random, rows = np.random.default_rng(0), 0
    with path.open("w", newline="") as file:
        while file.tell() < size:
            frame = TABLES[table](random, rows)
            frame.to_csv(file, index=False, header=not rows)
            rows += len(frame)


SETTINGS = (
    "Spectrometer export\nSample: film {0}\nOperator: {1}\nDate: 2026-01-{2:02} 10:{2:02}:07\nExposure (ms): {3}\n"
    "Gain: {2}\nTemperature: {4:.2f} C\nAverages: 16\nSmoothing: off\nDark correction: on\n\n"
)
FOLDERS = {"plain": "", "settings": SETTINGS}


def write_folder(kind: str, folder: Path, count: int) -> None:
    random, axis = np.random.default_rng(0), 400 + 0.5 * np.arange(1000)
    rows = "".join(f"{x:.1f},{{:.6f}}\n" for x in axis)
    folder.mkdir()
    for number in range(count):
        values = number, random.choice(["Ada", "Bo"]), *random.integers(1, (29, 500)), random.normal(20)
        text = FOLDERS[kind].format(*values) + "Wavelength (nm),Absorbance\n" + rows.format(*random.normal(size=1000))
        (folder / f"scan{number}.csv").write_text(text)


def measure(reader: str, path: Path) -> None:
    import wdgui.tables.readers.alike  # noqa: F401, so that its import is not timed
    from wdgui.data.recipe import apply_recipe
    from wdgui.settings import RecipeSettings
    from wdgui.tables.readers import read as read_table

    reports, ticks = [time.perf_counter()], [time.perf_counter()]

    def read() -> None:
        if reader == "pandas" and path.is_dir():
            skipped = FOLDERS[path.name.partition("_")[0]].count("\n")
            _ = [pd.read_csv(file, skiprows=skipped) for file in path.iterdir()]
        elif reader == "pandas":
            pd.read_csv(path)
        else:
            table = read_table(path, watch=lambda share: reports.append(time.perf_counter()))
            if path.is_dir():
                assert len(apply_recipe(table, RecipeSettings("file"))) == len(table.files)
        reports.append(time.perf_counter())

    thread, cpu = threading.Thread(target=read), time.process_time()
    thread.start()
    while thread.is_alive():
        time.sleep(0.005)
        ticks.append(time.perf_counter())
    # Not getrusage, whose peak is inherited from the process that started this one.
    peak = next(line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith("VmHWM"))
    found = {"seconds": reports[-1] - reports[0], "cpu": time.process_time() - cpu, "MB": int(peak.split()[1]) / 1000}
    print(json.dumps(found | {"stall": np.diff(ticks).max(), "silence": np.diff(reports).max()}))


def best(reader: str, path: Path) -> dict[str, float]:
    command = [sys.executable, __file__, "--measure", reader, str(path)]
    runs = [json.loads(subprocess.check_output(command)) for _ in range(3)]
    return {key: min(run[key] for run in runs) for key in runs[0]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=float, default=200)
    parser.add_argument("--files", type=int, default=10_000)
    parser.add_argument("--only", nargs="+", choices=[*TABLES, *FOLDERS])
    parser.add_argument("--folder", type=Path, help="where to keep the files for another time")
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        measure(arguments.measure[0], Path(arguments.measure[1]))
        return
    with tempfile.TemporaryDirectory() as temporary:
        for table in arguments.only or (*TABLES, *FOLDERS):
            name = f"{table}_{arguments.megabytes:g}.csv" if table in TABLES else f"{table}_{arguments.files}"
            path = (arguments.folder or Path(temporary)) / name
            if not path.exists() and table in TABLES:
                write(table, path, arguments.megabytes * 1e6)
            elif not path.exists():
                write_folder(table, path, arguments.files)
            bare, ours = best("pandas", path), best("wdgui", path)
            ratios = ", ".join(
                f"{key} {ours[key]:.2f} / {bare[key]:.2f} = {ours[key] / bare[key]:.2f}"
                for key in ("seconds", "cpu", "MB")
            )
            print(f"{table:8} {ratios}, stall {1000 * ours['stall']:.0f} ms, silence {1000 * ours['silence']:.0f} ms")


if __name__ == "__main__":
    main()
