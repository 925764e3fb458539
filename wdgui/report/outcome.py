"""The sentences of a methods paragraph that give the result."""

import math
from collections.abc import Iterator

from wdgui.analysis.evaluation import Score
from wdgui.report import references
from wdgui.report.contents import Contents
from wdgui.text import classes as class_words
from wdgui.words import counted, figure

MOST_TARGETS = 4


def outcome(contents: Contents) -> Iterator[str]:
    run = contents.run
    evaluation, basis = run.evaluation, run.evaluation.basis
    if result := evaluation.classification:
        limits = f" (95% confidence interval {class_words.interval(result)})" if math.isfinite(result.low) else ""
        yield (
            f"The {basis} accuracy was {result.model.accuracy:.1%}{limits}, against {result.logistic.accuracy:.1%} "
            f"for a logistic regression and {result.commonest:.1%} for the commonest class."
        )
    for score in evaluation.scores[:MOST_TARGETS]:
        yield _error(score, basis)
    if basis != "test" and run.settings.regularization.traits.heeds_validation:
        yield "The validation rows guided the training, so this result may be optimistic."
    if evaluation.with_excluded and run.dataset.excluded_test is not None:
        values = (f"{each:.1%}" if run.classes else figure(each) for each in evaluation.with_excluded[:MOST_TARGETS])
        yield f"With the {counted(len(run.dataset.excluded_test))} excluded from the test, it was {', '.join(values)}."
    if not (run.classes or contents.interval_note):
        shares = ", ".join(f"{share:.1%}" for share in contents.coverage[:MOST_TARGETS])
        covered = f"; they covered {shares} of the test rows" if shares else ""
        yield (
            "The 95% prediction intervals were calibrated on held-out residuals, as in conformal "
            f"prediction ({references.CONFORMAL}){covered}."
        )
    if evaluation.before_refit:
        yield (
            f"After the test, the procedure was repeated on all {len(run.dataset.rows):,} rows; the model and its "
            "decay are described as refitted, and the test result is that from before."
        )


def limits_of(score: Score) -> str:
    return f"{figure(score.low, score.rmse)} to {figure(score.high, score.rmse)}" if math.isfinite(score.low) else ""


def _error(score: Score, basis: str) -> str:
    unit = f" {score.unit}".rstrip()
    limits = f" (95% bootstrap interval {limits_of(score)})" if limits_of(score) else ""
    last = "" if score.last_value is None else f" and {figure(score.last_value)}{unit} for repeating the last value"
    return (
        f"The root-mean-square {basis} error of {score.target} was {figure(score.rmse)}{unit}{limits}, against "
        f"{figure(score.linear)}{unit} for a linear fit{last}."
    )
