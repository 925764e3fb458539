"""Fuzz the session loader. Checksums catch changed bytes, so an input is a list of edits to a valid session.

Its first byte chooses the session, and each four that follow a place in it, an edit and the edit's argument.
"""

import json
import shutil
import struct
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import atheris
import h5py
import numpy as np
from harness import run

with atheris.instrument_imports(include=["wdgui"]):
    import wdgui.session.records
    from wdgui.text import summary

SEEDS = Path(tempfile.gettempdir()) / "wdgui-fuzz-sessions"
MOST_EDITS = 4
VALUES = (0, 1, -1, 2, 7, 1000, 2**31, 2**62, 0.5, -0.5, 1e308, 1e-320, np.nan, np.inf, True, False, 1j)
WORDS = ("", "x", "y", "time", "site", "test", "relu", "softmax", "peak", "a/b", "<b>", np.bytes_(b"\xff"))
TYPES = (bool, "i1", "u1", "i8", "u8", "f2", "f4", ">f8", "c16", "S3", [("a", "f8")], np.longdouble)


def with_one_changed(values: np.ndarray, argument: int) -> np.ndarray:
    choices = WORDS if values.dtype.kind in "OU" else VALUES
    values = values.copy()
    values.flat[argument % values.size] = choices[argument % len(choices)]
    return values


CHANGES: tuple[Callable[[Any, int], Any], ...] = (
    lambda values, n: VALUES[n % len(VALUES)],
    lambda values, n: WORDS[n % len(WORDS)],
    lambda values, n: values.astype(TYPES[n % len(TYPES)]),
    lambda values, n: np.full_like(values, VALUES[n % len(VALUES)]),
    lambda values, n: values + (n % 5 - 2),
    lambda values, n: values[: n % 4 - 1],
    lambda values, n: values[..., : n % 4 - 1],
    lambda values, n: np.repeat(values, 2, axis=-(n % 2)),
    lambda values, n: (values.T, values.ravel(), values[None], values[..., None], ~values.astype(bool))[n % 5],
    lambda values, n: h5py.Empty("f8"),
    with_one_changed,
)
MEMBERS: tuple[Callable[[h5py.Group, str, str], Any], ...] = (
    lambda group, name, other: None,
    lambda group, name, other: group.create_group(name),
    lambda group, name, other: group.create_dataset(name, (10**9,), "f8", chunks=True),
    lambda group, name, other: group.copy(other, name),
    lambda group, name, other: group.update({name: group[other]}),
    lambda group, name, other: group.update({name: h5py.SoftLink(other)}),
    lambda group, name, other: group.update({name: h5py.ExternalLink(str(seeds[0]), other)}),
)


def places_in(seed: Path) -> list[tuple[str, str]]:
    """Return each attribute and member as its owner and its name. A table's first columns stand for the rest."""
    with h5py.File(seed) as file:
        names = ["/"]
        file.visit(lambda name: names.append(f"/{name}"))
        names = [name for name in names if "/columns/" not in name or "/columns/0" in name]
        members = [(name, key) for name in names if isinstance(file[name], h5py.Group) for key in file[name]]
        return members + [(name, key) for name in names for key in file[name].attrs]


def edit(file: h5py.File, places: list[tuple[str, str]], place: int, kind: int, argument: int) -> None:
    owner, name = places[place % len(places)]
    holder = file[owner].attrs if name in file[owner].attrs else file[owner]
    kind %= len(CHANGES) + len(MEMBERS)
    if kind < len(CHANGES):
        old = holder[name]
        old = old[()] if isinstance(old, h5py.Dataset) else 0 if isinstance(old, h5py.Group) else old
        new = CHANGES[kind](np.asarray(old), argument)
        del holder[name]
        holder[name] = new
    else:
        del holder[name]
        MEMBERS[kind - len(CHANGES)](file[owner], name, "/".join(places[(place + argument - 128) % len(places)]))


def try_input(data: bytes) -> None:
    if len(data) < 5:
        return
    shutil.copyfile(seed := seeds[data[0] % len(seeds)], path)
    with h5py.File(path, "a") as file:
        for numbers in struct.iter_unpack("<HBB", data[1 : 1 + (len(data) - 1) // 4 * 4]):
            with suppress(Exception):  # not every edit suits every place
                edit(file, PLACES[seed], *numbers)
    loaded = wdgui.load(path)
    summary.as_text(loaded)
    json.dumps(summary.as_json(loaded), allow_nan=False)
    wdgui.predict(loaded, loaded.dataset.table)


if __name__ == "__main__":
    if not SEEDS.exists():  # in a process of its own, since TensorFlow does not fit under the cap
        SEEDS.mkdir()
        subprocess.run([sys.executable, Path(__file__).with_name("sessions.py"), SEEDS], check=True)
    seeds = sorted(SEEDS.glob("*.h5"))
    PLACES = {seed: places_in(seed) for seed in seeds}
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "session.h5"
        run(try_input, f"-max_len={1 + 4 * MOST_EDITS}", "-len_control=0")
