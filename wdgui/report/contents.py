"""All that a report has to compute."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from wdgui.analysis.importance import Importance, importance
from wdgui.analysis.solutions import Answer
from wdgui.plots.description import Plot
from wdgui.plots.predictions import forecasts_of
from wdgui.plots.runs.curve_map import map_of
from wdgui.plots.runs.outputs import classes_of
from wdgui.plots.runs.profile import Profile, fitted_curve
from wdgui.run.record import Run
from wdgui.studies.sweep.comparison import Comparison
from wdgui.text.reproduce import Reproduction


@dataclass(frozen=True, eq=False)
class Contents:
    """`coverage` holds, for each target, the share of the test rows within their 95% prediction intervals."""

    run: Run
    recipe: Reproduction
    importance: Importance
    coverage: tuple[float, ...]
    interval_note: str  # why there are no intervals
    curve: Profile | None  # where there is one input
    compared: tuple[Run, ...] = ()  # with the run itself, the lowest validation error first
    answer: Answer | None = None  # what was solved for
    methods: Comparison = field(default_factory=Comparison)  # with the runs that differ only by their method
    forecasts: Sequence[Plot] = ()  # of a series, for each target


def gather(run: Run, others: Sequence[Run] = (), answer: Answer | None = None) -> Contents:
    """Those of `others` that have the run's rows and split are listed beside it."""
    if len(run.evaluation.scores) == 2:
        classes_of(run)  # it is kept, so that drawing need not sort the rows
    if run.model.features.waveforms:
        map_of(run)  # likewise
    ranked = importance(run.model, run.dataset, run.evaluation)
    recipe, coverage = Reproduction.of(run, folders=False), run.calibration.coverage()
    compared, methods = _compared(run, others), Comparison.among(run, others)
    if set(compared) <= set(methods.runs):  # they would be listed twice
        compared = ()
    curve, note = fitted_curve(run), run.calibration.note
    return Contents(run, recipe, ranked, coverage, note, curve, compared, answer, methods, forecasts_of(run))


def _compared(run: Run, others: Sequence[Run]) -> tuple[Run, ...]:
    refit = run.evaluation.before_refit  # its validation rows are not those of a run that kept the test rows out
    alike = {each for each in others if each.evaluation.before_refit == refit and each.is_comparable(run)}
    ranked = sorted(alike | {run}, key=lambda each: (each.training.validation_error, each.name))
    return tuple(ranked) if ranked[1:] else ()
