"""What Auto tries and for how long. It all follows from the table's size and the effort, never from the clock."""

from dataclasses import dataclass, replace

import numpy as np

from wdgui.methods.estimate import sample_rows
from wdgui.methods.sizes import BATCH_ROWS
from wdgui.methods.task import Task

EFFORTS = {"quick": 0.25, "standard": 1, "thorough": 4}
TOLERANCE = 1e-8
FEW_ROWS, MIDDLING_ROWS = 50, 2000
LARGE_VALUES, MOST_BATCH_ROWS = 1_500_000, 60_000
CLASS_OFFSETS = (-2.7, -2.0, -1.4, -0.8, -0.3, 0.2, 0.7)  # labels are never nearly free of noise, as numbers may be
FINAL_WORK = 6e10  # weights × rows × epochs of each network in a large table's last stage


@dataclass(frozen=True, eq=False)
class Plan:
    rows: np.ndarray  # to search on
    shapes: tuple[tuple[int, ...], ...] = ((24,), (10, 10))
    folds: int = 5
    offsets: tuple[float, ...] = (-4.5, -3.2, -2.2, -1.4, -0.7, 0, 0.7)  # from log λ̂₁, which errs on the high side
    search_epochs: int = 800
    final_epochs: int = 200
    members: int = 5  # networks of each blended candidate
    rectified: tuple[int, ...] = ()  # one more shape, of ReLU units and without fading


def on_batches(task: Task) -> bool:
    return len(task.inputs) >= BATCH_ROWS and task.inputs.size >= LARGE_VALUES


def plan_for(task: Task, sample: np.ndarray) -> Plan:
    """`sample` holds the rows that give λ̂₁, which are as many as whole batches can search in seconds."""
    count = len(task.inputs)
    if on_batches(task):
        size = replace(task.architecture(), hidden=task.settings.model.hidden or (32, 32)).size
        final = int(np.clip(FINAL_WORK / (size * count), 10, 100))
        rows = sample_rows(task, MOST_BATCH_ROWS)
        return Plan(rows, ((32, 32),), 2, (-1.8, -0.6, 0.3, 1.0), min(40, 4 * final), final, 2)
    plan = Plan(sample, members=5 if len(sample) == count else 2)
    if task.classifies:
        free = not task.settings.model.hidden and task.settings.model.activation == "tanh"
        plan = replace(plan, offsets=CLASS_OFFSETS, rectified=(32,) if free else ())
    if count <= FEW_ROWS:  # a fifth is too much to hold out, and a few units often do
        return replace(plan, shapes=((3,), (12,)), folds=10)
    return replace(plan, shapes=((32,), (14, 14))) if len(sample) > MIDDLING_ROWS else plan


def budgeted(task: Task, epochs: int) -> Task:
    """Give a task Auto's ceiling and tolerance, where the user has set none."""
    model = task.settings.model
    epochs = model.epochs or round(epochs * EFFORTS[task.settings.regularization.effort])
    model = replace(model, epochs=epochs, tolerance=TOLERANCE if model.tolerance is None else model.tolerance)
    return replace(task, settings=replace(task.settings, model=model))
