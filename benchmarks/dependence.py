"""Simulated tables whose rows depend on each other in known ways, each with fresh measurements to check against.

A kind is a function of a random generator. Its target is the column "y".
"""

from dataclasses import dataclass, field

import numpy as np

FRESH = 1000
START = np.datetime64("2026-03-02T08:00", "s")


@dataclass(frozen=True)
class Simulation:
    """`groups` and `by_hand` are the right groups and settings, as someone who knows the experiment would give them."""

    table: dict[str, np.ndarray]
    fresh: dict[str, np.ndarray]
    groups: np.ndarray | None = None
    by_hand: dict = field(default_factory=dict)


def columns(x, y, **others):
    return others | dict(zip("abcdefgh", x.T, strict=False)) | {"y": y}


def response(x):
    """A smooth function of up to five inputs between about 0 and 1."""
    a, b, c, d, e = np.pad(x[:, :5], [(0, 0), (0, max(5 - x.shape[1], 0))]).T
    return np.sin(3 * a) + b**2 + c * d - 0.5 * e


def measured(rng, x, noise):
    return response(x) + rng.normal(0, noise, len(x))


def fresh_rows(rng, width, noise):
    x = rng.random((FRESH, width))
    return columns(x, measured(rng, x, noise))


def minutes(count):
    return START + np.arange(count) * np.timedelta64(60, "s")


def independent(rng):
    x = rng.random((300, 5))
    return Simulation(columns(x, measured(rng, x, 0.1)), fresh_rows(rng, 5, 0.1), by_hand={"split": "random"})


def merely_sorted(rng):
    """Independent rows, sorted by the target or by an input."""
    x = rng.random((300, 5))
    y = measured(rng, x, 0.1)
    order = np.argsort(y if rng.random() < 0.5 else x[:, 0])
    return Simulation(columns(x[order], y[order]), fresh_rows(rng, 5, 0.1), by_hand={"split": "random"})


def repeated(rng, groups, jitter=0.0, **others):
    """Each sample has an error of its own, far larger than that of reading it again."""
    x = rng.random((groups.max() + 1, 5))
    y = measured(rng, x, 0.3)[groups] + rng.normal(0, 0.02, len(groups))
    x = x[groups] + rng.normal(0, jitter, (len(groups), 5))
    return Simulation(columns(x, y, **others), fresh_rows(rng, 5, 0.3), groups)


def triplicates(rng):
    return repeated(rng, np.repeat(np.arange(80), 3))


def noisy_repeats(rng):
    """One to five readings of each sample, whose inputs differ a little, in shuffled order."""
    return repeated(rng, rng.permutation(np.repeat(np.arange(80), rng.integers(1, 6, 80))), jitter=0.02)


def timed_rounds(rng):
    """All samples are read, and then twice more, with time stamps."""
    return repeated(rng, np.tile(np.arange(80), 3), jitter=0.005, time=minutes(240))


def vials(rng):
    """Only a label shows which rows share a vial's offset, since one input changes between them."""
    groups = np.repeat(np.arange(90), 3)
    x = np.column_stack([rng.random((90, 3))[groups], rng.random(270)])
    y = measured(rng, x, 0.05) + rng.normal(0, 0.4, 90)[groups]
    labels = np.array([f"V{group:02}" for group in groups], object)
    return Simulation(columns(x, y, tube=labels), fresh_rows(rng, 4, np.hypot(0.4, 0.05)), groups)


def spectra(rng):
    """Three scans of each sample, each on a baseline of its own, with one reference value and no label."""
    axis = np.linspace(0, 1, 60)
    bands = np.exp(-(((axis - np.linspace(0.1, 0.9, 12)[:, None]) / 0.07) ** 2))

    def scans(groups):
        amounts = rng.random((groups.max() + 1, 12)) * np.where(np.arange(12) % 4 == 1, 1, 0.2)
        reference = np.round(20 * amounts[:, 5] + 8 * amounts[:, 1] ** 2 + rng.normal(0, 1, len(amounts)), 1)
        curves = amounts[groups] @ bands + rng.normal(0, 0.05, (len(groups), 1))
        curves += rng.normal(0, 0.002, curves.shape)
        return {f"{900 + 2 * place} nm": values for place, values in enumerate(curves.T)} | {"y": reference[groups]}

    groups = np.repeat(np.arange(70), 3)
    return Simulation(scans(groups), scans(np.arange(FRESH)), groups)


def wander(rng, count, width, memory):
    """Return stationary autoregressive columns of unit variance."""
    values = rng.normal(size=(count, width))
    for row in range(1, count):
        values[row] = memory * values[row - 1] + np.sqrt(1 - memory**2) * values[row]
    return values


def logger(rng):
    """Five inputs wander slowly, and so does an influence that is not recorded. The fresh rows are a later run."""

    def run(count):
        path = wander(rng, count, 6, 0.98)
        x = 0.5 + 0.2 * path[:, :5]
        return columns(x, measured(rng, x, 0.02) + 0.15 * path[:, 5])

    return Simulation(run(1200), run(3 * FRESH), by_hand={"split": "last"})


def timed_logger(rng):
    plain = logger(rng)
    return Simulation({"time": minutes(1200)} | plain.table, plain.fresh, by_hand=plain.by_hand)


def thermistor(rng, temperatures):
    """Return noisy readings of a resistance that spans over two decades, and of the reference thermometer."""
    resistance = 1e4 * np.exp(3950 * (1 / (temperatures + 273.15) - 1 / 298.15))
    noise = rng.normal(size=(2, len(temperatures)))
    return {"R": resistance * (1 + 0.002 * noise[0]), "y": temperatures + 0.02 * noise[1]}


def sweep(rng):
    """A calibration of 200 steps, with time stamps."""
    table = {"time": minutes(200)} | thermistor(rng, np.linspace(-20, 110, 200))
    return Simulation(table, thermistor(rng, rng.uniform(-20, 110, FRESH)), by_hand={"split": "between"})


def set_points(rng):
    """The same calibration as five readings at each of 27 set points."""
    groups = np.repeat(np.arange(27), 5)
    table = {"time": minutes(len(groups))} | thermistor(rng, -20 + 5.0 * groups)
    return Simulation(table, thermistor(rng, rng.uniform(-20, 110, FRESH)), groups)


def raster(rng):
    """A scan of two inputs, line by line, with time stamps."""
    x = np.stack(np.meshgrid(np.linspace(0, 1, 12), np.linspace(0, 1, 25), indexing="ij"), axis=-1).reshape(-1, 2)
    table = columns(x, measured(rng, x, 0.03), time=minutes(len(x)))
    return Simulation(table, fresh_rows(rng, 2, 0.03), by_hand={"split": "random"})


def designed(rng):
    """A central composite design in three factors with six centre points. The fresh rows lie in its cube."""
    corners = np.stack(np.meshgrid(*[[-1, 1]] * 3), axis=-1).reshape(-1, 3)
    x = rng.permutation(np.vstack([corners, 1.682 * np.eye(3), -1.682 * np.eye(3), np.zeros((6, 3))]))

    def runs(x):
        a, b, c = x.T
        return columns(x, 80 + 4 * a + 3 * b + c - 2 * a**2 - b**2 + 1.5 * a * b + rng.normal(0, 1, len(x)))

    return Simulation(runs(x), runs(rng.uniform(-1, 1, (FRESH, 3))), np.unique(x, axis=0, return_inverse=True)[1])


def few_values(rng):
    """A source at nine positions, one after the other, seen through noisy features."""

    def events(y):
        x = np.column_stack([np.tanh(2 * y - 1), y**2, np.cos(3 * y)]) + rng.normal(0, 0.15, (len(y), 3))
        return columns(x, y)

    positions = np.linspace(0, 1, 9)
    table, fresh = events(np.repeat(positions, 50)), events(rng.choice(positions, FRESH))
    return Simulation(table, fresh, by_hand={"split": "random"})


def classes(rng):
    """Two overlapping classes of specimens, four readings each. The error is the share of wrong labels."""

    def readings(groups):
        kinds = rng.integers(2, size=groups.max() + 1)
        x = (rng.normal(size=(len(kinds), 6)) + 0.6 * kinds[:, None])[groups] + rng.normal(0, 0.1, (len(groups), 6))
        return columns(x, np.array(["sound", "worn"], object)[kinds[groups]])

    groups = np.repeat(np.arange(120), 4)
    return Simulation(readings(groups), readings(np.arange(FRESH)), groups)


KINDS = {
    kind.__name__: kind
    for kind in (
        independent,
        merely_sorted,
        triplicates,
        noisy_repeats,
        timed_rounds,
        vials,
        spectra,
        logger,
        timed_logger,
        sweep,
        set_points,
        raster,
        designed,
        few_values,
        classes,
    )
}
