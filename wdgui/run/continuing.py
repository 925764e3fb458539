"""Whether a run can be continued, and why not."""

from wdgui.errors import UserError
from wdgui.run.record import Run, Training
from wdgui.settings import ALL_SETTINGS, METHODS
from wdgui.words import joined


def still_learning(training: Training) -> bool:
    """Tell whether a network has neither converged, stopped early nor diverged."""
    outcomes = training.state.get("Networks.outcome")
    return outcomes is not None and not outcomes.all()


def lacks_folds(run: Run) -> bool:
    return run.dataset.folds is not None and run.evaluation.basis != "test"


def obstacle(run: Run) -> str:
    """Say why a run cannot be continued to any total of epochs; or return ""."""
    method, name = run.settings.regularization.method, f'The run "{run.name}"'
    if not METHODS[method].continuable:
        continuable = joined(each.name for each in METHODS.values() if each.continuable)
        return f"{name} used the method {method}; only {continuable} can be continued."
    if run.evaluation.before_refit:
        return f"{name} is a refit, which cannot be continued; continue the run that it came from, and refit that."
    if not run.training.ceiling:
        return f"{name} was saved by an older wdgui, without what it needs to go on; train it anew."
    if not (still_learning(run.training) or lacks_folds(run)):
        return f"{name} has finished: each network has converged or stopped early, so there is nothing to continue."
    return ""


def at_ceiling(run: Run) -> bool:
    """Tell whether only a higher total of epochs would give the run more to do."""
    return run.training.epochs >= run.training.ceiling and not lacks_folds(run)


def unfinished(run: Run) -> bool:
    """Tell whether a run was cut short, and can go on as it was planned."""
    return not (obstacle(run) or at_ceiling(run))


def check_continuable(run: Run, total: int | None) -> None:
    """Refuse to continue a run that cannot go on to `total` epochs, or without that to its ceiling."""
    done = run.training.epochs
    if reason := obstacle(run):
        raise UserError(reason)
    if total is None and at_ceiling(run):
        raise UserError(
            f'The run "{run.name}" has reached its ceiling of {done:,} epochs; '
            "give a higher total as its Epoch ceiling (--epochs)."
        )
    if total is not None and ALL_SETTINGS["epochs"].parse(total) <= done - lacks_folds(run):
        raise UserError(f'The run "{run.name}" has had {done:,} epochs; the new total must be higher, not {total:,}.')
