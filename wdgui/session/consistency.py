"""Whether the parts of a stored record agree, so that damage is found on opening and not at some later use."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import singledispatch

import numpy as np

from wdgui.data.columns.calendar import MOST_HARMONICS, PERIODS
from wdgui.data.dataset import Dataset
from wdgui.data.features import Features
from wdgui.data.filling import fillable
from wdgui.data.recipe.derived import formulas_of
from wdgui.model.classification import FALSE_RATES, Classification
from wdgui.model.likelihoods import TargetKind
from wdgui.model.members import Committee, Linear, PartialLeastSquares, Polynomial
from wdgui.model.members.linear import NAMES
from wdgui.model.members.wide import WideArchitecture
from wdgui.model.model import Model
from wdgui.model.network import ACTIVATIONS, SILU, SOFTMAX
from wdgui.model.transforms import Logarithm, Scaling, applied
from wdgui.model.transforms.encoding import Indicators
from wdgui.model.transforms.scaling import WORDS
from wdgui.model.transforms.waveform import WaveformSteps
from wdgui.model.treatment import Treatment, Weighting
from wdgui.run.history import Curve, Estimates, Evidence, Minima, Trace
from wdgui.run.record import Run, Training
from wdgui.settings import DatasetSettings
from wdgui.tables.hdf5 import Damaged
from wdgui.tables.table import Column, Table

SAMPLE_ROWS = 200  # that are tried for gaps, since every save opens every run
LONGEST_STEP = 1e12  # seconds
ANY = None  # length of an axis
NUMBERS, WHOLE, MARKS = "fiu", "i", "b"


def _require(holds: object, what: str) -> None:
    if not holds:
        raise Damaged(f"{what} and the rest do not agree")


def _shaped(what: str, array: np.ndarray | None, *shape: int | None, kinds: str = NUMBERS) -> None:
    if array is not None:
        fits = all(wanted in (ANY, length) for wanted, length in zip(shape, array.shape, strict=False))
        _require(fits and array.ndim == len(shape) and array.dtype.kind in kinds, what)


def _alike(what: str, first: np.ndarray, *others: np.ndarray) -> None:
    for array in (first, *others):
        _shaped(what, array, first.size)


def _within(what: str, places: np.ndarray | Iterable[int], count: int) -> None:
    places = places if isinstance(places, np.ndarray) else np.array(list(places))
    _require(((places >= 0) & (places < count)).all(), what)


@singledispatch
def check(record: object) -> None:
    """Raise Damaged for a record that contradicts itself. The records within it have been checked."""


@check.register
def _column(column: Column) -> None:
    _shaped("a column", column.values, ANY, kinds=NUMBERS + "MO")


@check.register
def _table(table: Table) -> None:
    _require(len({len(column.values) for column in table.columns}) == 1, "a column's length")
    recipe = table.recipe
    _require(len(recipe.joined) == len(recipe.joined_from), "the joined columns")
    _require(len({len(column.values) for column in recipe.reference}) < 2, "the joined table")
    _require(all(map(table.find, filter(None, (recipe.label, recipe.key)))) or not recipe.reference, "the join's key")


@check.register
def _features(features: Features) -> None:
    inputs = len(features.inputs)
    _require(0 < len(features.targets) == len(features.target_units), "the targets")
    _require(0 < inputs == len(features.input_units), "the inputs")
    _require(not features.classes or (len(features.targets) == 1 and len(features.classes) > 1), "the classes")
    DatasetSettings(lags=features.lags, horizon=features.horizon, target_lags=features.target_lags)
    _require(0 <= features.step < math.inf, "the time step")
    _require(not features.lags or all(features.layout.lags), "the lags")
    _require(
        all(each.name in PERIODS and 0 < each.harmonics <= MOST_HARMONICS for each in features.cycles), "the calendar"
    )
    _require(len(features.days_off) <= 2 and set(features.days_off) <= set(range(7)), "the days off")
    _within("a category's place", (each.place for each in features.categories), inputs)
    for block in features.waveforms:
        _require(0 <= block.start < block.start + block.length <= inputs, "a waveform's place")
        _require(len(block.axis) in (0, block.length), "a waveform's axis")


@check.register
def _dataset(dataset: Dataset) -> None:
    count, features = dataset.rows.size, dataset.features
    for rows in (dataset.rows, dataset.excluded_test):
        if rows is not None:
            _shaped("the rows", rows, ANY, kinds=WHOLE)
            _within("the rows", rows, sum(map(len, dataset.tables)))
    _shaped("the test rows", dataset.test, count, kinds=MARKS)
    _require(not dataset.test.all(), "the test rows")
    _shaped("the groups", dataset.grouping.groups, count, kinds=WHOLE)
    _shaped("the ends", dataset.grouping.ends, count, kinds=MARKS)
    _shaped("the folds", dataset.folds, ANY, count, kinds=MARKS)
    formulas_of(dataset.table)
    for table in dataset.tables:
        _require(all(map(table.find, (*features.inputs, *features.targets))), "the columns' names")
        time = table.find(features.time)
        _require(not time or time.kind != "time" or features.step < LONGEST_STEP, "the time step")
    sample = np.arange(0, count, 1 + count // SAMPLE_ROWS)
    gaps = (~np.isfinite(dataset.inputs_at(sample))).sum(axis=1)
    _require((fillable(gaps, features.width) if features.fills else gaps == 0).all(), "the rows in use")


@check.register
def _committee(committee: Committee) -> None:
    shape = committee.architecture
    _require(not isinstance(shape, WideArchitecture) or shape.features > 0, "the periodic features")
    hidden = (SILU,) if isinstance(shape, WideArchitecture) else ACTIVATIONS
    _require(shape.activation in hidden and shape.output_activation in (*ACTIVATIONS, SOFTMAX), "an activation")
    _require(shape.hidden and min(shape.inputs, *shape.hidden, shape.outputs) > 0, "a layer's size")
    _shaped("the weights", committee.weights, ANY, shape.size)
    _require(committee.count, "the weights")


@check.register
def _linear(linear: Linear) -> None:
    _require(linear.activation in NAMES, "an activation")
    _shaped("the weights", linear.weights, ANY, ANY)


@check.register
def _partial_least_squares(member: PartialLeastSquares) -> None:
    _linear(Linear(member.weights, member.activation))


@check.register
def _polynomial(member: Polynomial) -> None:
    _linear(Linear(member.weights, member.activation))
    _require(member.inputs > 0 and member.degree in Polynomial.orders(10**9, member.inputs), "the polynomial")


@check.register
def _logarithm(logarithm: Logarithm) -> None:
    _shaped("the logarithms", logarithm.places, len(logarithm.floors), kinds=WHOLE)
    _within("the logarithms", logarithm.places, logarithm.width)


@check.register
def _treatment(treatment: Treatment) -> None:
    _shaped("the rows' weights", treatment.weights, ANY)
    _shaped("the wild readings", treatment.stand_ins, len(treatment.wild), ANY)
    _require(treatment.weights is not None or treatment.weighting == Weighting.EQUAL, "the rows' weights")


@check.register
def _scaling(scaling: Scaling) -> None:
    _alike("the scaling", scaling.mean, scaling.scale)
    _require(np.isfinite(scaling.mean).all() and (scaling.scale > 0).all() and scaling.method in WORDS, "the scaling")


@check.register
def _indicators(indicators: Indicators) -> None:
    _alike("the categories", indicators.codes, indicators.shares)
    _require(((indicators.shares >= 0) & (indicators.shares <= 1)).all(), "the categories' shares")


@check.register
def _steps(steps: WaveformSteps) -> None:
    _require(math.isfinite(steps.anchor) and (steps.centre is None) == (steps.projection is None), "a waveform step")
    if steps.centre is not None:
        _shaped("the mean curve", steps.centre, ANY)
        _shaped("the components", steps.projection, len(steps.centre), ANY)


@check.register
def _model(model: Model) -> None:
    features, encoding = model.features, model.encoding
    fills = model.filling.fills if model.filling else None
    _shaped("the fills", fills, features.width)
    _require(not features.fills if fills is None else np.isfinite(fills).all(), "the fills")
    _require([c.place for c in encoding.categories] == [c.place for c in features.categories], "the categories")
    _require(all(each.block in features.waveforms for each in encoding.waveforms), "the waveforms")
    _require((model.likelihood.kind == TargetKind.CLASSES) == bool(features.classes), "the likelihood")
    _require(model.input_transforms and isinstance(model.input_transforms[-1], Scaling), "the scaling")
    shares = np.array([each.share for each in model.members])
    _require(model.committees and shares.any() and ((shares >= 0) & (shares < math.inf)).all(), "the members' shares")
    allowed = set(map(model.likelihood.output_activation, ACTIVATIONS))
    _require(all(each.architecture.output_activation in allowed for each in model.committees), "the outputs")
    for each in model.target_transforms:
        _shaped("the scaling", each.mean if isinstance(each, Scaling) else None, features.outputs)
    try:
        with np.errstate(all="ignore"):
            encoded = applied(model.input_transforms[:-1], np.zeros((1, features.width)))
            _shaped("the inputs' steps", encoded, 1, len(model.input_scaling.mean))
            for member in model.members:
                _shaped("the outputs", member.predict(encoded), 1, features.outputs)
    except (ValueError, IndexError, ArithmeticError) as error:
        raise Damaged("the inputs' steps and the rest do not agree") from error


@check.register
def _training(training: Training) -> None:
    _require(0 <= training.lambda_ < math.inf, "λ")
    _shaped("the held-out rows", training.held_out, ANY, ANY, kinds=MARKS + "u")  # a checkpoint packs them
    _require(all(array.dtype.kind in NUMBERS + MARKS for array in training.state.values()), "the optimizer's state")


@check.register
def _curve(curve: Curve) -> None:
    _alike("a learning curve", curve.epochs, curve.training, curve.validation, curve.weight_norm)
    _shaped("a learning curve", curve.lambda_, len(curve.epochs) if curve.lambda_.size else 0)


@check.register
def _minima(minima: Minima) -> None:
    _alike("the minima", minima.epochs, minima.weight_norm)


@check.register
def _estimates(estimates: Estimates) -> None:
    _alike("the estimates of λ", estimates.lambda1, estimates.lambda2)


@check.register
def _evidence(evidence: Evidence) -> None:
    _alike("the evidence", evidence.epochs, evidence.gamma, evidence.log_lambda)


@check.register
def _trace(trace: Trace) -> None:
    _shaped("the trace", trace.log_lambda, ANY)
    _shaped("the trace", trace.training, len(trace.log_lambda), ANY)
    _shaped("the trace", trace.validation, *trace.training.shape)
    _require(trace.training.size, "the trace")


@check.register
def _classification(result: Classification) -> None:
    _shaped("the confusion matrix", result.confusion, ANY, ANY)
    count = len(result.confusion)
    _shaped("the confusion matrix", result.confusion, count, count)
    _shaped("the histograms", result.histograms, count, ANY)
    if point := result.working_point:
        _require(0 <= point.positive < count and 0 <= point.threshold <= 1 and point.negatives >= 0, "the threshold")
    for measures in (result.model, result.logistic):
        _shaped("the ROC curves", measures.roc, count, len(FALSE_RATES))


@check.register
def _run(run: Run) -> None:
    dataset, evaluation, features = run.dataset, run.evaluation, run.model.features
    _require(replace(features, sentinels=dataset.features.sentinels) == dataset.features, "the model's columns")
    rows, trained = len(dataset.rows), int((~dataset.test | evaluation.before_refit).sum())
    _shaped("the held-out rows", run.training.held_out, ANY, trained, kinds=MARKS)
    _shaped("the held-out predictions", run.training.predictions, trained, features.outputs)
    _shaped("the rows' weights", run.training.treatment.weights, trained)
    _within("the logarithms", run.training.treatment.log_inputs, features.width)
    _within("the logarithms", (*run.training.treatment.log_targets, *run.model.log_targets), features.outputs)
    _shaped("the wild readings", evaluation.wild, rows, kinds=MARKS)
    _shaped("the predictions", evaluation.predicted, rows, features.outputs)
    _shaped("the scored rows", evaluation.scored, rows, kinds=MARKS)
    _require(evaluation.scored.any(), "the scored rows")
    _require(type(run.history.likelihood) is type(run.model.likelihood), "the likelihood")
    _require(len(evaluation.results) == len(features.targets), "the scores")
    for result, target in zip(evaluation.results, features.targets, strict=True):
        if isinstance(result, Classification):
            _require(len(result.confusion) == len(features.classes), "the classes")
            _require(result.working_point == run.model.working_point, "the working point")
        else:
            _require(result.target == target and not features.classes, "the scores")
    for measures in (evaluation.with_excluded, evaluation.coverage):
        _require(len(measures) in (0, len(features.targets)), "the scores")
