"""Choosing the scales, the wild readings and the rows' weights, each by how well pilot fits predict held-out rows."""

import math
from dataclasses import replace

import numpy as np

from wdgui.jobs import Job
from wdgui.model.members import Linear
from wdgui.model.statistics import is_clear_gain
from wdgui.model.transforms.logarithm import is_dilution
from wdgui.model.treatment import Treatment, Weighting
from wdgui.settings import ModelSettings
from wdgui.training.pilot import NEAREST, Pilot, PilotFit, Residuals

SUSPECT, WILD = 4.5, 5.0  # noise levels by which a reading is off
BEYOND_NEIGHBOURS, BEYOND_SPREAD = 4, 4  # times their residuals, and times the networks' spread
CHANCE = 0.1  # the expected number of wild readings that pass for structure
MOST_ROUNDS, FEWEST_ROWS, MOST_WILD = 3, 12, 0.3
LEAST_VARIATION = 2.5  # of the noise level, for weights to be worth a trial
MOST_WEIGHT = 1000  # times the median
DECISIVE = 0.5  # in the log-likelihood of a row
SLACK = 1.03  # by which a treatment may raise the plain squared error


def choose_treatment(pilot: Pilot, scales: list[Treatment], settings: ModelSettings) -> Job[Treatment]:
    """The first of `scales` is the plainest. The result's weights are for all training rows."""
    best = yield from pilot.fit(_with_stated_weights(scales[0], pilot))
    for treatment in scales[1:]:
        if not pilot.stopped:
            fit = yield from pilot.fit(_with_stated_weights(treatment, pilot))
            best = fit if _is_better_scale(fit, best) or _spreads_doses(fit, best) else best
    if not pilot.likelihood.has_intervals:
        return best.treatment
    insists = settings.wild == "discount"
    if settings.wild != "keep" and pilot.testable.sum() >= FEWEST_ROWS and (insists or not pilot.confuses_levels):
        best = yield from _without_wild(best, insists)
    weighting = best.treatment.weighting
    is_open = weighting == Weighting.EQUAL and settings.noise != "constant" and pilot.testable.sum() >= FEWEST_ROWS
    if is_open and (settings.noise == "varying" or (yield from _weights_pay(best))):
        weighting = Weighting.ESTIMATED
    return _on_all_rows(best, weighting)


def _with_stated_weights(treatment: Treatment, pilot: Pilot) -> Treatment:
    """Start from the table's uncertainties, tempered, since the fit's own error is not yet known."""
    if pilot.dataset.uncertainties is None:
        return treatment
    stated = pilot.dataset.uncertainties[pilot.rows]
    if treatment.log_targets:
        stated = stated / np.maximum(pilot.dataset.targets[pilot.rows, 0], stated)
    return replace(treatment, weighting=Weighting.STATED, weights=1 / (1 + (stated / np.median(stated)) ** 2))


def _is_better_scale(fit: PilotFit, other: PilotFit) -> bool:
    """The squared error sees only the top decade, so it can veto only a slight gain in likelihood."""
    gain = np.mean((fit.log_likelihoods - other.log_likelihoods)[fit.pilot.testable])
    return _is_likelier(fit, other) and (gain > DECISIVE or not _is_less_accurate(fit, other))


def _spreads_doses(fit: PilotFit, other: PilotFit) -> bool:
    """Any curve fits a few doses on either scale, but it follows between them only where they lie evenly."""
    places, inputs = fit.treatment.log_inputs, fit.pilot.dataset.inputs_at(fit.pilot.rows)
    if not places or other.treatment.log_inputs or fit.treatment.log_targets != other.treatment.log_targets:
        return False
    is_curved = not isinstance(other.model.ensemble.members[0], Linear)
    return is_curved and all(is_dilution(inputs[:, place]) for place in places) and not _is_likelier(other, fit)


def _is_likelier(fit: PilotFit, other: PilotFit, standard_errors: float = 1) -> bool:
    return is_clear_gain((fit.log_likelihoods - other.log_likelihoods)[fit.pilot.testable], standard_errors)


def _is_less_accurate(fit: PilotFit, other: PilotFit, slack: float = SLACK) -> bool:
    """Tell whether the plain squared error, which the headline states, is clearly larger."""
    rows = fit.pilot.testable & other.sound
    return is_clear_gain((fit.squared_errors - slack * other.squared_errors)[rows])


def _without_wild(plain: PilotFit, insists: bool) -> Job[PilotFit]:
    """Refit without the suspects until they stay the same, and then take back those that are not wild after all.

    This is expectation–maximisation for Gaussian noise contaminated by a far broader kind.
    """
    pilot, fit = plain.pilot, plain

    def without(rows: np.ndarray) -> Job[PilotFit]:
        return pilot.fit(_treated(fit, fit.residuals, rows, plain.treatment.weights))

    suspects = _are_off(fit.residuals, fit.levels, SUSPECT) & pilot.testable
    for _ in range(MOST_ROUNDS):
        if not 0 < suspects.mean() <= MOST_WILD or (suspects == fit.set_aside).all() or pilot.stopped:
            break
        fit = yield from without(suspects)
        if not (insists or _helps_the_others(fit, plain)):
            return plain
        # Wild readings that lie together raise the level around them, so from here on the usual level counts too.
        levels = np.minimum(fit.levels, np.median(fit.levels, axis=0))
        suspects = _are_off(fit.residuals, levels, SUSPECT) & pilot.testable
    for _ in range(MOST_ROUNDS):
        wild = _are_wild(fit, fit.residuals, fit.levels) & pilot.testable
        if fit is plain or not wild.any():
            return plain
        if (wild == fit.set_aside).all() or pilot.stopped:
            break
        fit = yield from without(wild)
    # Readings that are all wild to one side raise the squared error of a fit without them, by up to their share.
    is_better = _helps_the_others(fit, plain) and not _is_less_accurate(fit, plain, SLACK + wild.mean())
    return fit if insists or is_better else plain


def _helps_the_others(fit: PilotFit, plain: PilotFit) -> bool:
    def errors(each: PilotFit) -> np.ndarray:
        """Return them in noise levels of `fit`, whose scaling may differ."""
        predicted = fit.model.scaled_targets(each.model.unscaled(each.residuals.predicted))
        return np.sum(((fit.residuals.predicted + fit.residuals.values - predicted) / fit.levels) ** 2, axis=1)

    return is_clear_gain((np.log1p(errors(plain) / 9) - np.log1p(errors(fit) / 9))[fit.sound], 1.5)


def _are_off(rows: Residuals, levels: np.ndarray, by: float) -> np.ndarray:
    return (np.abs(rows.values) > by * levels).any(axis=1) | rows.have_far_inputs


def _are_wild(fit: PilotFit, rows: Residuals, levels: np.ndarray) -> np.ndarray:
    """Mark the readings that are far off where the fit is sure of itself and suits their neighbours.

    Around a peak or a step that the fit cannot follow, more of the neighbours are off than chance would have it.
    """
    wild = _are_off(rows, levels, WILD)
    places, share = np.flatnonzero(wild), _are_off(fit.residuals, fit.levels, WILD).mean()
    near = np.sort(np.abs(fit.residuals_near(rows, places)[:, :NEAREST]), axis=1)
    counts = range(2, NEAREST)
    telling = next((n for n in counts if len(places) * math.comb(NEAREST, n) * share**n < CHANCE), NEAREST)
    limits = WILD * levels[places], BEYOND_SPREAD * rows.spread[places], BEYOND_NEIGHBOURS * near[:, -telling]
    wild[places] = (np.abs(rows.values[places]) > np.maximum.reduce(limits)).any(axis=1)
    return wild | rows.have_far_inputs


def _weights_pay(fit: PilotFit) -> Job[bool]:
    """A level that only mirrors where the fit is poor would make it poorer there, so weights are put to the test."""
    low, high = np.quantile(fit.levels[fit.sound], [0.05, 0.95], axis=0)
    if (high < LEAST_VARIATION * low).all() or fit.is_misfit or fit.pilot.stopped:
        return False
    weighted = yield from fit.pilot.fit(_treated(fit, fit.residuals, fit.set_aside, _inverse_variances(fit.levels)))
    return _is_likelier(weighted, fit, 2) and not _is_less_accurate(weighted, fit, slack=1)


def _inverse_variances(levels: np.ndarray) -> np.ndarray:
    weights = 1 / np.mean((levels / np.median(levels, axis=0)) ** 2, axis=1)
    return np.clip(weights, 1e-12, MOST_WEIGHT)


def _treated(fit: PilotFit, rows: Residuals, wild: np.ndarray, weights: np.ndarray | None) -> Treatment:
    if not wild.any():
        return replace(fit.treatment, weights=weights, stand_ins=None)
    weights = np.where(wild, 0.0, 1.0 if weights is None else weights)
    return replace(fit.treatment, weights=weights, stand_ins=fit.model.unscaled(rows.predicted[wild]))


def _on_all_rows(fit: PilotFit, weighting: Weighting) -> Treatment:
    """Carry what was found in the pilot's sample over to all training rows."""
    pilot, has_wild = fit.pilot, fit.set_aside.any()
    if weighting == Weighting.EQUAL and not has_wild:
        return fit.treatment
    rows = Residuals.of(fit.model, pilot.dataset, pilot.training_rows)
    rows.predicted[pilot.sample] = fit.residuals.predicted
    rows.values[pilot.sample] = fit.residuals.values
    levels = fit.levels_of(rows)
    levels[pilot.sample] = fit.levels
    wild = _are_wild(fit, rows, levels) if has_wild else np.zeros(len(levels), bool)
    wild[pilot.sample] = fit.set_aside
    weights = None if weighting == Weighting.EQUAL else _inverse_variances(levels)
    return replace(_treated(fit, rows, wild, weights), weighting=weighting)
