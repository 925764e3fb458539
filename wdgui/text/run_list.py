"""A run as a line of the window's list."""

from wdgui.run.ending import CrossValidated
from wdgui.run.record import Run
from wdgui.text.scores import words_for
from wdgui.text.summary import is_line
from wdgui.words import figure, power_of_ten, typeset


def cells(run: Run, comparable: bool) -> list[str]:
    """Return its name, test error, validation error, λ, hidden units, method and data."""
    validation = typeset(figure(run.validation_rmse)) + f" {words_for(run).error_unit}"
    method = run.settings.regularization.traits.label
    return [run.name, _test_error(run), validation, *_network(run), method, _data(run, comparable)]


def _test_error(run: Run) -> str:
    evaluation = run.evaluation
    if evaluation.basis != "test":
        return "–"
    if classes := evaluation.classification:
        return f"{typeset(figure(100 * (1 - classes.model.accuracy)))}% wrong"
    first, *others = evaluation.scores
    shown = [f"{typeset(figure(each.rmse))} {each.unit}".rstrip() for each in (first, *others[:1])]
    return ", ".join(shown + ["…"] * (len(others) > 1))


def _network(run: Run) -> tuple[str, str]:
    """Return λ and the hidden units of what has the most say in the model."""
    if isinstance(choice := run.training.choice, CrossValidated) and choice.wide_share > 0.5:
        return typeset(power_of_ten(choice.wide_lambda)), "wide"
    if is_line(run):
        return "–", "none"
    return typeset(power_of_ten(run.training.lambda_)), ", ".join(map(str, run.model.committee.architecture.hidden))


def _data(run: Run, comparable: bool) -> str:
    data = f"{', '.join(run.dataset.features.targets)} in {run.dataset.table.source}"
    if run.evaluation.before_refit:
        return f"≠ refitted on all rows, so not comparable: {data}"
    return data if comparable else f"≠ other rows, targets or weights: {data}"
