"""A committee without decay, each network at its lowest validation error."""

from wdgui.methods.task import COMMITTEE, Fit, Steps, Task, best_point


def early_stopping(task: Task) -> Steps[Fit]:
    settings = task.settings.regularization
    held_out = task.hold_out(settings.networks or COMMITTEE)
    population = task.populate(held_out, 0, patience=settings.patience)
    yield from task.train(population, "Early stopping")
    choice = "No weight decay: each network is kept at its lowest validation error."
    return task.keep(population, best_point(population), 0, choice)
