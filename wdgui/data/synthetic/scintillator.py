"""Synthetic pulses of an organic liquid scintillator, for telling neutrons from gammas by their shape.

The light has a fast, a slow and a very slow part. A neutron is seen through a recoil proton, whose dense track
puts more of it into the slow parts than a gamma's electron does. Each sample counts photoelectrons, so that the
shapes of small pulses overlap. The decay times are near those of NE-213 (EJ-301).
"""

import numpy as np

from wdgui.errors import UserError
from wdgui.tables.table import Column, Table
from wdgui.tables.waveforms import sample_names

SAMPLES = sample_names("sample", 64)
TARGET, PARTICLES = "particle", ("gamma", "neutron")
SAMPLE_NS, START_NS, JITTER_NS = 4.0, 48.0, 2.0
DECAYS_NS = np.array([3.2, 32.0, 270.0])
LIGHT_SHARES = np.array([[0.80, 0.14, 0.06], [0.62, 0.25, 0.13]])  # [particles, decays]
RESPONSE = np.array([0.15, 0.45, 0.28, 0.09, 0.03])  # of the tube and the cable to one photoelectron, by sample
FEWEST_PHOTOELECTRONS, MOST_PHOTOELECTRONS = 40, 1500  # on average; pulses are spread evenly in the logarithm
GAIN_SPREAD = 0.35  # of one photoelectron's charge
BASELINE, BASELINE_SPREAD, NOISE = 10.0, 1.0, 0.3  # mV, where a photoelectron's samples sum to 1 mV
DECIMALS = 2
MOST_ROWS = 3_000_000
BLOCK = 20_000


def scintillator(rows: int = 4000, noise: float = NOISE, seed: int = 0) -> Table:
    """Return shuffled pulses, half of each particle, with `particle` last. `noise` is the electronics', in mV."""
    if not 1 <= rows <= MOST_ROWS:
        raise UserError(f"The number of pulses must be from 1 to {MOST_ROWS:,}, not {rows:,}.", "rows")
    rng = np.random.default_rng(seed)
    particles, pulses = rng.permutation(rows) % len(PARTICLES), np.empty((len(SAMPLES), rows))
    for start in range(0, rows, BLOCK):
        pulses[:, start : start + BLOCK] = _pulses(particles[start : start + BLOCK], noise, rng).T.round(DECIMALS)
    columns = [Column(name, values, "mV") for name, values in zip(SAMPLES, pulses, strict=True)]
    return Table("Scintillator pulses", (*columns, Column(TARGET, np.array(PARTICLES, object)[particles])))


def _pulses(particles: np.ndarray, noise: float, rng: np.random.Generator) -> np.ndarray:
    """Return [rows, samples]."""
    count, width = len(particles), len(SAMPLES)
    light = np.exp(rng.uniform(np.log(FEWEST_PHOTOELECTRONS), np.log(MOST_PHOTOELECTRONS), (count, 1)))
    elapsed = np.maximum(SAMPLE_NS * np.arange(width + 1) - rng.normal(START_NS, JITTER_NS, (count, 1)), 0)
    to_come = np.vecdot(np.exp(-elapsed[:, :, None] / DECAYS_NS), LIGHT_SHARES[particles, None])
    photoelectrons = rng.poisson(light * np.maximum(-np.diff(to_come), 0))
    charge = rng.gamma(photoelectrons / GAIN_SPREAD**2, GAIN_SPREAD**2)
    shaping = sum(share * np.eye(width, k=delay) for delay, share in enumerate(RESPONSE))
    return charge @ shaping + rng.normal(BASELINE, BASELINE_SPREAD, (count, 1)) + rng.normal(0, noise, (count, width))
