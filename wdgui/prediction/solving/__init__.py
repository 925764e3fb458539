"""Asking a model backwards: which inputs give a value, or the best one within limits."""

from dataclasses import replace

import numpy as np

from wdgui.analysis.solutions import Answer, Goal, Relation, Solution
from wdgui.errors import UserError
from wdgui.model.threads import one_matrix_thread
from wdgui.prediction.solving.inverse import inverse, is_invertible
from wdgui.prediction.solving.question import Fix, Want, parsed
from wdgui.prediction.solving.search import Search
from wdgui.prediction.solving.space import Space, why_unsolvable
from wdgui.run.record import Run

__all__ = ["Fix", "Want", "solve", "why_unsolvable"]


def solve(run: Run, want: Want, fix: Fix = None) -> Answer:
    """`want` holds texts such as "yield=max", "impurity<2" or "signal=3;4.5", and `fix` the inputs that are held."""
    whole = Space.of(run)
    goals, fixed = parsed(whole, want, fix)
    space = replace(whole, fixed=fixed)
    ranges = {each.name: (each.low, each.high) for each in space.free if each.is_continuous}
    values = [goal for goal in goals if goal.relation == Relation.EQUAL]
    are_readings = len({goal.name for goal in values}) < len(values)
    with one_matrix_thread(), np.errstate(all="ignore"):
        search = Search(space, goals)
        readings = tuple((goal, _read(space, goals, goal)) for goal in values if are_readings)
        if readings:
            solutions = tuple(each for _, found in readings for each in found)
        else:
            solutions = inverse(search) if is_invertible(search) else search.solutions()
        nearest = None if solutions else search.nearest()
    endless = bool(solutions) and not search.extremum and len(ranges) > len(search.equalities)
    return Answer(goals, tuple(fixed), ranges, solutions, nearest, endless, readings)


def _read(space: Space, goals: tuple[Goal, ...], reading: Goal) -> tuple[Solution, ...]:
    """Solve for one of a target's several values, as if the others had not been given."""
    others = (goal for goal in goals if (goal.name, goal.relation) != (reading.name, Relation.EQUAL))
    if not is_invertible(search := Search(space, (reading, *others))):
        raise UserError("Several values can be read back only from one target to one number; fix the others.", "want")
    return inverse(search)
