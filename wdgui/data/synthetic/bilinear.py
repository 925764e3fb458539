"""Synthetic problems."""

from collections.abc import Callable

import numpy as np

from wdgui.data.bragg import bragg
from wdgui.data.synthetic.scintillator import scintillator
from wdgui.tables.table import Column, Table


def bilinear(rows: int = 200, noise: float = 0.1, seed: int = 0) -> Table:
    """Return Rögnvaldsson's problem A: y = x₁x₂ plus Gaussian noise, with x uniform on [−1, 1]²."""
    rng = np.random.default_rng(seed)
    x1, x2 = rng.uniform(-1, 1, (2, rows))
    y = x1 * x2 + noise * rng.standard_normal(rows)
    return Table("bilinear", (Column("x1", x1), Column("x2", x2), Column("y", y)))


GENERATORS: dict[str, Callable[..., Table]] = {"bilinear": bilinear, "bragg": bragg, "pulses": scintillator}
