"""What makes a run's result doubtful, and what to do about it."""

from collections.abc import Iterator

import numpy as np

from wdgui.analysis.classification import Classification
from wdgui.analysis.evaluation import Evaluation, Score, rms
from wdgui.data.dataset import Dataset
from wdgui.data.splits.dependence import Repeats
from wdgui.data.splits.grouping import Sampling
from wdgui.data.splits.order import Order
from wdgui.errors import ResultWarning
from wdgui.words import counted, figure

LEAST_COVERAGE, LEAST_MISSES = 0.85, 4  # fewer misses are chance
CLEARLY = 0.9  # a ratio of errors
FEWEST_GROUPS = 3
MOST_TARGETS = 3  # that get a warning of one kind
MORE_TO_LEARN_FROM = "Check the target and the inputs: these rows hold little that predicts it."


def warnings_of(dataset: Dataset, evaluation: Evaluation) -> tuple[ResultWarning, ...]:
    found = [*of_dataset(dataset)]
    if evaluation.classification:
        found += _of_classes(evaluation.classification)
    baselines = (_of_baselines(dataset, evaluation, place, score) for place, score in enumerate(evaluation.scores))
    found += [warning for warning in baselines if warning][:MOST_TARGETS]
    return (*found, *list(_of_coverage(dataset, evaluation))[:MOST_TARGETS])


def of_dataset(dataset: Dataset) -> tuple[ResultWarning, ...]:
    """Return the warnings that are known before training."""
    return (
        *(warning for table in dataset.tables for warning in table.warnings),
        *dataset.warnings,
        *_of_split(dataset),
    )


def _of_split(dataset: Dataset) -> Iterator[ResultWarning]:
    dependence, tested = dataset.dependence, dataset.tested
    if not tested.any() or dataset.test_table:
        return
    drifts = dependence.order == Order.DRIFT and dataset.grouping.sampling != Sampling.BLOCKS and not dependence.label
    if drifts or (dependence.overruled and dependence.repeats != Repeats.NONE):
        twins = "neighbours in the series" if drifts else "repeats"
        yield ResultWarning(
            "dependent_rows",
            f"The test rows have {twins} among the training rows, so the error is likely too low. "
            "Set Test rows to Automatic (--split auto).",
        )
    files = dataset.table.stacked_by
    if files and not dependence.label and dataset.grouping.sampling == Sampling.RANDOM:
        yield from _of_files(dataset, files)
    if dataset.keeps_samples and (count := dataset.grouping.take(tested).count) < FEWEST_GROUPS:
        yield ResultWarning(
            "few_test_groups",
            f"The error rests on only {counted(count, 'group')}. For a surer one, set Test rows to "
            "Each group in turn (--split each-group).",
        )


def _of_files(dataset: Dataset, files: str) -> Iterator[ResultWarning]:
    names = dataset.table.column(files).values[dataset.rows]
    if len(set(names.tolist())) < len(names) and files not in dataset.features.inputs:
        advice = "Add more files" if files in dataset.features.targets else f'Make "{files}" the group (--group)'
        yield ResultWarning(
            "files_shared",
            "Rows of one file are both trained and tested on, so the error on a new file may be larger. "
            f"{advice} to test on whole files.",
        )


def _of_classes(result: Classification) -> Iterator[ResultWarning]:
    # With a rare class, a useful model can be no more accurate than the commonest class, but it ranks the rows.
    if not result.low > result.commonest and not result.model.auc > 0.7:
        yield ResultWarning(
            "no_better_than_baseline",
            f"The model is not clearly better than always naming the commonest class ({result.commonest:.1%}). "
            + MORE_TO_LEARN_FROM,
        )


def _of_baselines(dataset: Dataset, evaluation: Evaluation, place: int, score: Score) -> ResultWarning | None:
    measured = dataset.targets[:, place]
    trained = ~evaluation.scored if dataset.test.any() else slice(None)
    of_mean = rms(measured[evaluation.scored] - np.mean(measured[trained]))
    model = f'The model of "{score.target}"' if len(evaluation.scores) > 1 else "The model"
    if score.rmse > CLEARLY * of_mean and not score.high < of_mean:
        text = f"is not clearly better than the target's mean ({figure(of_mean)}). {MORE_TO_LEARN_FROM}"
    elif score.last_value is not None and score.rmse >= score.last_value:
        text = f"is no better than repeating the last value ({figure(score.last_value)}). Try other lags or inputs."
    elif score.linear < CLEARLY * score.rmse and not score.low <= score.linear and score.rmse > 1e-3 * of_mean:
        text = (
            f"is worse than a straight line ({figure(score.linear)}). Look on the Fit tab for wild rows, "
            "or use a larger λ."
        )
    else:
        return None
    return ResultWarning("no_better_than_baseline", f"{model} {text}")


def _of_coverage(dataset: Dataset, evaluation: Evaluation) -> Iterator[ResultWarning]:
    for target, share in zip(dataset.features.targets, evaluation.coverage, strict=False):
        if share < LEAST_COVERAGE and round((1 - share) * evaluation.scored.sum()) >= LEAST_MISSES:
            of_target = f' of "{target}"' if len(evaluation.coverage) > 1 else ""
            yield ResultWarning(
                "low_coverage",
                f"The 95% intervals{of_target} cover only {share:.0%} of the test rows, which differ from the training "
                "rows. Do not rely on them; measure more groups, or for longer.",
            )
