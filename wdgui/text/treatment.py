"""The scales, the rows' weights and the wild readings of a run, in words and as JSON."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from wdgui.model.treatment import Weighting
from wdgui.run.record import Run
from wdgui.words import counted, figure, listed, plural

MOST_ROWS = 8


def in_words(run: Run) -> list[str]:
    """Return a sentence for each way in which the run departs from plain least squares."""
    treatment, sentences = run.training.treatment, []
    if names := [*log_targets(run), *log_inputs(run)]:
        sentences.append(f"Learned on the {plural('logarithm', len(names))} of {listed(names)}.")
    if treatment.weighting == Weighting.STATED:
        sentences.append(f'The rows are weighted by their uncertainty, "{run.model.features.uncertainty}".')
    elif treatment.weighting == Weighting.ESTIMATED:
        sentences.append(f"The noise varies {_variation(run)}-fold, so the noisier rows count for less.")
    if rows := wild_rows(run):
        shown = ", ".join(map(str, rows[:MOST_ROWS])) + (", …" if rows[MOST_ROWS:] else "")
        sentences.append(
            f"{counted(len(rows), 'wild reading')} had no say in training or in the intervals "
            f"({plural('row', len(rows))} {shown}). To learn from all, set Wild readings to Keep (--wild keep)."
        )
    return sentences


def in_a_paper(run: Run) -> Iterator[str]:
    treatment = run.training.treatment
    if treatment.weighting == Weighting.STATED:
        yield "Rows were weighted by the inverse of their stated variance, plus a constant from held-out residuals."
    elif treatment.weighting == Weighting.ESTIMATED:
        yield "Rows were weighted by the inverse of a smooth estimate of the noise variance, from held-out residuals."
    if count := len(treatment.wild):
        yield (
            f"In training, {counted(count)} whose held-out residuals passed five robust standard deviations had no "
            "weight; no test row was removed for that."
        )


def as_json(run: Run) -> dict[str, Any]:
    return {
        "log_targets": log_targets(run),
        "log_inputs": log_inputs(run),
        "weighting": str(run.training.treatment.weighting),
        "wild_rows": wild_rows(run),
    }


def log_targets(run: Run) -> list[str]:
    return [run.model.features.targets[place] for place in run.training.treatment.log_targets]


def log_inputs(run: Run) -> list[str]:
    features = run.model.features
    names = (features.layout.name_at(place) for place in run.training.treatment.log_inputs)
    return [name for name in dict.fromkeys(names) if name not in log_targets(run)]


def wild_rows(run: Run) -> list[int]:
    """Return the numbers, from 1 in the table as read, of the rows that training discounted."""
    dataset = run.dataset
    return sorted((dataset.rows[~dataset.test | run.evaluation.before_refit][run.training.treatment.wild] + 1).tolist())


def _variation(run: Run) -> str:
    weights = run.training.treatment.weights
    assert weights is not None
    low, high = np.quantile(weights[weights > 0], [0.02, 0.98])
    return figure(float(f"{np.sqrt(high / low):.2g}"), 100 if high > 100 * low else 10)
