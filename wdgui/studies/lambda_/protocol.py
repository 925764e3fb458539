"""The paper's procedure for one set-up, the same for all 20. Importing this loads TensorFlow."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from threading import Event

import numpy as np

from wdgui.data.dataset import Dataset
from wdgui.data.samples import Samples
from wdgui.data.splits.grouping import Grouping
from wdgui.data.synthetic.bilinear import bilinear
from wdgui.engine.callbacks import NEVER
from wdgui.engine.population import Population
from wdgui.errors import Cancelled
from wdgui.jobs import Job
from wdgui.methods.estimate import estimates_of
from wdgui.methods.trace import GRID, trace_of
from wdgui.methods.trainer import Monitor, Trainer
from wdgui.model.members import Committee
from wdgui.model.network import Architecture
from wdgui.model.transforms.scaling import Scaling
from wdgui.run.history import History
from wdgui.studies.lambda_.results import LambdaPreset, SetupResult
from wdgui.studies.lambda_.setups import Setup

ESTIMATING = 0.1  # of a set-up's progress


@dataclass(frozen=True, eq=False)
class DrawnRows:
    """Standardised rows: [rows, columns], or [networks, rows, columns] where each network has its own."""

    inputs: np.ndarray
    targets: np.ndarray
    test_inputs: np.ndarray
    test_targets: np.ndarray
    target_scale: float


def draw(setup: Setup, dataset: Dataset, networks: int, rng: np.random.Generator) -> DrawnRows:
    """Standardise on all rows that are not test rows, so that the networks' errors are in one unit."""
    inputs, targets = dataset.inputs[~dataset.test], dataset.targets[~dataset.test]
    shape: tuple[int, ...] = (setup.rows, -1)
    if setup.noise is not None:
        fresh, shape = bilinear(networks * setup.rows, setup.noise, int(rng.integers(2**32))), (networks, *shape)
        inputs, targets = dataset.features.input_values(fresh), dataset.features.target_values(fresh)
    input_scaling, target_scaling = Scaling.of(inputs), Scaling.of(targets)
    return DrawnRows(
        input_scaling.apply(inputs).reshape(shape),
        target_scaling.apply(targets).reshape(shape),
        input_scaling.apply(dataset.inputs[dataset.test]),
        target_scaling.apply(dataset.targets[dataset.test]),
        float(target_scaling.scale[0]),
    )


def populate(trainer: Trainer, setup: Setup, decay: np.ndarray, patience: int = NEVER) -> Population:
    """Make a network for each λ in `decay`. Their validation rows are drawn one by one, and so may overlap."""
    share = setup.validation / setup.rows
    held_out = np.vstack([trainer.folds(1, share) for _ in decay])
    architecture = Architecture(trainer.samples.inputs.shape[-1], (setup.hidden,), 1)
    return trainer.populate(held_out, decay[:, None], patience=patience, architecture=architecture)


def timed(
    trainer: Trainer, population: Population, name: str, span: tuple[float, float], record: Callable[[], History]
) -> Job[float]:
    """Train, and return the seconds since the end of the first chunk, which is two epochs and the compiling."""
    moments = []

    def watch(_: Population) -> None:
        moments.append(time.perf_counter())
        trainer.monitor.history = record()

    yield from trainer.train(population, name, span, watch)
    if trainer.stopped:
        raise Cancelled
    return moments[-1] - moments[0]


def errors_on_test(population: Population, sample: DrawnRows) -> np.ndarray:
    """Return each network's mean squared error on the test rows, or NaN where it diverged."""
    networks = Committee(population.architecture, population.point.weights)
    errors = ((networks.each_output(sample.test_inputs) - sample.test_targets) ** 2).mean(axis=(1, 2))
    return np.where(population.not_diverged, errors, np.nan)


def measure(setup: Setup, preset: LambdaPreset, stop: Event) -> Job[SetupResult]:
    """Find λ̂₁ and λ̂₂, trace λ, and only then look at the test rows, for the "true" λ."""
    dataset, rng = setup.dataset(), np.random.default_rng(list(setup.name.encode()))

    def trainer_on(sample: DrawnRows, epochs: int, history: History) -> Trainer:
        history = replace(history, error_scale=sample.target_scale, error_unit=dataset.target_units[0])
        settings = setup.settings(epochs=epochs)
        samples = Samples(sample.inputs, sample.targets, Grouping(np.arange(setup.rows)))
        return Trainer(samples, settings, Monitor(stop, history), rng)

    trainer = trainer_on(draw(setup, dataset, preset.estimate_networks, rng), preset.estimate_epochs, History())
    early = populate(trainer, setup, np.zeros(preset.estimate_networks), trainer.settings.regularization.patience)

    def with_estimates() -> History:
        ended = ~early.running | (early.epoch >= preset.estimate_epochs)
        return replace(trainer.history, estimates=estimates_of(early, ended & early.not_diverged))

    estimate_seconds = yield from timed(trainer, early, "Early stopping", (0, ESTIMATING), with_estimates)

    decay = np.repeat(10.0**GRID, preset.trace_networks)
    sample = draw(setup, dataset, len(decay), rng)
    trainer = trainer_on(sample, preset.trace_epochs, trainer.history)
    traced = populate(trainer, setup, decay)
    trace_seconds = yield from timed(
        trainer, traced, "Tracing λ", (ESTIMATING, 1), lambda: replace(trainer.history, trace=trace_of(traced, GRID))
    )
    test = replace(trace_of(traced, GRID), validation=errors_on_test(traced, sample).reshape(len(GRID), -1))
    return SetupResult(setup.name, trainer.history, test, estimate_seconds, trace_seconds, int(traced.running.sum()))
