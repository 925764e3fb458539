"""Simulated everyday measurements: a calibration, mixtures' spectra and a designed experiment."""

from itertools import product

import numpy as np

from wdgui.tables.table import Column, Table

WAVELENGTHS = np.arange(400, 701, 4)  # nm
# For each of three dyes, its bands: the centre and the width in nm, and the absorbance of 1 mg/L.
BANDS = (
    ((520, 28, 0.060), (485, 22, 0.022)),
    ((565, 34, 0.050),),
    ((630, 24, 0.070), (450, 30, 0.030)),
)
STRAY_LIGHT = 0.03  # of the lamp's; it bends Beer's law


def calibration(seed: int = 0) -> Table:
    """Return 20 standards in triplicate, on a detector that saturates."""
    rng = np.random.default_rng(seed)
    concentration = np.repeat(np.arange(5.0, 101, 5), 3)
    true = 12 + 1400 * concentration / (70 + concentration)
    signal = rng.normal(true, 6).round(1)
    columns = Column("concentration", concentration, "µg/L"), Column("signal", signal, "mV")
    return Table("Simulated calibration", columns)


def spectra(rows: int = 150, seed: int = 0) -> Table:
    """Return the absorbance of mixtures of three dyes with overlapping bands, and the first one's concentration."""
    rng = np.random.default_rng(seed)
    amounts = rng.uniform(1, 20, (rows, len(BANDS)))
    pure = [sum(peak * np.exp(-0.5 * ((WAVELENGTHS - at) / width) ** 2) for at, width, peak in dye) for dye in BANDS]
    turbidity = rng.uniform(0, 0.15, (rows, 1)) * (WAVELENGTHS[0] / WAVELENGTHS) ** 2
    passed = (10 ** -(amounts @ np.array(pure) + turbidity) + STRAY_LIGHT) / (1 + STRAY_LIGHT)
    absorbance = rng.normal(-np.log10(passed), 0.004).round(4)
    columns = [Column(f"A {at} nm", values) for at, values in zip(WAVELENGTHS, absorbance.T, strict=True)]
    return Table("Simulated spectra", (*columns, Column("dye", amounts[:, 0].round(2), "mg/L")))


def experiment(seed: int = 0) -> Table:
    """Return a 5 × 4 × 4 factorial in random order, on a reaction whose product decomposes if it goes on too long."""
    rng = np.random.default_rng(seed)
    levels = (60.0, 70, 80, 90, 100), (20, 40, 60, 80), (0.5, 1, 1.5, 2)
    temperature, duration, catalyst = rng.permutation(list(product(*levels))).T
    forming = 0.12 * catalyst / (0.8 + catalyst) * np.exp((temperature - 80) / 14)  # per minute, like `decomposing`
    decomposing = 0.003 + 0.002 * catalyst**2 * np.exp((temperature - 80) / 7)
    share = forming / (forming - decomposing) * (np.exp(-decomposing * duration) - np.exp(-forming * duration))
    columns = (
        Column("temperature", temperature, "°C"),
        Column("duration", duration, "min"),
        Column("catalyst", catalyst, "mol%"),
        Column("yield", rng.normal(100 * share, 1.2).clip(0).round(1), "%"),
    )
    return Table("Simulated experiment", columns)
