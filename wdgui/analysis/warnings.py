"""What makes a run's result doubtful."""

from collections.abc import Iterator

import numpy as np

from wdgui.analysis.evaluation import Evaluation, rms
from wdgui.analysis.residuals import held_out_rows
from wdgui.analysis.threshold import passing_rows
from wdgui.data.dataset import Dataset
from wdgui.data.splits.dependence import Repeats
from wdgui.data.splits.grouping import Sampling
from wdgui.data.splits.order import Order
from wdgui.data.splits.split import SplitKind
from wdgui.model.classification import Classification, Rate
from wdgui.notes import Note

LEAST_COVERAGE, LEAST_MISSES = 0.85, 4  # fewer misses are chance
CLEARLY = 0.9  # a ratio of errors
WELL = 0.5  # the error of held-out training rows, over their spread and over the test error
FEWEST_HELD_OUT = 10
FEWEST_GROUPS = 3
FEWEST_FALSE = 3  # rows over a threshold; with fewer, its false rate is not known within a factor of three
MOST_TARGETS = 3  # that get a warning of one kind


def warnings_of(dataset: Dataset, evaluation: Evaluation, predictions: np.ndarray) -> tuple[Note, ...]:
    """`predictions` are the training's own, of the rows that it held out."""
    found = [*of_dataset(dataset)]
    if evaluation.classification:
        found += _of_classes(evaluation.classification)
    baselines = (_of_baselines(dataset, evaluation, predictions, place) for place in range(len(evaluation.scores)))
    found += [warning for warning in baselines if warning][:MOST_TARGETS]
    return (*found, *list(_of_coverage(dataset, evaluation))[:MOST_TARGETS])


def of_dataset(dataset: Dataset) -> tuple[Note, ...]:
    """Return the warnings that are known before training."""
    return (
        *(warning for table in dataset.tables for warning in table.warnings),
        *dataset.warnings,
        *_of_split(dataset),
    )


def _of_split(dataset: Dataset) -> Iterator[Note]:
    dependence, tested = dataset.dependence, dataset.tested
    if not tested.any() or dataset.test_table:
        return
    drifts = dependence.order == Order.DRIFT and dataset.grouping.sampling != Sampling.BLOCKS and not dependence.label
    if drifts or (dependence.overruled and dependence.repeats != Repeats.NONE):
        yield Note.warning("dependent_rows", in_series=drifts)
    files = dataset.table.stacked_by
    if files and not dependence.label and dataset.grouping.sampling == Sampling.RANDOM:
        yield from _of_files(dataset, files)
    if dataset.keeps_samples and (count := dataset.grouping.take(tested).count) < FEWEST_GROUPS:
        yield Note.warning("few_test_groups", count=count)


def _of_files(dataset: Dataset, files: str) -> Iterator[Note]:
    names = dataset.table.column(files).values[dataset.rows]
    if len(set(names.tolist())) < len(names) and files not in dataset.features.inputs:
        yield Note.warning("files_shared", column=files, is_target=files in dataset.features.targets)


def _of_classes(result: Classification) -> Iterator[Note]:
    # With a rare class, a useful model can be no more accurate than the commonest class, but it ranks the rows.
    if not result.low > result.commonest and not result.model.auc > 0.7:
        yield Note.warning("no_better_than_baseline", baseline="commonest", score=result.commonest)
    if (point := result.working_point) and (asked := point.false_rate):
        if (passing := passing_rows(asked, point.negatives)) < FEWEST_FALSE:
            highest = Rate(passing, point.negatives).limits[1]
            yield Note.warning("false_rate_unsupported", asked=asked, rows=point.negatives, highest=highest)
        if (found := result.leakage(point.positive)).limits[0] > asked:
            yield Note.warning("false_rate_missed", asked=asked, found=found.share)


def _of_baselines(dataset: Dataset, evaluation: Evaluation, predictions: np.ndarray, place: int) -> Note | None:
    score, measured, wild = evaluation.scores[place], dataset.targets[:, place], evaluation.wild_rows
    trained = ~wild & (~evaluation.scored | ~dataset.test.any())
    of_mean = rms(measured[evaluation.scored] - np.mean(measured[trained]))
    target = score.target if len(evaluation.scores) > 1 else ""
    if (wild & evaluation.scored).any():  # they would hide all that the model gains
        usual = evaluation.scored & ~wild
        of_mean = rms(measured[usual] - np.mean(measured[trained]))
        is_poor = rms(measured[usual] - evaluation.predicted[usual, place]) > CLEARLY * of_mean
    else:
        is_poor = score.rmse > CLEARLY * of_mean and not score.high < of_mean
    if is_poor:
        held_out = _good_held_out_error(dataset, evaluation, predictions, place)
        return Note.warning("no_better_than_baseline", baseline="mean", score=of_mean, target=target, held_out=held_out)
    if score.last_value is not None and score.rmse >= score.last_value:
        return Note.warning("no_better_than_baseline", baseline="last_value", score=score.last_value, target=target)
    for name, error in (("", score.linear), (score.simple, score.simple_rmse or np.inf)):
        if error < CLEARLY * score.rmse and not score.low <= error and score.rmse > 1e-3 * of_mean:
            return Note.warning("no_better_than_baseline", baseline="line", score=error, target=target, name=name)
    return None


def _good_held_out_error(dataset: Dataset, evaluation: Evaluation, predictions: np.ndarray, place: int) -> float | None:
    """Return the held-out training rows' error if it is low, which puts the fault in the test rows, not the inputs."""
    rows = held_out_rows(dataset, evaluation, predictions) & ~evaluation.scored & ~evaluation.wild_rows
    if rows.sum() < FEWEST_HELD_OUT or dataset.split in (SplitKind.RANDOM, SplitKind.BETWEEN):
        return None
    measured = dataset.targets[rows, place]
    error = rms(measured - evaluation.predicted[rows, place])
    return error if error < WELL * min(rms(measured - measured.mean()), evaluation.scores[place].rmse) else None


def _of_coverage(dataset: Dataset, evaluation: Evaluation) -> Iterator[Note]:
    for target, share in zip(dataset.features.targets, evaluation.coverage, strict=False):
        sound = 1 - evaluation.wild_rows[evaluation.scored].mean()
        if share < LEAST_COVERAGE * sound and round((sound - share) * evaluation.scored.sum()) >= LEAST_MISSES:
            yield Note.warning("low_coverage", target=target if len(evaluation.coverage) > 1 else "", share=share)
