"""Reading a calibration inversely: every value of the one free number at which a target has the wanted value."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from wdgui.analysis.solutions import Goal, Interval, Solution
from wdgui.prediction.predictor import Predictor
from wdgui.prediction.solving.search import Search
from wdgui.prediction.solving.space import Space

STOPS, FINER_STOPS, REFINEMENTS = 1001, 33, 5
BEYOND = 0.5  # of the training range, at each end: how far an interval is followed
MOST_COMBINATIONS, MOST_ROOTS = 30, 50

Curve = Callable[[np.ndarray], np.ndarray]  # of positions


def is_invertible(search: Search) -> bool:
    combinations = math.prod(len(each.levels) or 1 for each in search.space.free)
    one_each = len(search.continuous) == len(search.values) == len(search.equalities) == 1
    return one_each and combinations <= MOST_COMBINATIONS


def inverse(search: Search) -> tuple[Solution, ...]:
    """Return the solutions for each combination of the free categories; those among the training rows, if any are."""
    space = search.space
    found: list[Solution] = []
    levels = [each.positions(np.array(each.levels)) if each.levels else [0.0] for each in space.free]
    for start in product(*levels):
        found += _Transect(space, np.array(start), int(search.continuous[0]), search.equalities[0]).solutions()
    found = [each for each in found if all(_excess(goal, each) <= 0 for goal in search.limits)]
    if extremum := search.extremum:
        found.sort(key=lambda each: _excess(extremum, each))
    return tuple([each for each in found if not each.outside_range] or found)


def _excess(goal: Goal, solution: Solution) -> float:
    return float(goal.excess(np.array((solution.inputs | solution.predicted)[goal.name])))


class _Transect:
    """The points that differ from `start` in the variable at `place` only."""

    def __init__(self, space: Space, start: np.ndarray, place: int, goal: Goal) -> None:
        self._space, self._start, self._place, self._goal = space, start, place, goal
        self._stops = np.linspace(-BEYOND, 1 + BEYOND, STOPS)

    def solutions(self) -> Iterator[Solution]:
        """Beyond the training values, a root counts only within the training domain's small margin."""
        space, stops, errors = self._space, self._stops, self._error(self._stops)
        crossed = np.flatnonzero(np.diff(errors > 0) & np.isfinite(np.diff(errors)))
        for index in crossed[:MOST_ROOTS]:
            root = _crossing(self._error, stops[index], stops[index + 1])
            solution = space.solution(self._points(np.array([root]))[0])
            if 0 <= root <= 1 or not solution.outside_range:
                has_band = self._goal.name in solution.measurement_intervals
                intervals = {space.free[self._place].name: self._interval(root)} if has_band else {}
                yield replace(solution, input_intervals=intervals)

    def _interval(self, root: float) -> Interval:
        """Return the stretch around a root where the wanted value lies within the band of a new measurement."""
        ends = []
        for side in (self._stops[self._stops < root][::-1], self._stops[self._stops > root]):
            stops = np.append(root, side)
            beyond = np.flatnonzero(~(self._beyond_band(stops)[1:] <= 0))
            ends.append(_crossing(self._beyond_band, *stops[beyond[0] :][:2]) if len(beyond) else stops[-1])
        low, high = self._space.free[self._place].values(np.array(ends)).tolist()
        return low, high

    def _points(self, positions: np.ndarray) -> np.ndarray:
        points = np.tile(self._start, (len(positions), 1))
        points[:, self._place] = positions
        return points

    def _error(self, positions: np.ndarray) -> np.ndarray:
        return self._space.quantities(self._points(positions))[self._goal.name] - self._goal.value

    def _beyond_band(self, positions: np.ndarray) -> np.ndarray:
        space, value = self._space, self._goal.value
        _, low, high = Predictor(space.run).limits(space.inputs(self._points(positions)))
        return np.maximum(low - value, value - high)[:, space.outputs.index(self._goal.name)]


def _crossing(curve: Curve, first: float, last: float) -> float:
    """Return where a curve first changes its sign between two positions, by ever finer grids."""
    for _ in range(REFINEMENTS):
        stops = np.linspace(first, last, FINER_STOPS)
        index = np.argmax(np.diff(curve(stops) <= 0))
        first, last = stops[index : index + 2]
    return (first + last) / 2
