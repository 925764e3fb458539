"""All that a report has to compute."""

from dataclasses import dataclass

from wdgui.model.importance import Importance, importance
from wdgui.plots.classes import classes_of
from wdgui.plots.profile import Profile, fitted_curve
from wdgui.prediction.predictor import Predictor
from wdgui.run.record import Run
from wdgui.run.reproduce import Recipe


@dataclass(frozen=True, eq=False)
class Contents:
    """`coverage` holds, for each target, the share of the test rows within their 95% prediction intervals."""

    run: Run
    recipe: Recipe
    importance: Importance
    coverage: tuple[float, ...]
    interval_note: str  # why there are no intervals
    curve: Profile | None  # where there is one input


def gather(run: Run) -> Contents:
    if len(run.evaluation.scores) == 2:
        classes_of(run)  # it is kept, so that drawing need not sort the rows
    predictor = Predictor.of(run)
    ranked = importance(run.model, run.dataset, run.evaluation)
    return Contents(run, Recipe.of(run, folders=False), ranked, predictor.coverage(), predictor.note, fitted_curve(run))
