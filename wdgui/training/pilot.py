"""Pilot fits: a brief cross-validation of small networks, whose held-out residuals show what the noise is like."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wdgui.data.dataset import Dataset
from wdgui.data.geometry import squared_distances
from wdgui.data.samples import Samples
from wdgui.jobs import Job, relayed
from wdgui.methods.auto.plan import TOLERANCE, TUNINGS, VERY_MANY_INPUTS, is_hurried
from wdgui.methods.auto.search import Candidate, search
from wdgui.methods.estimate import sample_rows
from wdgui.methods.sizes import PopulationSize
from wdgui.methods.trainer import Trainer
from wdgui.model.members.simple import simple_candidates
from wdgui.model.model import Model
from wdgui.model.network import Architecture
from wdgui.model.preparation import Preparation
from wdgui.model.statistics import capped_mean
from wdgui.model.treatment import Treatment
from wdgui.model.uncertainty.noise import Noise
from wdgui.settings import ModelSettings, Settings, WaveformSettings

STAGE = "Looking at the noise"
MOST_ROWS, MOST_VALUES, FEWEST_ROWS = 2000, 60_000, 400  # of a large table's sample
HIDDEN, FOLDS, EPOCHS = (24,), 5, 200
COMPONENTS, ROWS_A_COMPONENT = 16, 4  # of a waveform
NEIGHBOURS, NEAREST, BLOCK_ROWS = 12, 4, 1000
MISFIT = 0.15  # the correlation of neighbouring residuals
MOST_SEEN_INPUTS = 5  # among more, neighbours are too far apart to show a misfit
MOST_LEVELS = 12  # of a target that is a grade
STANDS_OUT = 8  # times the median residual of the neighbours
FAR = 100  # times the range of the middle nine tenths, by which an input is off
MEDIAN_SIZE = 0.6745  # of a standard normal variable
TAILS = 4  # degrees of freedom of the Student's t by which fits are compared
EXCESSES = np.array([0, 0.03, 0.1, 0.3, 1, 3, 10, 100])  # scatter beyond the stated uncertainties, over their median
LEAST_LEVEL = 1e-7  # of a standardised target: below it, float32 decides


class Pilot:
    """Fits treatments to the same sample of the training rows, in the same folds.

    It heeds neither the method nor the seed, so that all runs on one table treat it alike and can be compared.
    """

    def __init__(self, dataset: Dataset, rows: np.ndarray, trainer: Trainer) -> None:
        self.dataset, self.likelihood, self.training_rows = dataset, trainer.likelihood, rows
        self._trainer = replace(trainer, earlier=None, total=None, rng=np.random.default_rng(0))
        most = int(np.clip(MOST_VALUES // _fed_width(dataset), FEWEST_ROWS, MOST_ROWS))
        most = FEWEST_ROWS if is_hurried(trainer) else most
        self.sample = sample_rows(self._trainer, most)  # places among the training rows
        self.rows = rows[self.sample]
        self._folds = self._trainer.on_rows(self.sample).folds(FOLDS, 1 / FOLDS)
        self.testable = self._folds.any(axis=0)
        steps = trainer.settings.waveform
        if not steps.any:
            lengths = (block.length for block in dataset.features.waveforms)
            steps = WaveformSettings(components=min(COMPONENTS, len(self.rows) // ROWS_A_COMPONENT, *lengths))
        self._settings = Settings(waveform=steps)

    @property
    def stopped(self) -> bool:
        return self._trainer.stopped

    @property
    def confuses_levels(self) -> bool:
        """A grade that a sample of the rows cannot tell from many inputs is off by whole levels, but is not wild."""
        is_coarse = 2 * len(self.rows) < len(self.training_rows) and _fed_width(self.dataset) > MOST_SEEN_INPUTS
        return is_coarse and len(np.unique(self.dataset.targets[self.rows], axis=0)) <= MOST_LEVELS

    def fit(self, treatment: Treatment) -> Job["PilotFit"]:
        """Return the best simple model or, if that leaves something to explain, the networks where they do better."""
        prepared = Preparation.of(self.dataset, self.rows, self._settings, self.likelihood, treatment)
        samples, width = prepared.samples, prepared.samples.inputs.shape[1]
        candidate = simple_candidates(self.likelihood, samples, self._folds)[0]
        model = prepared.model((candidate.fit(self.likelihood, samples),))
        simple = PilotFit(self, treatment, model, np.ones(width), candidate.predictions)
        if width > VERY_MANY_INPUTS or (width <= MOST_SEEN_INPUTS and not simple.is_misfit):
            return simple

        def error(predictions: np.ndarray) -> float:
            errors = self.likelihood.validation_errors(predictions, samples)
            return float(np.nan_to_num(capped_mean(errors), nan=np.inf))

        best = min((yield from self._networks(samples)), key=lambda each: error(each.predictions))
        model = prepared.model((best.committee,))
        networks = PilotFit(self, treatment, model, model.ensemble.reliance(width), best.predictions)
        if error(best.predictions) < error(simple.held_out):
            return networks
        return replace(simple, relevance=networks.relevance)

    def _networks(self, samples: Samples) -> Job[list[Candidate]]:
        output = self.likelihood.output_activation("linear")
        shape = Architecture(samples.inputs.shape[1], HIDDEN, samples.targets.shape[1], "tanh", output)
        optimizer = PopulationSize(shape, FOLDS, len(samples)).quasi_newton().name
        settings = Settings(model=ModelSettings(optimizer=optimizer, epochs=EPOCHS, tolerance=TOLERANCE))
        trainer = replace(self._trainer.unseen(), samples=samples, settings=settings, rng=np.random.default_rng(0))
        lambdas = np.array(TUNINGS[self.likelihood.kind].pilot_penalties) / len(samples)
        job = search(trainer, shape, lambdas, self._folds, (0, 0))
        return relayed(job, lambda progress: replace(progress, stage=STAGE, history=self._trainer.history))


def _fed_width(dataset: Dataset) -> int:
    features = dataset.features
    return features.width - sum(max(block.length - COMPONENTS, 0) for block in features.waveforms)


def _log_density(residuals: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """Return that of Student's t with these scales, up to a constant."""
    return -(TAILS + 1) / 2 * np.log1p((residuals / levels) ** 2 / TAILS) - np.log(levels)


@dataclass(frozen=True, eq=False)
class Residuals:
    """Some rows as a pilot fit sees them. All arrays but `inputs` are [rows, targets], in transformed targets."""

    inputs: np.ndarray
    predicted: np.ndarray
    spread: np.ndarray  # the networks' standard deviation
    values: np.ndarray
    stated: np.ndarray | None  # the table's uncertainties
    groups: np.ndarray

    @classmethod
    def of(cls, model: Model, dataset: Dataset, rows: np.ndarray) -> "Residuals":
        inputs, measured = model.scaled(dataset.inputs_at(rows)), dataset.targets[rows]
        predicted, variance = model.ensemble.moments(inputs)
        targets, stated = model.scaled_targets(measured), None
        if dataset.uncertainties is not None:
            positive = np.where(measured > 0, measured, np.abs(model.unscaled(predicted)))  # for a logarithm
            stated = model.scaled_targets(positive + dataset.uncertainties[rows, None]) - model.scaled_targets(positive)
        return cls(inputs, predicted, np.sqrt(variance), targets - predicted, stated, dataset.grouping.groups[rows])

    @cached_property
    def have_far_inputs(self) -> np.ndarray:
        """One such reading squeezes all the others of its input together, and has no residual to show for it."""
        low, middle, high = np.quantile(self.inputs, [0.05, 0.5, 0.95], axis=0)
        return ((np.abs(self.inputs - middle) > FAR * (high - low)) & (high > low)).any(axis=1)


@dataclass(frozen=True, eq=False)
class PilotFit:
    """`held_out` predicts the testable rows of the pilot's sample. `relevance` weighs the inputs in a distance."""

    pilot: Pilot
    treatment: Treatment
    model: Model
    relevance: np.ndarray
    held_out: np.ndarray

    @cached_property
    def residuals(self) -> Residuals:
        """Return those of the sample: held out, but for a sweep's ends."""
        own, testable = Residuals.of(self.model, self.pilot.dataset, self.pilot.rows), self.pilot.testable
        own.values[testable] += own.predicted[testable] - self.held_out
        own.predicted[testable] = self.held_out
        return own

    @cached_property
    def set_aside(self) -> np.ndarray:
        """Mark the rows of the sample that had no weight in this fit."""
        return np.isin(range(len(self.pilot.rows)), self.treatment.wild)

    @property
    def sound(self) -> np.ndarray:
        return self.pilot.testable & ~self.set_aside

    @cached_property
    def squared_errors(self) -> np.ndarray:
        """Return each row's, with each target in the range of its own raw values."""
        measured = self.pilot.dataset.targets[self.pilot.rows]
        errors = (self.model.unscaled(self.residuals.predicted) - measured) / np.ptp(measured, axis=0).clip(min=1e-300)
        return np.mean(np.clip(errors, -1e9, 1e9) ** 2, axis=1)

    @cached_property
    def log_likelihoods(self) -> np.ndarray:
        """Return each row's, up to a constant. That of numbers is a density in their own units, whatever the scale."""
        measured, own = self.pilot.dataset.targets[self.pilot.rows], self.residuals
        if not self.model.likelihood.has_intervals:
            return -self.model.likelihood.row_errors(own.predicted, measured)
        transformed = own.predicted + own.values
        per_level = self.model.unscaled(transformed + 1e-4) - self.model.unscaled(transformed - 1e-4)  # the Jacobian
        return np.sum(_log_density(own.values, self.levels) - np.log(per_level.clip(min=1e-300)), axis=1)

    @cached_property
    def levels(self) -> np.ndarray:
        """Return the noise level of each row of the sample, as estimated without it."""
        levels = self.levels_of(self.residuals)
        if self.residuals.stated is None:
            levels[self._order] = np.maximum(self._noise[1], LEAST_LEVEL)
        return levels

    def levels_of(self, rows: Residuals) -> np.ndarray:
        if rows.stated is None:
            return np.maximum(self._noise[0].level(rows.inputs, rows.predicted), LEAST_LEVEL)
        factor, excess = self._stated_noise
        return np.maximum(factor * np.hypot(rows.stated, excess), LEAST_LEVEL)

    def residuals_near(self, rows: Residuals, places: np.ndarray) -> np.ndarray:
        """Return [places, NEIGHBOURS, targets]: the residuals of the nearest other groups in the sample, in order."""
        own, known = self.residuals, np.flatnonzero(self.pilot.testable)
        relevance, count = self.relevance, min(NEIGHBOURS, len(known))
        nearest = np.empty((len(places), count), int)
        for start in range(0, len(places), BLOCK_ROWS):
            block = places[start : start + BLOCK_ROWS]
            distances = squared_distances(rows.inputs[block] * relevance, own.inputs[known] * relevance)
            distances[rows.groups[block, None] == own.groups[known]] = np.inf
            nearest[start : start + BLOCK_ROWS] = np.argpartition(distances, range(count), axis=1)[:, :count]
        return own.values[known[nearest]]

    @cached_property
    def neighbours(self) -> np.ndarray:
        """Return `residuals_near` each row of the sample."""
        return self.residuals_near(self.residuals, np.arange(len(self.sound)))

    @property
    def is_misfit(self) -> bool:
        """Tell whether the residuals go with their neighbours', which noise does not. Wild ones are clipped."""
        own, near = self.residuals.values[self.sound], np.median(self.neighbours[self.sound, :NEAREST], axis=1)
        limits = STANDS_OUT / 2 * np.median(np.abs(own), axis=0)
        own, near = (np.clip(each, -limits, limits) for each in (own, near))
        return bool(np.vdot(own, near) > MISFIT * np.linalg.norm(own) * np.linalg.norm(near))

    @cached_property
    def _order(self) -> np.ndarray:
        """Return the rows that tell the noise level, shuffled: those that do not stand out among their neighbours."""
        usual = np.abs(self.residuals.values) <= STANDS_OUT * np.median(np.abs(self.neighbours), axis=1) + LEAST_LEVEL
        usual = usual.all(axis=1) & self.pilot.testable
        return np.random.default_rng(0).permutation(np.flatnonzero(usual if usual.any() else self.pilot.testable))

    @cached_property
    def _noise(self) -> tuple[Noise, np.ndarray]:
        """Return the smooth noise level, scaled by the median so that wild readings do not raise it."""
        own, rows = self.residuals, self._order
        noise, levels = Noise.fit(
            self.relevance, own.inputs[rows], own.predicted[rows], own.values[rows], own.groups[rows]
        )
        factors = (np.median(np.abs(own.values[rows]) / levels, axis=0) / MEDIAN_SIZE).clip(min=1e-30)
        return noise.times(factors), levels * factors

    @cached_property
    def _stated_noise(self) -> tuple[float, float]:
        """Return the likeliest a and τ for a level of a·√(stated² + τ²). τ holds the fit's own error."""
        assert self.residuals.stated is not None
        stated, sizes = self.residuals.stated[self.sound], np.abs(self.residuals.values[self.sound])
        excesses = EXCESSES * np.median(stated)
        shapes = np.hypot(stated, excesses).clip(min=LEAST_LEVEL)
        factors = (np.median(sizes / shapes, axis=0) / MEDIAN_SIZE).clip(min=1e-30)
        best = np.argmax(_log_density(sizes, factors * shapes).sum(axis=0))
        return float(factors[best]), float(excesses[best])
