"""What Auto found out beside its model: how the best simple model compares, and which inputs have no effect."""

import numpy as np

from wdgui.methods.auto.blend import NEAR, Shares
from wdgui.methods.auto.search import PERIOD, Candidate
from wdgui.methods.trainer import Trainer
from wdgui.model.members import Linear, Member
from wdgui.model.members.simple import SimpleCandidate
from wdgui.model.statistics import is_clear_gain
from wdgui.run.ending import CrossValidated, Rivalry

FADED = 100  # times λ
# An input without effect moves no prediction by half the error, and a typical one by under 5% of the target's spread.
LARGEST_EFFECT, TYPICAL_EFFECT = 0.5, 0.05
MOST_PROBES, FEWEST_PROBES, PROBING_WORK = 100, 3, 10**8  # rows, and weights × rows × inputs
CLOSE = 1.05  # a ratio of mean squared errors


def findings(
    searched: Trainer,
    whole: Trainer,
    best: Candidate,
    shares: Shares,
    line: SimpleCandidate,
    members: tuple[Member, ...],
) -> CrossValidated:
    wide = {each: share for each, share in shares.items() if isinstance(each, Candidate) and each.last_cycle and share}
    leader = min([best, *wide], key=lambda each: each.error)
    ratio = np.divide(line.error, leader.error) ** searched.likelihood.error_power
    settings, activation = whole.settings, best.committee.architecture.activation
    fading = settings.regularization.lambda_ is None and activation == settings.model.activation
    return CrossValidated(
        rivalry(searched, leader, line),
        line_error=float(ratio),
        line_name="" if line.kind is Linear else line.fit(searched.likelihood, searched.samples).describe(),
        line_share=shares.get(line, 0.0),
        others=sum(each is not best and each is not line for each in shares) - len(wide),
        sample_rows=len(searched.samples) if len(searched.samples) < len(whole.samples) else 0,
        faded=0 if shares.get(line) == 1 else faded_out(searched, best, members),
        rescaled=bool(fading and best.curve.epochs[-1] >= PERIOD),
        wide_share=round(sum(wide.values()), 6),
        wide_lambda=max(wide, key=wide.__getitem__).lambda_ if wide else 0.0,
    )


def faded_out(trainer: Trainer, best: Candidate, members: tuple[Member, ...]) -> int:
    """Count the inputs whose decay has grown, and which over their whole range move no final prediction noticeably.

    A high decay alone proves nothing: small weights can have a large effect, and a blend has other members.
    """
    decays = np.median(best.committee.architecture.layers(np, best.factors)[0][:, 0, :-1], axis=0)
    places = np.flatnonzero(decays > FADED)
    work = max(len(places), 1) * sum(each.weights.size for each in members)
    count = np.clip(PROBING_WORK // work, FEWEST_PROBES, MOST_PROBES)
    rows = trainer.samples.inputs[np.linspace(0, len(trainer.samples) - 1, count, dtype=int)]
    errors = np.sqrt(np.mean((best.predictions - trainer.samples.validation_targets) ** 2, axis=0))
    spreads = trainer.samples.targets.std(axis=0)

    def has_effect(place: int) -> bool:
        probes = np.repeat(rows[None], 3, axis=0)  # as they are, and at each end of the input's range
        column = trainer.samples.inputs[:, place]
        probes[1, :, place], probes[2, :, place] = column.min(), column.max()
        predicted = np.sum([each.share * each.predict(np.concatenate(probes)) for each in members], axis=0)
        effects = np.ptp(predicted.reshape(3, len(rows), -1), axis=0)
        typical = np.sqrt(np.mean(effects**2, axis=0))
        return bool((effects > LARGEST_EFFECT * errors).any() or (typical > TYPICAL_EFFECT * spreads).any())

    return sum(not has_effect(place) for place in places.tolist())


def rivalry(trainer: Trainer, best: Candidate, line: SimpleCandidate) -> Rivalry:
    """A line is as good if its error is close to the networks', or near it and within a standard error."""
    targets, likelihood = trainer.samples.validation_targets, trainer.likelihood
    if min(best.error, line.error) * CLOSE >= trainer.error_of(targets.mean(axis=0)):
        return Rivalry.BOTH_POOR
    simple, networks = (likelihood.validation_errors(each.predictions, trainer.samples) for each in (line, best))
    margin = CLOSE if is_clear_gain(simple - networks) else NEAR
    return Rivalry.EQUAL if line.error <= best.error * margin else Rivalry.NETWORKS_BETTER
