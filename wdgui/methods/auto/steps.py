"""Auto's trial of the waveform steps that usually pay, each by a short cross-validation of small networks."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from wdgui.jobs import Job, part
from wdgui.methods.auto.plan import TUNINGS, budgeted
from wdgui.methods.auto.search import search
from wdgui.methods.trainer import Trainer
from wdgui.model.members import Linear
from wdgui.model.members.simple import SimpleCandidate
from wdgui.model.statistics import capped_mean, is_clear_gain
from wdgui.model.transforms.waveform import polarity_of
from wdgui.run.ending import StepTrial
from wdgui.settings import ModelSettings, WaveformSettings
from wdgui.text.steps import in_words

MOST_ROWS, FOLDS, EPOCHS = 2000, 5, 300
COMPONENTS, OTHER_COMPONENTS = 16, (8, 32)
ROWS_A_COMPONENT = 4
MOST_SAMPLES = 256  # that a network is fed as they are; a longer curve is downsampled
LEAST_CORRELATION = 0.3
RISE = 0.05  # of the mean pulse's height: where its baseline ends

Fed = Callable[[WaveformSettings], np.ndarray]


def try_steps(trainer: Trainer, curves: list[np.ndarray], fed: Fed) -> Job[StepTrial | None]:
    """Return the best steps; None for columns that are only numbered, and no curves.

    `curves` holds each waveform of the trainer's rows, and `fed` gives their scaled inputs under some steps.
    """
    if not all(map(is_smooth, curves)):
        return None
    defaults = replace(trainer.settings, model=ModelSettings(seed=trainer.settings.model.seed))
    trainer = budgeted(replace(trainer, settings=defaults), EPOCHS)
    folds = trainer.folds(FOLDS, 1 / FOLDS)
    most = min(len(trainer.samples) // ROWS_A_COMPONENT, *(each.shape[1] for each in curves))
    counts = [min(count, most) for count in (COMPONENTS, *OTHER_COMPONENTS)]
    shapes = [replace(steps, components=counts[0]) for steps in usual_shapes(curves)]
    width, trials = fed(replace(shapes[0], components=max(counts))).shape[1], len(shapes) + len(counts)
    errors: dict[WaveformSettings, np.ndarray] = {}  # of each row

    def trying(steps: WaveformSettings) -> Job[None]:
        if steps not in errors and not trainer.stopped:
            job = _error(trainer, fed(steps), width, folds)
            stage = f"Trying {in_words(steps)}"
            errors[steps] = yield from part(job, len(errors), trials, stage=stage, history=trainer.history)

    plain = WaveformSettings("given", downsample=math.ceil(min(each.shape[1] for each in curves) / MOST_SAMPLES))
    for steps in (plain, *shapes):
        yield from trying(steps)
    shape = min(shapes, key=lambda steps: capped_mean(errors[steps]) if steps in errors else np.inf)
    for count in counts[1:]:
        yield from trying(replace(shape, components=count))
    best = min(errors, key=lambda steps: capped_mean(errors[steps]), default=plain)
    needs_clear_gain = TUNINGS[trainer.likelihood.kind].needs_clear_gain
    if needs_clear_gain and best != plain and not is_clear_gain(errors[plain] - errors[best]):
        return StepTrial(len(errors), plain, undecided=True)
    return StepTrial(len(errors), best)


def _error(trainer: Trainer, inputs: np.ndarray, width: int, folds: np.ndarray) -> Job[np.ndarray]:
    """Return each row's out-of-fold error by the best networks or a line. One `width` shares a compiled loop."""
    line = SimpleCandidate.of(Linear, trainer.likelihood, trainer.on_inputs(inputs).samples, folds)
    padded = np.pad(inputs, [(0, 0), (0, max(width - inputs.shape[1], 0))])
    trainer = replace(trainer.unseen().on_inputs(padded), rng=np.random.default_rng(trainer.settings.model.seed))
    tuning = TUNINGS[trainer.likelihood.kind]
    shape = replace(trainer.architecture(), hidden=tuning.trial_hidden, activation=tuning.trial_activation)
    lambdas = np.array(tuning.trial_penalties) / len(inputs)
    found = yield from search(trainer, shape, lambdas, folds, (0, 1), fading=tuning.trial_fades)
    usable = [line.predictions, *(each.predictions for each in found if np.isfinite(each.error))]
    return min((trainer.likelihood.validation_errors(each, trainer.samples) for each in usable), key=capped_mean)


def is_smooth(curves: np.ndarray) -> bool:
    """Tell curves from separate quantities that are only numbered: neighbouring samples vary together."""
    centred = curves - curves.mean(axis=0)
    return bool(np.sum(centred[:, 1:] * centred[:, :-1]) > LEAST_CORRELATION * np.sum(centred * centred))


def usual_shapes(curves: list[np.ndarray]) -> list[WaveformSettings]:
    """A pulse, which has a baseline, may gain from losing its timing and size; a spectrum, its offset and size."""
    plain, baseline = WaveformSettings("given"), min(map(quiet_samples, curves))
    if baseline < 3:
        return [plain, replace(plain, normalise="deviation")]
    aligned = replace(plain, baseline=baseline, align="fraction")
    return [plain, aligned, replace(aligned, normalise="area"), replace(aligned, align="none", normalise="area")]


def quiet_samples(curves: np.ndarray) -> int:
    """Count the first samples that lie well before the mean pulse rises."""
    mean = polarity_of(curves) * curves.mean(axis=0)
    return int(0.75 * np.argmax(np.abs(mean - mean[0]) > RISE * (mean.max() - mean[0])))
