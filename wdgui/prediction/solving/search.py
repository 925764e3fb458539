"""Seeking inputs by differential evolution (Storn and Price, 1997), which needs no smooth edge of the training domain.

A point among the training rows beats one away from them; then the one that misses the limits by less; then the better.
"""

from functools import cached_property

import numpy as np

from wdgui.analysis.solutions import Goal, Relation, Solution
from wdgui.errors import UserError
from wdgui.prediction.solving.space import Space

POPULATION, RANDOM_STARTS, ELITE = 100, 500, 20
FEWEST_GENERATIONS, GENERATIONS_AN_INPUT, MOST_GENERATIONS = 50, 7, 300
FIRST_SLACK, LAST_SLACK = 0.3, 1e-3  # within which a value counts as met while the population evolves, in deviations
TOLERANCE = 1e-7  # the same, for a solution
NEWTON_STEPS, DIFFERENCE, LONGEST_STEP = 10, 1e-6, 0.25
MOST_EXAMPLES, DISTINCT, UNLIKE = 5, 1e-3, 0.2  # the last two are distances between points


class Search:
    """The same question always gets the same answer."""

    def __init__(self, space: Space, goals: tuple[Goal, ...]) -> None:
        self.space, self.goals = space, goals
        self.extremum = next((goal for goal in goals if goal.is_extremum), None)
        self.values = [goal for goal in goals if goal.relation == Relation.EQUAL]
        dependences = [Goal(name, Relation.EQUAL) for name in space.dependences]
        self.equalities = self.values + dependences
        self.limits = [goal for goal in goals if goal.is_limit]
        self.continuous = np.flatnonzero([each.is_continuous for each in space.free])
        self._rng = np.random.default_rng(0)
        rows = space.points(space.sample)
        between = rows[self._rng.integers(len(rows), size=(2, RANDOM_STARTS))].mean(axis=0)
        self._starts = np.vstack([rows, between, self._rng.random(between.shape)]).clip(0, 1)
        self._centre = rows.mean(axis=0)
        quantities = space.quantities(self._starts)
        if not np.isfinite(quantities[space.outputs[0]]).any():
            raise UserError("The model gives no number for the fixed values; check them.", "fix")
        self._scales = {goal: float(np.nanstd(quantities[goal.name])) or 1.0 for goal in goals}
        self._scales |= dict.fromkeys(dependences, 1.0)

    def solutions(self) -> tuple[Solution, ...]:
        """Return the optimum; or, where values are wanted and no optimum, distinct points that give them."""
        points = self._evolved
        if self.equalities:
            points = self._projected(np.vstack([points, self._ranked_starts]))
        outside, missed, objective = self._ranks(points, TOLERANCE)
        found = np.flatnonzero((missed == 0) & (outside <= self._has_no_support))
        points = points[found[np.lexsort((objective[found], outside[found]))]]
        if self.extremum or not self.values:
            return tuple(map(self.space.solution, points[:1]))
        if len(self.continuous) > len(self.equalities):
            return tuple(map(self.space.solution, self._apart(points, UNLIKE)[:MOST_EXAMPLES]))
        return tuple(map(self.space.solution, self._apart(points, DISTINCT)))

    def nearest(self) -> Solution:
        return self.space.solution(self._best(self._evolved, 0)[0])

    @cached_property
    def _ranked_starts(self) -> np.ndarray:
        return self._best(self._starts, FIRST_SLACK)[:POPULATION]

    @cached_property
    def _has_no_support(self) -> bool:
        """Tell whether the fixed values leave no point among the training rows."""
        return bool(self.space.outside(self._evolved).all())

    @cached_property
    def _evolved(self) -> np.ndarray:
        points, rng = self._ranked_starts.copy(), self._rng
        count = min(FEWEST_GENERATIONS + GENERATIONS_AN_INPUT * points.shape[1], MOST_GENERATIONS)
        outside, (errors, excess, objective) = self.space.outside(points), self._measures(points)
        for slack in np.geomspace(FIRST_SLACK, LAST_SLACK, count):
            missed = _missed(errors, excess, slack)
            leaders = points[rng.choice(np.lexsort((objective, missed, outside))[:ELITE], len(points))]
            one, other = points[rng.integers(len(points), size=(2, len(points)))]
            steps = rng.uniform(0.4, 1, (len(points), 1)) * (leaders - points + one - other)
            crossed = rng.random(points.shape) < rng.choice([0.3, 1], (len(points), 1))
            trials = (points + steps * crossed).clip(0, 1)
            measures = self._measures(trials)
            own = _missed(*measures[:2], slack)
            better = (own < missed) | ((own == missed) & (measures[2] <= objective))
            strays = np.ones(len(points), bool)
            if (judged := better | outside).any():
                strays[judged] = self.space.outside(trials[judged])
            wins = np.where(strays == outside, better, outside)
            for kept, new in zip(
                (points, outside, errors, excess, objective), (trials, strays, *measures), strict=True
            ):
                kept[wins] = new[wins]
        return points

    def _measures(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the largest error in a wanted value, the largest excess over a limit, and the objective.

        Without an optimum, the objective is to lie in the middle of the data, or else far within the limits.
        """
        quantities = self.space.quantities(points)

        def worst(goals: list[Goal]) -> np.ndarray:
            excesses = [goal.excess(quantities[goal.name]) / self._scales[goal] for goal in goals]
            return np.max([np.full(len(points), -np.inf), *excesses], axis=0)

        errors, excess = worst(self.equalities), worst(self.limits)
        objective = np.square(points - self._centre).sum(axis=1) if self.values else excess
        objective = worst([self.extremum]) if self.extremum else objective
        unknown = ~np.isfinite(quantities[self.space.outputs[0]])
        return (
            np.where(unknown, np.inf, errors),
            np.where(unknown, np.inf, excess),
            np.where(unknown, np.inf, objective),
        )

    def _ranks(self, points: np.ndarray, slack: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        errors, excess, objective = self._measures(points)
        return self.space.outside(points), _missed(errors, excess, slack), objective

    def _best(self, points: np.ndarray, slack: float) -> np.ndarray:
        return points[np.lexsort(self._ranks(points, slack)[::-1])]

    def _projected(self, points: np.ndarray) -> np.ndarray:
        """Move points onto the wanted values by Gauss–Newton steps. An input that reaches an end stays there."""
        points, moving = points.copy(), np.arange(len(points))
        shifts = DIFFERENCE * np.eye(points.shape[1] + 1, points.shape[1], -1)[np.append(0, self.continuous + 1)]
        for step in range(NEWTON_STEPS if len(self.continuous) else 0):
            quantities = self.space.quantities((points[moving, None] + shifts).reshape(-1, points.shape[1]))
            errors = np.array([(quantities[goal.name] - goal.value) / self._scales[goal] for goal in self.equalities])
            errors = np.nan_to_num(errors.reshape(len(errors), len(moving), -1), posinf=0, neginf=0).transpose(1, 0, 2)
            cells = np.ix_(moving, self.continuous)
            movable = ((points[cells] > 0) & (points[cells] < 1)) | (step == 0)
            jacobians = (errors[..., 1:] - errors[..., :1]) / DIFFERENCE * movable[:, None]
            steps = (np.linalg.pinv(jacobians) @ errors[..., :1])[..., 0]
            steps /= np.maximum(np.abs(steps).max(axis=1, keepdims=True) / LONGEST_STEP, 1)
            points[cells] = (points[cells] - steps).clip(0, 1)
            if not len(moving := moving[np.abs(errors[..., 0]).max(axis=1) > TOLERANCE]):
                break
        return points

    def _apart(self, points: np.ndarray, distance: float) -> list[np.ndarray]:
        """Return, in their order, those points that are not near an earlier one."""
        points, kept = self.space.points(self.space.rows(points)), []  # each level has one position
        while len(points):
            kept.append(points[0])
            points = points[np.abs(points - points[0]).max(axis=1) > distance]
        return kept


def _missed(errors: np.ndarray, excess: np.ndarray, slack: float) -> np.ndarray:
    return np.maximum(errors - slack, 0) + np.maximum(excess, 0)
