"""The 20 set-ups: their data, and their networks."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from wdgui.data.dataset import Dataset, prepare
from wdgui.data.examples import EXAMPLES
from wdgui.data.splits.grouping import TEST_SEED
from wdgui.data.synthetic.bilinear import bilinear
from wdgui.notes import Note
from wdgui.settings import DatasetSettings, Settings
from wdgui.tables.table import Column, Table

LATTICE, LATTICE_SIDE = "bilinear lattice", 201
LAST_SUNSPOT_YEAR = 1955
STAND_IN = "stand-in engine"


@dataclass(frozen=True)
class Setup:
    """`rows` counts those that are not test rows, and each network holds out `validation` of them.

    With `noise` the data are synthetic, and every network draws a sample of its own.
    """

    name: str
    title: str
    load: Callable[[], Table]
    columns: DatasetSettings
    hidden: int
    rows: int
    validation: int
    noise: float | None = None
    stand_in: bool = False  # the paper's data are not public, so nothing here compares with its figures

    def test_table(self) -> Table | None:
        return lattice() if self.columns.test == LATTICE else None

    def dataset(self) -> Dataset:
        return prepare(self.load(), self.columns, self.test_table())

    def settings(self, **more: Any) -> Settings:
        """Return the settings of an ordinary run: λ̂ by RPROP, and then a committee at λ̂₁."""
        share = self.validation / self.rows
        ours = {"hidden": self.hidden, "optimizer": "rprop", "method": "estimate", "validation_share": share}
        return Settings.of(**vars(self.columns), **ours, **more)


def lattice() -> Table:
    """Return problem A without noise, on an even lattice over the square that its inputs come from."""
    x1, x2 = (axis.ravel() for axis in np.meshgrid(*[np.linspace(-1, 1, LATTICE_SIDE)] * 2))
    return Table(LATTICE, (Column("x1", x1), Column("x2", x2), Column("y", x1 * x2)))


def _sunspots() -> Table:
    table = EXAMPLES["sunspots"].load()
    return table.on_rows(table.column("year").values <= LAST_SUNSPOT_YEAR)


def _engine() -> Table:
    table = EXAMPLES["engine"].load()
    drawn = np.random.default_rng(TEST_SEED).permutation(len(table))[: 49 + 35]
    return replace(table.on_rows(drawn), source=STAND_IN, notes=(*table.notes, Note.info("engine_stand_in")))


def _problem_a(name: str, size: int, noise: float) -> Setup:
    columns, rows = DatasetSettings(target=("y",), test=LATTICE), size + 10
    return Setup(
        name, f"bilinear, M = {size}, σ = {noise}", partial(bilinear, rows, noise), columns, 8, rows, 10, noise
    )


def _problem_b(name: str, hidden: int) -> Setup:
    columns = DatasetSettings(target=("sunspots",), lags=12, test_last=35)
    return Setup(name, f"sunspots, {hidden} hidden", _sunspots, columns, hidden, 221 - 12, 22)


def _problem_c(name: str, river: str, lags: int) -> Setup:
    columns = DatasetSettings(target=(river,), inputs=(river, "precipitation", "temperature"), lags=lags, test_last=365)
    return Setup(name, f"{river.capitalize()}, {lags} lags", EXAMPLES["rivers"].load, columns, 12, 731 - lags, 150)


def _problem_d(name: str, hidden: int) -> Setup:
    columns = DatasetSettings(target=("NOx",), test_last=35, split="random")
    return Setup(name, f"{STAND_IN}, {hidden} hidden", _engine, columns, hidden, 49, 9, stand_in=True)


_PROBLEMS: tuple[tuple[str, Callable[..., Setup], Any], ...] = (
    ("A", _problem_a, product((20, 40, 100), (0.1, 0.2, 0.5))),
    ("B", _problem_b, product((12, 8, 4))),
    ("C", _problem_c, product(("vatnsdalsa", "jokulsa"), (8, 4))),
    ("D", _problem_d, product((12, 8, 4, 2))),
)
SETUPS = {
    (name := f"{letter}.{number}"): make(name, *variant)
    for letter, make, variants in _PROBLEMS
    for number, variant in enumerate(variants, 1)
}
