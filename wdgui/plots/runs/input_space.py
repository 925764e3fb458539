"""The range of each input, and the prediction along one input with the others held: a conditional profile."""

from dataclasses import dataclass, field, replace

import numpy as np

from wdgui.analysis.importance import Input, inputs_of
from wdgui.data.places import locate
from wdgui.plots.columns import as_learned
from wdgui.plots.description import Axis
from wdgui.plots.runs.catalogue import target_plots
from wdgui.plots.runs.contours import Surface
from wdgui.plots.runs.profile import Profile
from wdgui.prediction.predictor import Predictor
from wdgui.run.record import Run
from wdgui.tables.waveforms import spread_rows
from wdgui.words import with_unit

STOPS, SAMPLE_ROWS = 61, 500


@dataclass(frozen=True, eq=False)
class InputRange:
    """A number's value, a series' latest value, a category's code, or the number of one of `curves`."""

    input: Input
    stops: np.ndarray
    start: float
    curves: np.ndarray | None = None  # measured ones, since a made-up curve would mean nothing
    names: tuple[str, ...] = ()  # of the curves, or of the categories
    axis: Axis = field(default_factory=Axis)  # along which the stops lie evenly
    two_valued: bool = False  # a factor at two levels, between which nothing was measured

    @property
    def is_continuous(self) -> bool:
        return not self.names and self.stops[0] < self.stops[-1]

    @property
    def labelled_axis(self) -> Axis:
        return replace(self.axis, label=with_unit(self.input.name, self.input.unit)).around([self.stops])

    def set_in(self, rows: np.ndarray, values: np.ndarray) -> None:
        """Set this input in raw rows. A series keeps its shape: all its lags move with the latest."""
        own = rows[:, self.input.places]
        if self.curves is not None:
            own[:] = self.curves[values.astype(int)]
        elif self.input.labels:  # a switch that is thrown has been so all along
            own[:] = np.where(own[:, :1] == values[:, None], own, values[:, None])
        else:
            own[:] = own - own[:, :1] + values[:, None]


@dataclass(frozen=True, eq=False)
class InputSpace:
    run: Run
    ranges: tuple[InputRange, ...]
    row: np.ndarray  # the raw inputs with every input at its start
    origin: str  # which row that is

    @classmethod
    def of(cls, run: Run, target: int, place: int | None = None) -> "InputSpace":
        """Start at a row of the dataset, or at a typical one: a real row lies where the model has seen data.

        Measured curves are put in the order of `target`.
        """
        dataset, model = run.dataset, run.model
        training = np.flatnonzero(~dataset.test)
        places = training[spread_rows(len(training), SAMPLE_ROWS)]
        places = places if place is None else np.union1d(places, [place])
        sample = model.complete(dataset.inputs_at(places))
        scaled = model.scaled(sample)
        typical = np.abs(scaled - np.median(scaled, axis=0)).sum(axis=1).argmin()
        start = int(typical if place is None else np.searchsorted(places, place))
        columns = model.features.input_columns(dataset.table, dataset.rows[training])
        spans = [_span(column) for column in columns]
        order = np.argsort(run.evaluation.predicted[places, target_plots(run.history).output(target)], kind="stable")
        chosen = order[np.union1d(spread_rows(len(order), STOPS), np.flatnonzero(order == start))]
        names, ranges = tuple(row_name(run, each) for each in places[chosen]), []
        for each in inputs_of(model.features):
            value, (low, high, two_valued) = float(sample[start, each.places.start]), spans[each.places.start]
            is_switch = two_valued and (low, high) == (0, 1)
            if is_switch and not (each.labels or each.waveform):
                each = replace(each, labels=("0", "1"))
            if each.waveform:
                value = float(np.argmax(chosen == start))
                ranges.append(
                    InputRange(each, np.arange(len(chosen), dtype=float), value, sample[chosen, each.places], names)
                )
            elif each.labels:
                value = np.clip(np.round(value), 0, len(each.labels) - 1)
                ranges.append(InputRange(each, np.arange(len(each.labels), dtype=float), value, names=each.labels))
            else:
                axis = as_learned(run, each.places.start, Axis(), sample[:, each.places.start])
                axis = axis if np.isfinite(axis.positions([low, value])).all() else Axis()
                ranges.append(InputRange(each, axis.spaced(low, high, STOPS), value, axis=axis, two_valued=two_valued))
        return cls(run, tuple(ranges), sample[start], row_name(run, places[start]))

    def profiles(self, values: tuple[float, ...], wanted: list[int]) -> list[Profile]:
        """Return the prediction along each wanted input, with the others at `values`."""
        row, profiles = self._row_at(values), []
        for index in wanted:
            varied, value = self.ranges[index], values[index]
            reached = varied.axis.spaced(min(varied.stops[0], value), max(varied.stops[-1], value), len(varied.stops))
            stops = np.union1d(varied.stops if varied.names else reached, [value])
            rows = row.repeat(len(stops), axis=0)
            varied.set_in(rows, stops)
            profile = Profile.of(self.run, varied.input, stops, rows, int(np.searchsorted(stops, value)))
            profiles.append(replace(profile, scale=varied.axis))
        return profiles

    def surface(self, values: tuple[float, ...], across: int, upright: int) -> Surface:
        """Return the prediction over two inputs that are numbers, with the others at `values`."""
        x, y, model, predictor = self.ranges[across], self.ranges[upright], self.run.model, Predictor(self.run)
        grid = np.meshgrid(x.stops, y.stops)
        rows = self._row_at(values).repeat(grid[0].size, axis=0)
        for varied, own in zip((x, y), grid, strict=True):
            varied.set_in(rows, own.ravel())
        names = (name for name, _ in model.likelihood.outputs(model.features))
        outputs = dict(zip(names, predictor.mean(rows).T.reshape(-1, *grid[0].shape), strict=True))
        outside, current = predictor.outside(rows).reshape(grid[0].shape), (values[across], values[upright])
        return Surface(self.run, (x.labelled_axis, y.labelled_axis), (x.stops, y.stops), outputs, outside, current)

    def _row_at(self, values: tuple[float, ...]) -> np.ndarray:
        row = self.row[None].copy()
        for varied, value in zip(self.ranges, values, strict=True):
            if value != varied.start:
                varied.set_in(row, np.array([value]))
        return row


def _span(column: np.ndarray) -> tuple[float, float, bool]:
    """Return the lowest and the highest value, and whether there are no others."""
    low, high = np.fmin.reduce(column), np.fmax.reduce(column)
    return low, high, not ((column > low) & (column < high)).any()


def row_name(run: Run, place: int) -> str:
    table, row = locate(run.dataset, place)
    return f"{'row' if table is run.dataset.table else 'test row'} {row + 1:,}"
