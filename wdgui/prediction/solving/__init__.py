"""Asking a model backwards: which inputs give a value, or the best one within limits."""

from dataclasses import replace

import numpy as np

from wdgui.analysis.solutions import Answer
from wdgui.model.threads import one_matrix_thread
from wdgui.prediction.solving.inverse import inverse, is_invertible
from wdgui.prediction.solving.question import Fix, Want, parsed
from wdgui.prediction.solving.search import Search
from wdgui.prediction.solving.space import Space, why_unsolvable
from wdgui.run.record import Run

__all__ = ["Fix", "Want", "solve", "why_unsolvable"]


def solve(run: Run, want: Want, fix: Fix = None) -> Answer:
    """`want` holds texts such as "yield=max" and "impurity<2", and `fix` the inputs that are not free."""
    whole = Space.of(run)
    goals, fixed = parsed(whole, want, fix)
    space = replace(whole, fixed=fixed)
    ranges = {each.name: (each.low, each.high) for each in space.free if each.is_continuous}
    with one_matrix_thread(), np.errstate(all="ignore"):
        search = Search(space, goals)
        solutions = inverse(search) if is_invertible(search) else search.solutions()
        nearest = None if solutions else search.nearest()
    endless = bool(solutions) and not search.extremum and len(ranges) > len(search.equalities)
    return Answer(goals, tuple(fixed), ranges, solutions, nearest, endless)
