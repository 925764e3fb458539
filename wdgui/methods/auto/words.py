"""What Auto chose and why, in two sentences."""

import numpy as np

from wdgui.methods.auto.search import Candidate
from wdgui.methods.task import Task
from wdgui.model.committee import Committee
from wdgui.model.losses import mean_error, row_errors
from wdgui.text.summary import power_of_ten
from wdgui.words import figure

FADED = 100  # times λ
# An input without effect moves no prediction by half the error, and a typical one by under 5% of the target's spread.
LARGEST_EFFECT, TYPICAL_EFFECT = 0.5, 0.05
MOST_PROBES, FEWEST_PROBES, PROBING_WORK = 100, 3, 10**8  # rows, and weights × rows × inputs
CLOSE, NEAR = 1.05, 1.25  # ratios of mean squared errors


def in_words(
    searched: Task,
    whole: Task,
    best: Candidate,
    shares: dict[Candidate, float],
    line: Candidate,
    committees: tuple[Committee, ...],
) -> str:
    verdict = against_line(searched.validation_targets, best, line, shares.get(line, 0))
    if shares.get(line) == 1:
        return verdict
    architecture, settings = best.committee.architecture, whole.settings
    units = "hidden units" if architecture.activation == settings.model.activation else "ReLU units"
    parts = {
        f"λ = {power_of_ten(best.lambda_on(whole))}": settings.regularization.lambda_ is not None,
        f"{' + '.join(map(str, architecture.hidden))} {units}": bool(settings.model.hidden),
    }
    text = " with ".join(part + (" (fixed)" if fixed else "") for part, fixed in parts.items())
    text += " was cross-validated" if all(parts.values()) else " cross-validated best"
    if len(searched.inputs) < len(whole.inputs):
        text += f" on a sample of {len(searched.inputs):,} rows"
    if others := sum(each is not best and each is not line for each in shares):
        text += f", blended with {others} other{'s' * (others > 1)}"
    if faded := faded_out(searched, best, committees):
        text += f"; {faded} of {architecture.inputs} inputs faded out"
    return f"{text}. {verdict}"


def faded_out(task: Task, best: Candidate, committees: tuple[Committee, ...]) -> int:
    """Count the inputs whose decay has grown, and which over their whole range move no final prediction noticeably.

    A high decay alone proves nothing: small weights can have a large effect, and a blend has other members.
    """
    decays = np.median(best.committee.architecture.layers(np, best.factors)[0][:, 0, :-1], axis=0)
    places = np.flatnonzero(decays > FADED)
    work = max(len(places), 1) * sum(each.weights.size for each in committees)
    count = np.clip(PROBING_WORK // work, FEWEST_PROBES, MOST_PROBES)
    rows = task.inputs[np.linspace(0, len(task.inputs) - 1, count, dtype=int)]
    errors = np.sqrt(np.mean((best.predictions - task.validation_targets) ** 2, axis=0))
    spreads = task.targets.std(axis=0)

    def has_effect(place: int) -> bool:
        probes = np.repeat(rows[None], 3, axis=0)  # as they are, and at each end of the input's range
        probes[1, :, place], probes[2, :, place] = task.inputs[:, place].min(), task.inputs[:, place].max()
        predicted = np.sum([each.share * each.predict(np.concatenate(probes)) for each in committees], axis=0)
        effects = np.ptp(predicted.reshape(3, len(rows), -1), axis=0)
        typical = np.sqrt(np.mean(effects**2, axis=0))
        return bool((effects > LARGEST_EFFECT * errors).any() or (typical > TYPICAL_EFFECT * spreads).any())

    return sum(not has_effect(place) for place in places.tolist())


def against_line(targets: np.ndarray, best: Candidate, line: Candidate, share: float) -> str:
    """A line is as good if its error is close to the networks', or near it and within a standard error."""
    classifies = best.committee.architecture.classifies
    name, guess = (
        ("logistic regression", "the classes' shares") if classifies else ("a straight line", "the target's mean")
    )
    if min(best.error, line.error) * CLOSE >= mean_error(targets.mean(axis=0), targets, classifies):
        alone = f" The model is {name}." * (share == 1)
        return f"Neither a network nor {name} does clearly better than {guess}.{alone}"
    if share == 1:
        return f"{name.capitalize()} is as good as any network in cross-validation, so it is the whole model."
    gains = row_errors(line.predictions, targets, classifies) - row_errors(best.predictions, targets, classifies)
    unclear = gains.mean() <= gains.std() / np.sqrt(len(gains))
    if line.error <= best.error * (NEAR if unclear else CLOSE):
        return f"{name.capitalize()} is as good" + (f", and makes up {share:.0%} of the model." if share else ".")
    ratio = np.divide(line.error, best.error) ** (1 if classifies else 0.5)
    return f"{name.capitalize()}'s validation error is {figure(ratio)}× as large."
