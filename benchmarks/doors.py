"""Time each feature through Python, the command and the window, cold and warm, on 1,000 rows and on ten times as many.

Each door starts with an empty cache of compiled loops. In Python and the window, cold is a feature's first use in the
process and warm its second; a command is a new process both times, but finds the cache filled the second time.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

ROWS = 1000
METHODS = ("auto", "estimate", "trace", "evidence", "early-stopping", "fixed", "schedule")
WDGUI = (sys.executable, str(Path(__file__).parents[1] / "main.py"))


def process(words: list[str] | tuple[str, ...], folder: str) -> tuple[float, float, str]:
    """Run a program with its data and cache in `folder`. Return its seconds, peak gigabytes and output."""
    places = {"WDGUI_CACHE": folder, "XDG_DATA_HOME": folder}
    started = time.perf_counter()
    with subprocess.Popen(words, cwd=folder, env=os.environ | places, stdout=subprocess.PIPE, text=True) as child:
        printed = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{' '.join(words)} failed.")
    return time.perf_counter() - started, usage.ru_maxrss / 1e6, printed


def write_table(rows: int, path: Path) -> None:
    import numpy as np

    rng = np.random.default_rng(rows)
    x = rng.uniform(-1, 1, (rows, 7))
    y = np.sin(3 * x[:, 0]) * x[:, 1] + np.abs(x[:, 2]) + x[:, 3] * x[:, 4] + rng.normal(0, 0.1, rows)
    np.savetxt(path, np.column_stack([x, y]), "%.5f", ",", header="a,b,c,d,e,f,g,y", comments="")


def python_steps(data: Path) -> dict[str, Callable[[], object]]:
    import wdgui
    from wdgui.export import export
    from wdgui.report import write_report

    runs = []
    steps = {"open": partial(wdgui.read, data)}
    steps |= {method: lambda method=method: runs.append(wdgui.fit(data, "y", method=method)) for method in METHODS}
    return steps | {
        "save": lambda: runs[-1].save("s.h5"),
        "predict": lambda: wdgui.predict(runs[-1], data),
        "export": lambda: export(runs[-1], "c", Path("model.c")),
        "report": lambda: write_report(runs[-1], Path("report.html")),
    }


def window_steps(data: Path) -> dict[str, Callable[[], object]]:
    from driving import Driver

    driver = Driver()
    using = driver.window.output_commands
    steps = {"open": partial(driver.open, data)}
    steps |= {method: lambda method=method: (driver.choose(method=method), driver.train()) for method in METHODS}
    return steps | {
        "save": partial(driver.write, driver.window.commands.save.trigger, Path("s.h5").resolve()),
        "predict": partial(driver.predict, data),
        "export": partial(driver.write, using.menu.formats["c"].trigger, Path("model.c").resolve()),
        "report": partial(driver.write, using.report.trigger, Path("report.html").resolve()),
        "": driver.shut_down,
    }


def in_this_process(door: str, data: Path) -> None:
    def seconds(step: Callable[[], object]) -> float:
        started = time.perf_counter()
        step()
        return time.perf_counter() - started

    steps = {"Python": python_steps, "window": window_steps}[door](data)
    end = steps.pop("", lambda: None)
    print(json.dumps({name: [seconds(step), seconds(step)] for name, step in steps.items()}))
    end()


def through(door: str, data: Path) -> tuple[dict[str, list[float]], float]:
    """Return each feature's cold and warm seconds, and the peak gigabytes."""
    with tempfile.TemporaryDirectory() as folder:
        if door != "command":
            _, peak, printed = process([sys.executable, str(Path(__file__).resolve()), door, str(data)], folder)
            return json.loads(printed), peak
        lines = {"open": f"inspect {data}"}
        lines |= {method: f"train {data} --target y --method {method} --out s.h5" for method in METHODS}
        lines |= {"predict": f"predict s.h5 {data} --out p.csv", "export": "export s.h5 --format c --out m.c"}
        lines |= {"report": "report s.h5 --out r.html"}
        taken = {name: [process((*WDGUI, *line.split()), folder) for _ in range(2)] for name, line in lines.items()}
    times = {name: [seconds for seconds, _, _ in both] for name, both in taken.items()}
    return times, max(peak for both in taken.values() for _, peak, _ in both)


def main() -> None:
    warm = []
    for rows in (ROWS, 10 * ROWS):
        with tempfile.TemporaryDirectory() as folder:
            write_table(rows, data := Path(folder) / "table.csv")
            doors = {door: through(door, data) for door in ("Python", "command", "window")}
        print(f"\n| {rows:,} rows: seconds, cold / warm | {' | '.join(doors)} |\n" + "| --- " * 4 + "|")
        for name in doors["Python"][0]:
            cells = (" / ".join(f"{value:.2f}" for value in times.get(name, ())) for times, _ in doors.values())
            print(f"| {name} | {' | '.join(cells)} |")
        print(f"| Peak GB | {' | '.join(f'{peak:.2f}' for _, peak in doors.values())} |", flush=True)
        warm.append({f"{name} ({door})": both[1] for door, (times, _) in doors.items() for name, both in times.items()})
    growth = sorted(((warm[1][name] / seconds, name) for name, seconds in warm[0].items()), reverse=True)
    print(
        "\nWarm, ten times the rows take at most", ", ".join(f"{ratio:.1f}× for {name}" for ratio, name in growth[:3])
    )


if __name__ == "__main__":
    in_this_process(sys.argv[1], Path(sys.argv[2])) if sys.argv[1:] else main()
