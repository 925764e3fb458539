"""What Auto chose and why, in two sentences."""

import numpy as np

from wdgui.methods.auto.search import Candidate
from wdgui.methods.task import Task
from wdgui.model.losses import mean_error, row_errors
from wdgui.run.summary import figure, power_of_ten

FADED = 100  # times λ
CLOSE, NEAR = 1.05, 1.25  # ratios of mean squared errors


def in_words(searched: Task, whole: Task, best: Candidate, shares: dict[Candidate, float], line: Candidate) -> str:
    verdict = against_line(searched.targets, best, line, shares.get(line, 0))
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
    if faded := (np.median(architecture.layers(np, best.factors)[0][:, 0, :-1], axis=0) > FADED).sum():
        text += f"; {faded} of {architecture.inputs} inputs faded out"
    return f"{text}. {verdict}"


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
