"""What Auto tries and for how long. It all follows from the table's size and the effort, never from the clock."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from wdgui.methods.estimate import sample_rows
from wdgui.methods.sizes import BATCH_ROWS, HIDDEN
from wdgui.methods.trainer import Trainer
from wdgui.model.likelihoods import TargetKind
from wdgui.model.network import Architecture
from wdgui.model.statistics import capped_mean

EFFORTS = {"quick": 0.25, "standard": 1, "thorough": 4}
TOLERANCE = 1e-8
RECTIFIED_EPOCHS = 300
FEW_ROWS, SMALL_ROWS, MIDDLING_ROWS = 50, 1000, 2000
LARGE_VALUES, MOST_BATCH_ROWS = 1_500_000, 60_000
MANY_INPUTS, VERY_MANY_INPUTS = 50, 1000
HURRIED_ROWS, HURRIED_WIDE_ROWS = 1500, 10_000  # that small networks search; beyond which wide ones train no longer
HURRIED_BATCH, HURRIED_EPOCHS = 128, 40  # on mini-batches; the epochs before the effort is applied
FEWEST_WIDE_ROWS, MOST_WIDE_INPUTS, ROWS_MET = 200, 256, 1300
FINAL_WORK = 6e10  # weights × rows × epochs of each network in a large table's last stage


@dataclass(frozen=True)
class Tuning:
    """What suits a kind of target."""

    offsets: tuple[float, ...]  # from log λ̂₁, which errs on the high side
    least_penalty: float  # λ̂₁ × rows
    low_noise: float  # the error under which far smaller λ are tried
    rectified: tuple[int, ...]  # one more shape, of ReLU units and without fading
    average: Callable[[np.ndarray], float]  # of rows' errors, when candidates are blended
    pilot_penalties: tuple[float, ...]  # λ × rows, for clean and for noisy data
    # For the trial of waveform steps:
    trial_hidden: tuple[int, ...]
    trial_activation: str
    trial_penalties: tuple[float, ...]  # λ × rows
    trial_fades: bool
    needs_clear_gain: bool  # over the curve as it is


TUNINGS = {
    TargetKind.NUMBERS: Tuning(
        offsets=(-4.5, -3.2, -2.2, -1.4, -0.7, 0, 0.7),
        least_penalty=0,
        low_noise=1e-4,
        rectified=(),
        average=capped_mean,
        pilot_penalties=(1e-3, 0.3),
        trial_hidden=(8,),
        trial_activation="tanh",
        trial_penalties=(1e-4, 3e-3, 0.1, 2),
        trial_fades=True,
        needs_clear_gain=False,
    ),
    TargetKind.CLASSES: Tuning(
        offsets=(-2.7, -2.0, -1.4, -0.8, -0.3, 0.2, 0.7),  # labels are never nearly free of noise, as numbers may be
        least_penalty=1,  # where the classes can be separated, the gradient vanishes, and λ̂₁ with it
        low_noise=0,
        rectified=(32,),
        average=np.mean,
        pilot_penalties=(0.15, 1.5),
        trial_hidden=(16,),
        trial_activation="relu",
        trial_penalties=(0.03, 0.15, 0.7, 3),
        trial_fades=False,
        needs_clear_gain=True,  # a label says little, so on a small table the best of several is often best by chance
    ),
}


@dataclass(frozen=True)
class WidePlan:
    """A cycle's length is in units of `rows_met`: the rows that each network meets, counting each time."""

    rows_met: float
    hidden: tuple[int, ...] = (64, 64, 64)
    batch_size: int = 128
    rate: float = 0.022
    entrants: int = 5
    decay: float = 1.0  # times each entrant's first λ
    patient: bool = True  # with the first entrant
    promising: float = np.inf  # the error after the heat, over the others', up to which the long cycle follows
    kept: int = 8  # candidates for the blend
    heat: float = 0.15
    cycle: float = 0.6
    finish: float = 0.5  # on all rows
    long_finish: float = 2.0  # where the error was still falling


@dataclass(frozen=True, eq=False)
class SearchPlan:
    rows: np.ndarray  # to search on
    shapes: tuple[tuple[int, ...], ...] = ((24,), (10, 10))
    folds: int = 5
    offsets: tuple[float, ...] = ()
    search_epochs: int = 800
    final_epochs: int = 200
    members: int = 5  # networks of each blended candidate
    wide_members: int | None = None  # that the blend's wide candidates share, if they do not keep all of theirs
    estimators: int = 20  # networks that give λ̂₁
    batch_size: int | None = None  # if not the optimizer's own
    rectified: tuple[int, ...] = ()
    rectified_epochs: int | None = None  # with the effort applied

    def architectures(self, trainer: Trainer) -> list[Architecture]:
        given = trainer.settings.model.hidden
        return [replace(trainer.architecture(), hidden=shape) for shape in ([given] if given else self.shapes)]

    def rectified_architectures(self, trainer: Trainer) -> list[Architecture]:
        return [replace(trainer.architecture(), hidden=self.rectified, activation="relu")] if self.rectified else []


def on_batches(trainer: Trainer) -> bool:
    return len(trainer.samples) >= BATCH_ROWS and trainer.samples.inputs.size >= LARGE_VALUES


def is_hurried(trainer: Trainer) -> bool:
    """With quick effort on many rows, the time goes to wide networks, which gain most from the rows."""
    return trainer.settings.regularization.effort == "quick" and len(trainer.samples) > MIDDLING_ROWS


def plan_for(trainer: Trainer, sample: np.ndarray) -> SearchPlan:
    """`sample` holds the rows that give λ̂₁, which are as many as whole batches can search in seconds."""
    count = len(trainer.samples)
    if on_batches(trainer):
        size = replace(trainer.architecture(), hidden=trainer.settings.model.hidden or (32, 32)).size
        final = int(np.clip(FINAL_WORK / (size * count), 10, 100))
        rows = sample_rows(trainer, BATCH_ROWS if is_hurried(trainer) else MOST_BATCH_ROWS)
        plan = SearchPlan(rows, ((32, 32),), 2, (-1.8, -0.6, 0.3, 1.0), min(40, 4 * final), final, 2)
        if is_hurried(trainer):  # a few epochs of small batches teach most of what so many rows can
            batch_size = None if trainer.settings.model.chosen_optimizer else HURRIED_BATCH
            plan = replace(plan, search_epochs=HURRIED_EPOCHS // 2, final_epochs=min(final, HURRIED_EPOCHS))
            return replace(plan, members=1, estimators=10, batch_size=batch_size)
        return plan
    tuning = TUNINGS[trainer.likelihood.kind]
    plan = SearchPlan(sample, offsets=tuning.offsets, members=5 if len(sample) == count else 2)
    if not trainer.settings.model.hidden and trainer.settings.model.activation == "tanh":
        epochs = budgeted(trainer, RECTIFIED_EPOCHS).settings.model.epochs
        plan = replace(plan, rectified=tuning.rectified, rectified_epochs=epochs)
    if trainer.samples.inputs.shape[1] > VERY_MANY_INPUTS:  # each unit has more weights than the rows can fix
        return replace(plan, shapes=(HIDDEN,), rectified=(), estimators=10)
    if count <= FEW_ROWS:  # a fifth is too much to hold out, and a few units often do
        return replace(plan, shapes=((3,), (12,)), folds=10)
    if is_hurried(trainer):
        return replace(plan, shapes=((14, 14),), rectified=(), estimators=10, members=5, final_epochs=400)
    return replace(plan, shapes=((32,), (14, 14)), wide_members=12) if len(sample) > MIDDLING_ROWS else plan


def wide_plan_for(trainer: Trainer) -> WidePlan | None:
    """Wide networks are tried only if the user has fixed nothing about the networks that they would go against."""
    count, inputs = trainer.samples.inputs.shape
    model, fixed = trainer.settings.model, trainer.settings.regularization
    shaped = model.hidden or model.activation != "tanh" or model.output_activation != "linear"
    if shaped or model.chosen_optimizer or fixed.lambda_ is not None or fixed.networks:
        return None
    if count < FEWEST_WIDE_ROWS or inputs > MOST_WIDE_INPUTS:
        return None
    if on_batches(trainer) and inputs > MANY_INPUTS and fixed.effort != "thorough":
        return None  # small networks learn so many curves in a fraction of the time
    counted = min(count, HURRIED_WIDE_ROWS if is_hurried(trainer) else MOST_BATCH_ROWS)
    plan = WidePlan(EFFORTS[fixed.effort] * ROWS_MET * counted**0.75)
    if is_hurried(trainer):
        plan = replace(plan, entrants=1, decay=0.5, cycle=1.0, finish=0.6)
    elif count < SMALL_ROWS:
        plan = WidePlan(plan.rows_met / 2, (32, 32, 32), rate=0.04, entrants=3, heat=0.3)
        plan = replace(plan, patient=False, promising=1.1, kept=2)
    elif count >= BATCH_ROWS:
        plan = replace(plan, hidden=(128, 128, 128), batch_size=256, rate=0.013)
    return None if model.epochs and model.epochs * count < plan.cycle * plan.rows_met else plan


def budgeted(trainer: Trainer, epochs: int) -> Trainer:
    """Give a trainer Auto's ceiling and tolerance, where the user has set none."""
    model = trainer.settings.model
    epochs = model.epochs or round(epochs * EFFORTS[trainer.settings.regularization.effort])
    return trainer.with_model(epochs=epochs, tolerance=TOLERANCE if model.tolerance is None else model.tolerance)
