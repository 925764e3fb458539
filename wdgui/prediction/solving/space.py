"""The inputs that can be set, and all that follows from them."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from wdgui.analysis.solutions import Interval, Solution
from wdgui.data.columns.series import numbers
from wdgui.errors import UserError
from wdgui.model.transforms.logarithm import are_log_normal, control_in
from wdgui.prediction.predictor import Predictor
from wdgui.prediction.sources import derived_inputs, inputs_from, source_names
from wdgui.run.record import Run
from wdgui.tables.waveforms import spread_rows

MOST_INPUTS, SAMPLE_ROWS = 100, 500
SPARE_ROWS, ROUNDING = 3, 0.005  # of a linear dependence: rows beyond its terms, and its residue in standard deviations
LEAST_SHARE = 0.05  # of a dependence, that the free variables must have to be able to keep it
AT_CONTROL = 1e-4  # a position that a search cannot tell from 0


def why_unsolvable(run: Run) -> str:
    features, names = run.model.features, source_names(run)
    if features.waveforms:
        return "This run takes a waveform, which cannot be solved for: a made-up curve would mean nothing."
    if features.lags:
        return "This run takes past values (lags), which cannot be set freely; train without lags to solve."
    if len(names) > MOST_INPUTS:
        return f"This run has {len(names):,} inputs, and at most {MOST_INPUTS} can be solved for; train on fewer."
    for name in names:
        if name not in features.inputs and run.dataset.table.column(name).kind == "text":
            return f'A formula needs the text in "{name}", which cannot be solved for; make that column an input too.'
    return ""


@dataclass(frozen=True, eq=False)
class Variable:
    """An input as the user sets it: a formula's own column, in place of its result.

    Its position runs from 0 to 1 over the training values, or over its `levels`, between which nothing lies.
    """

    name: str
    unit: str
    low: float
    high: float
    log: bool = False
    levels: tuple[float, ...] = ()
    labels: tuple[str, ...] = ()  # of a category, whose values number them
    zero: float | None = None  # where a dilution series has its control, on a logarithmic scale

    @classmethod
    def of(cls, run: Run, name: str, values: np.ndarray) -> "Variable":
        features, known = run.model.features, values[np.isfinite(values)]
        low, high, labels = float(known.min()), float(known.max()), features.labels.get(name, ())
        is_flag = np.isin(known, (0, 1)).all() and len(source_names(run)) > 1
        levels = tuple(np.unique(known).tolist()) if labels or is_flag or low == high else ()
        learned = name in (features.inputs[place] for place in run.training.treatment.log_inputs)
        zero = control_in(known) if learned else None
        log = (zero or low) > 0 and not levels and (learned or bool(are_log_normal(known[:, None])[0]))
        return cls(name, run.dataset.table.column(name).unit, low, high, log, levels, labels, zero)

    @property
    def is_continuous(self) -> bool:
        return not self.levels

    def values(self, positions: np.ndarray) -> np.ndarray:
        if self.levels:
            return np.take(self.levels, (positions * len(self.levels)).astype(int), mode="clip")
        if self.zero:
            return np.where(positions > AT_CONTROL, self.zero ** (1 - positions) * self.high**positions, 0)
        if self.log:
            return self.low ** (1 - positions) * self.high**positions
        return self.low * (1 - positions) + self.high * positions

    def positions(self, values: np.ndarray) -> np.ndarray:
        if self.levels:
            return (np.searchsorted(self.levels, values) + 0.5) / len(self.levels)
        if self.zero:
            return np.log(np.maximum(values / self.zero, 1)) / np.log(self.high / self.zero)
        if self.log:
            return np.log(values / self.low) / np.log(self.high / self.low)
        return (values - self.low) / (self.high - self.low)

    def number(self, shown: float | str) -> float:
        return self.labels.index(shown) if isinstance(shown, str) else shown

    def shown(self, value: float) -> float | str:
        return self.labels[int(value)] if self.labels else float(value)


@dataclass(frozen=True, eq=False)
class Space:
    """A point holds the position of each variable that is not `fixed`. A row holds the values of all."""

    run: Run
    variables: tuple[Variable, ...]
    sample: np.ndarray  # [rows, variables]: of the training rows
    fixed: dict[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, run: Run) -> "Space":
        if reason := why_unsolvable(run):
            raise UserError(reason)
        dataset, features, table = run.dataset, run.model.features, run.dataset.table
        rows = dataset.rows[run.trained & (dataset.rows < len(table))]
        inputs = dict(zip(features.inputs, features.input_columns(table, rows), strict=True))
        columns = {
            name: inputs[name] if name in inputs else numbers(table.column(name), table.source)[rows]
            for name in source_names(run)
        }
        variables = tuple(Variable.of(run, name, values) for name, values in columns.items())
        some = spread_rows(len(rows), SAMPLE_ROWS)
        sample = [np.where(np.isfinite(each[some]), each[some], np.nanmedian(each)) for each in columns.values()]
        return cls(run, variables, np.column_stack(sample))

    @cached_property
    def free(self) -> tuple[Variable, ...]:
        return tuple(each for each in self.variables if each.name not in self.fixed)

    @cached_property
    def outputs(self) -> tuple[str, ...]:
        """Return the names of the targets, or of the classes' probabilities."""
        model = self.run.model
        return tuple(name for name, _ in model.likelihood.outputs(model.features))

    @cached_property
    def dependences(self) -> dict[str, np.ndarray]:
        """Return the sums that are 0 in all training rows, as that of a mixture's shares less the whole is.

        Each has a coefficient for each variable, and then a constant.
        """
        numeric = np.array([each.is_continuous for each in self.variables]) & (self.sample.std(axis=0) > 0)
        values = np.unique(self.sample[:, numeric], axis=0)
        if not 1 < values.shape[1] <= len(values) - SPARE_ROWS:
            return {}
        mean, scale = values.mean(axis=0), values.std(axis=0)
        _, singular, axes = np.linalg.svd((values - mean) / scale, full_matrices=False)
        constant = axes[singular < ROUNDING * np.sqrt(len(values))]
        is_free = np.array([each in self.free for each in self.variables])[numeric]
        combinations, shares, _ = np.linalg.svd(constant[:, is_free], full_matrices=False)
        kept = combinations.T[shares > LEAST_SHARE] @ constant / scale
        terms = np.zeros((len(kept), len(numeric) + 1))
        terms[:, np.flatnonzero(numeric)], terms[:, -1] = kept, -kept @ mean
        return {f"<dependence {number}>": each for number, each in enumerate(terms)}

    def rows(self, points: np.ndarray) -> np.ndarray:
        values = {each.name: each.values(column) for each, column in zip(self.free, points.T, strict=True)}
        values |= {name: np.full(len(points), value) for name, value in self.fixed.items()}
        return np.column_stack([values[each.name] for each in self.variables])

    def points(self, rows: np.ndarray) -> np.ndarray:
        pairs = zip(self.variables, rows.T, strict=True)
        return np.column_stack([each.positions(column) for each, column in pairs if each in self.free])

    def inputs(self, points: np.ndarray) -> np.ndarray:
        """Return the model's raw inputs."""
        return inputs_from(self.run, self.rows(points))

    def quantities(self, points: np.ndarray) -> dict[str, np.ndarray]:
        """Return the variables, the formulas' results, the outputs and the dependences, by name."""
        rows = self.rows(points)
        inputs = inputs_from(self.run, rows)
        outputs = Predictor(self.run).mean(inputs)
        outputs[~np.isfinite(inputs).all(axis=1)] = np.nan  # where a formula has no value, none is filled in
        names = (*(each.name for each in self.variables), *self.run.model.features.inputs, *self.outputs)
        sums = {name: rows @ terms[:-1] + terms[-1] for name, terms in self.dependences.items()}
        return dict(zip(names, (*rows.T, *inputs.T, *outputs.T), strict=True)) | sums

    def outside(self, points: np.ndarray) -> np.ndarray:
        return Predictor(self.run).outside(self.inputs(points))

    def solution(self, point: np.ndarray) -> Solution:
        features, predictor = self.run.model.features, Predictor(self.run)
        row, inputs = self.rows(point[None])[0], self.inputs(point[None])
        settings = {each.name: each.shown(value) for each, value in zip(self.variables, row, strict=True)}
        settings |= {name: float(inputs[0, features.inputs.index(name)]) for name in derived_inputs(self.run)}
        found = predictor.values(inputs)
        decoded = self.run.model.likelihood.decode(features, found.values)[0].tolist()
        predicted = dict(zip((*features.targets, *self.outputs), (*decoded, *found.values[0].tolist()), strict=True))
        intervals = self._intervals(found.low, found.high), self._intervals(*predictor.curve_limits(inputs))
        return Solution(settings, predicted, bool(found.outside[0]), *intervals)

    def _intervals(self, low: np.ndarray, high: np.ndarray) -> dict[str, Interval]:
        ends = zip(self.outputs, low[0].tolist(), high[0].tolist(), strict=True)
        return {name: (lower, upper) for name, lower, upper in ends if np.isfinite(upper - lower)}
