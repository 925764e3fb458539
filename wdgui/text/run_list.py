"""A run as a line of the window's list."""

from wdgui.run.record import Run
from wdgui.text.scores.numbers import diagnostics_of
from wdgui.text.summary import listing
from wdgui.words import figure, typeset


def cells(run: Run, comparable: bool) -> list[str]:
    """Return its name, test error, validation error, λ, hidden units, method and data."""
    name, _, lambda_, hidden, validation = listing(run)
    method = run.settings.regularization.traits.label
    return [
        name,
        _test_error(run),
        typeset(validation.replace(" %", "%")),
        typeset(lambda_),
        hidden,
        method,
        _data(run, comparable),
    ]


def _test_error(run: Run) -> str:
    evaluation = run.evaluation
    if evaluation.basis != "test":
        return "–"
    if classes := evaluation.classification:
        return f"{typeset(figure(100 * (1 - classes.model.accuracy)))}% wrong"
    first, *others = evaluation.scores
    shown = [f"{typeset(figure(each.rmse))} {each.unit}".rstrip() for each in (first, *others[:1])]
    relative = None if others else diagnostics_of(run, 0).relative
    if relative is not None:  # the validation error beside it is in per cent too
        return f"{typeset(figure(100 * relative))}% ({shown[0]})"
    return ", ".join(shown + ["…"] * (len(others) > 1))


def _data(run: Run, comparable: bool) -> str:
    data = f"{', '.join(run.dataset.features.targets)} in {run.dataset.table.source}"
    if run.evaluation.before_refit:
        return f"≠ refitted on all rows, so not comparable: {data}"
    return data if comparable else f"≠ other rows, targets or weights: {data}"
