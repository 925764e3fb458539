"""A result to be read at a glance: a few figures, and one sentence that says what they come to."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum, auto

import numpy as np

from wdgui.analysis.residuals import Diagnostics
from wdgui.model.classification import Classification
from wdgui.model.likelihoods import TargetKind
from wdgui.model.likelihoods.gaussian import Score
from wdgui.notes import Note
from wdgui.run.record import Run
from wdgui.text import notes, rates
from wdgui.text.choice import simple_model
from wdgui.text.scores.classes import ClassWords
from wdgui.text.scores.numbers import BETTER, best_simple, diagnostics_of, r_squared
from wdgui.text.summary import is_line, qualifier
from wdgui.words import counted, figure, shortened

MOST_FIGURES, LONGEST_NAME = 4, 24
LITTLE_LEARNED = 0.9  # the error over the target's standard deviation
MISLEADING = 1.5  # likewise
EXACT = 1e-3  # likewise; below it, simple fits differ only by their rounding and their ridge
MOSTLY_WILD = 0.7  # the error without the wild readings over that with them; below it, they are most of its square
MOSTLY_FOUND = 0.9  # of the rows of a class
MOST_RATIO = 1000  # of two errors; beyond it, the lower is that of rounding
LAST_VALUE = "repeating the last value"


class Standing(StrEnum):
    GOOD = auto()
    FAIR = auto()
    POOR = auto()


@dataclass(frozen=True)
class Figure:
    """Say, "5.12", "± 0.43 MPa" and "test error"."""

    number: str
    suffix: str
    caption: str


@dataclass(frozen=True)
class Verdict:
    figures: list[Figure]
    standing: Standing
    sentence: str


def verdict(run: Run, target: int = 0) -> Verdict:
    found = VERDICTS[run.model.likelihood.kind](run, target)
    if not run.training.cut_short:
        return found
    standing = Standing.FAIR if found.standing == Standing.GOOD else found.standing
    return replace(found, standing=standing, sentence=f"Training was stopped before its end. {found.sentence}")


def doubts(run: Run) -> list[tuple[Note, str]]:
    """Return the run's warnings with their sentences, and last one for the readings that training discounted."""
    found = list(notes.warning_notes(run))
    if count := len(run.training.treatment.wild):
        found.append(Note.warning("wild_readings", count=count))
    return [(note, notes.sentence(note)) for note in found]


def _measured(run: Run, name: str) -> str:
    return f"{run.evaluation.basis} {name} {qualifier(run)}".rstrip()


def _kept_simple(run: Run) -> str:
    return f"A simple fit wins: {simple_model(run)} is as good as any network, so it is the model."


# Numbers


def _of_numbers(run: Run, target: int) -> Verdict:
    scores, found = run.evaluation.scores, diagnostics_of(run, target)
    standing, sentence = _judge_error(run, scores[target], found)
    if len(scores) == 1:
        return Verdict(_error_figures(run, scores[0], found)[:MOST_FIGURES], standing, sentence)
    in_view = scores[max(target + 1 - MOST_FIGURES, 0) :][:MOST_FIGURES]
    figures = [_error(run, each, f"error of {shortened(each.target, LONGEST_NAME)}") for each in in_view]
    name = shortened(scores[target].target, LONGEST_NAME)
    return Verdict(figures, standing, f'For "{name}", {sentence[0].lower()}{sentence[1:]}')


def _error(run: Run, score: Score, name: str) -> Figure:
    spread = f"± {figure((score.high - score.low) / 2, score.rmse)}" if math.isfinite(score.low) else ""
    return Figure(figure(score.rmse), f"{spread} {score.unit}".strip(), _measured(run, name))


def _error_figures(run: Run, score: Score, found: Diagnostics) -> list[Figure]:
    figures = [_error(run, score, "error")]
    if found.without_far_off is not None:
        without = f"without {counted(found.far_off, 'wild reading')}"
        figures.append(Figure(figure(found.without_far_off), score.unit, without))
    if found.relative is not None:
        figures.append(Figure(figure(100 * found.relative), "%", "relative error"))
    if _mostly_wild(score, found):  # R² and the simple fits would measure only them
        return figures
    if math.isfinite(found.r_squared):
        figures.append(Figure(r_squared(found), "", "R²"))
    name, error = _rival(score)
    if score.rmse < MOST_RATIO * error and not is_line(run):
        figures.append(_gain(score.rmse / error, name if len(name) <= LONGEST_NAME else "a simple fit"))
    return figures


def _gain(ratio: float, rival: str) -> Figure:
    if ratio >= 2:
        return Figure(figure(ratio), "×", f"the error of {rival}")
    per_cent = min(100 * abs(1 - ratio), 99)  # some error is always left
    return Figure(f"{per_cent:.0f}", "%", f"{'more' if ratio > 1 else 'less'} error than {rival}")


def _rival(score: Score) -> tuple[str, float]:
    """Return the baseline with the lowest error on the scored rows."""
    errors = {"a straight line": score.linear, LAST_VALUE: score.last_value}
    errors |= {name: score.simple_rmse} if (name := best_simple(score)) else {}
    return min(((name, error) for name, error in errors.items() if error is not None), key=lambda each: each[1])


def _mostly_wild(score: Score, found: Diagnostics) -> bool:
    return found.without_far_off is not None and found.without_far_off < MOSTLY_WILD * score.rmse


def _judge_error(run: Run, score: Score, found: Diagnostics) -> tuple[Standing, str]:
    """The model is clearly better or worse than a baseline whose error lies outside the 95% interval of its own."""
    name, error = _rival(score)
    rival = f"{name} ({f'{figure(error)} {score.unit}'.rstrip()})"
    if _mostly_wild(score, found):
        return Standing.FAIR, "Wild readings make up most of the error, so go by the error without them."
    if error < BETTER * score.rmse and error < score.low and not (is_line(run) and found.of_spread < EXACT):
        return Standing.POOR, f"The model is worse than {rival}."
    if found.of_spread > MISLEADING:
        return Standing.POOR, f"The model is far off on the {run.evaluation.basis} rows."
    if found.of_spread > LITTLE_LEARNED:
        return Standing.POOR, "The model explains little of how the target varies."
    if is_line(run) and not (name == LAST_VALUE and error <= score.rmse):
        return Standing.GOOD, _kept_simple(run)
    if score.rmse >= BETTER * error:
        return Standing.FAIR, f"The model is no better than {rival}."
    if score.high < error:
        return Standing.GOOD, f"The model is clearly better than {rival}."
    return Standing.FAIR, f"The model beats {rival}, but by too little for this test to be sure."


# Classes


def _of_classes(run: Run, _: int) -> Verdict:
    result, words = run.evaluation.classification, ClassWords(run)
    assert result
    spread = f"± {words.percent((result.high - result.low) / 2)} %" if math.isfinite(result.low) else "%"
    accuracy = Figure(words.percent(result.model.accuracy), spread, _measured(run, "accuracy"))
    auc = [Figure(f"{result.model.auc:.3f}", "", "AUC")] if math.isfinite(result.model.auc) else []
    if (sought := _sought(result)) is None:
        logistic = Figure(words.percent(result.logistic.accuracy), "%", "by logistic regression")
        return Verdict([accuracy, *auc, *[logistic] * (not is_line(run))], *_judge_classes(run, result))
    name = shortened(run.classes[sought], LONGEST_NAME)
    shares = {
        f'of "{name}" found (efficiency)': result.efficiency(sought).share,
        "of others taken for it (leakage)": result.leakage(sought).share,
    }
    figures = [
        Figure(rates.per_cent(share).removesuffix("%"), "%" * math.isfinite(share), caption)
        for caption, share in shares.items()
    ]
    return Verdict([*figures, *auc, accuracy], *_judge_classes(run, result))


def _sought(result: Classification) -> int | None:
    """Among several classes that are all mostly found, none is singled out unless the user has named it."""
    places = range(len(result.confusion))
    if result.working_point or len(places) == 2:
        return result.sought
    weakest = min(places, key=lambda place: np.nan_to_num(result.efficiency(place).share, nan=1))
    return weakest if result.sought is not None and result.efficiency(weakest).share < MOSTLY_FOUND else None


def _judge_classes(run: Run, result: Classification) -> tuple[Standing, str]:
    if any(note.code == "no_better_than_baseline" for note in notes.warning_notes(run)):
        return Standing.POOR, "The model hardly tells the classes apart."
    if (sought := _sought(result)) is not None:
        return _judge_search(run, result, sought)
    standing, sentence = _against_logistic(run, result)
    right, rows = np.trace(result.confusion), counted(int(result.confusion.sum()), f"{run.evaluation.basis} row")
    return standing, f"The model gets {right:,} of {rows} right. {sentence}"


def _against_logistic(run: Run, result: Classification) -> tuple[Standing, str]:
    logistic = result.logistic.accuracy
    if is_line(run):
        return Standing.GOOD, _kept_simple(run)
    if logistic > result.high:
        return Standing.POOR, "Logistic regression does clearly better."
    if logistic < result.low:
        return Standing.GOOD, "That is clearly better than logistic regression."
    return Standing.FAIR, "Logistic regression does about as well."


def _judge_search(run: Run, result: Classification, place: int) -> tuple[Standing, str]:
    """Accuracy says little of a rare class. It is good where clearly most are found, and most others are not."""
    found, leaked = result.efficiency(place), result.leakage(place)
    sentence = (
        f'The model finds {found.count:,} of {counted(found.rows)} of "{shortened(run.classes[place], LONGEST_NAME)}", '
        f"and takes {leaked.count:,} of {leaked.rows:,} others for it."
    )
    standing = Standing.GOOD if leaked.limits[1] < 0.5 < found.limits[0] else Standing.FAIR
    return standing, f"{sentence} It is a simple fit: {simple_model(run)}." if is_line(run) else sentence


VERDICTS: dict[TargetKind, Callable[[Run, int], Verdict]] = {
    TargetKind.NUMBERS: _of_numbers,
    TargetKind.CLASSES: _of_classes,
}
