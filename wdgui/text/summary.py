"""A run in words and as JSON, the same in the window and the terminal."""

import math
from collections import Counter
from typing import Any

from wdgui.model.classification import Classification
from wdgui.model.likelihoods.gaussian import Score
from wdgui.model.members import DirectFit
from wdgui.run.continuing import lacks_folds
from wdgui.run.ending import CrossValidated, StopReason
from wdgui.run.history import Trace, mean_and_limit
from wdgui.run.record import Run
from wdgui.settings import OPTIMIZERS
from wdgui.text import odd_curves, treatment
from wdgui.text.choice import REASONS, choice_of, why_stopped
from wdgui.text.notes import dataset_notes, run_warnings
from wdgui.text.scores import words_for
from wdgui.text.split import description, how_drawn
from wdgui.words import aligned_lines, counted, figure, power_of_ten


def qualifier(run: Run) -> str:
    """Say what sets a run's error apart from that of a plain test, where anything does."""
    if run.evaluation.before_refit:
        return "before the refit"
    return "over outer folds" if run.dataset.folds is not None and run.evaluation.basis == "test" else ""


def headline(run: Run, result: Score | Classification) -> str:
    """Return, say, "Test error 5.12 ± 0.43 MPa"."""
    return f"{run.evaluation.basis.capitalize()} {words_for(run).headline(result)} {qualifier(run)}".rstrip()


def verdicts(run: Run) -> list[tuple[str, str, str]]:
    """Return, for each target, its headline, its baselines, and what they were measured on."""
    results = enumerate(run.evaluation.results)
    return [(headline(run, each), words_for(run).baselines(each), basis(run, each, n)) for n, each in results]


def basis(run: Run, result: Score | Classification, target: int = 0) -> str:
    """Say what the headline was measured on."""
    words = words_for(run)
    limits = words.limits(result)
    evaluation, dataset = run.evaluation, run.dataset
    split = "stopped before the outer folds were done" if lacks_folds(run) else how_drawn(dataset)
    interval = f"95% interval {limits}" if limits else "too few to give an interval"
    text = f"{words.measure} on {evaluation.scored.sum():,} {evaluation.basis} rows ({split}); {interval}."
    if evaluation.with_excluded and dataset.excluded_test is not None:
        shown = words.score(evaluation.with_excluded[target])
        text += f" With the {counted(len(dataset.excluded_test))} excluded from them it is {shown}."
    if evaluation.coverage:
        text += f" The 95% prediction intervals cover {evaluation.coverage[target]:.1%} of these rows."
    if qualifier(run):
        fitted = "then refitted" if evaluation.before_refit else "fitted"
        text += f" The model was {fitted} on all {len(dataset.rows):,} rows."
    return f"{words.lead(result)} {text} {words.more_measures(result)}".strip()


def is_line(run: Run) -> bool:
    """Tell whether Auto kept only simple models, so that the networks have no say in the model."""
    return all(isinstance(each, DirectFit) for each in run.model.members if each.share)


def listing(run: Run) -> list[str]:
    """Return a run's name, method, λ, size and validation error, for a list of runs."""
    hidden = ",".join(map(str, run.model.committee.architecture.hidden))
    chosen = ("–", "none") if is_line(run) else (power_of_ten(run.training.lambda_), hidden)
    if isinstance(choice := run.training.choice, CrossValidated) and choice.wide_share > 0.5:
        chosen = (power_of_ten(choice.wide_lambda), "wide")
    error = f"{figure(run.validation_rmse)} {words_for(run).error_unit}"
    return [run.name, run.settings.regularization.method, *chosen, error]


def ending(run: Run) -> str:
    training = run.training
    # Where a method sets its own budget, using all of it is no fault.
    planned = {StopReason.CEILING: "ran as planned"} if run.settings.regularization.traits.chooses_all else {}
    stopped = why_stopped(training.stops, REASONS | planned)
    if is_line(run):
        return f"The search among networks took {run.seconds:.1f} s: {stopped}."
    counts: Counter[str] = Counter()
    for committee in (each for each in run.model.committees if each.share):
        shape = committee.architecture
        counts["-".join(map(str, (shape.inputs, *shape.hidden, shape.outputs)))] += len(committee.weights)
    networks = " and ".join(f"{counted(count, 'network')} of {layers}" for layers, count in counts.items())
    optimizer = f" of {OPTIMIZERS[training.optimizer].label}" if training.optimizer in OPTIMIZERS else ""
    if isinstance(training.choice, CrossValidated) and training.choice.wide_share:
        small = f"The small networks had up to {training.epochs:,} epochs{optimizer}: {stopped}."
        return f"{networks}, {run.seconds:.1f} s. {small}"
    return f"{networks}, up to {training.epochs:,} epochs{optimizer}, {run.seconds:.1f} s: {stopped}."


def as_text(run: Run) -> str:
    lines = []
    for title, beside, measured in verdicts(run):
        lines += [f"{title}   ({beside})", measured]
    lines += aligned_lines(cells) if (cells := words_for(run).breakdown()) else []
    lines += [f"Warning: {warning.text}" for warning in run_warnings(run)]
    lines += odd_curves.in_words(run)
    return "\n".join([*lines, *how_trained(run), *_rows(run)])


def sections(run: Run) -> dict[str, list[str]]:
    """Return the sentences about a run under their headings."""
    found = {
        "Result": [f"{title} ({beside}). {measured}" for title, beside, measured in verdicts(run)],
        "Warnings": [warning.text for warning in run_warnings(run)],
        "Training": how_trained(run),
        "Rows and columns": _rows(run),
    }
    return {heading: lines for heading, lines in found.items() if lines}


def how_trained(run: Run) -> list[str]:
    return [*treatment.in_words(run), choice_of(run), ending(run)]


def _rows(run: Run) -> list[str]:
    """The dataset's own account of the test does not hold after a refit, or where its folds were stopped."""
    account = [] if run.evaluation.before_refit or lacks_folds(run) else [description(run.dataset)]
    return [*account, *dataset_notes(run.dataset)]


def as_json(run: Run) -> dict[str, Any]:
    """Return what `wdgui train --json` prints."""
    evaluation, dataset, estimates = run.evaluation, run.dataset, run.history.estimates
    errors = {score.target: score.rmse * score.rmse for score in evaluation.scores}
    tested = evaluation.basis == "test"
    trained = len(dataset.rows) if evaluation.before_refit else int((~dataset.test).sum())
    result: dict[str, Any] = {
        "name": run.name,
        "method": run.settings.regularization.method,
        "log10_lambda": run.log10_lambda,
        "hidden": list(run.model.committee.architecture.hidden),
        "inputs": list(run.model.features.inputs),
        "rows": {"train": trained, "test": int(evaluation.scored.sum()) if tested else 0},
        "split": how_drawn(dataset),
        "testing": description(dataset),
        "refit": evaluation.before_refit,
        "error_basis": f"{evaluation.basis} {qualifier(run)}".rstrip(),
        "test_mse": errors if tested else {},
        **({} if tested else {"validation_mse": errors}),
        "scores": [vars(score) for score in evaluation.scores],
        "networks": run.training.networks,
        "optimizer": run.training.optimizer,
        "epochs": run.training.epochs,
        "stopped": why_stopped(run.training.stops),
        "choice": choice_of(run),
        "seconds": run.seconds,
        "warnings": [vars(warning) for warning in run_warnings(run)],
        "notes": dataset_notes(dataset),
    }
    if evaluation.with_excluded:
        result["with_excluded"] = dict(zip(dataset.features.targets, evaluation.with_excluded, strict=True))
    if evaluation.coverage:
        result["coverage"] = dict(zip(dataset.features.targets, evaluation.coverage, strict=True))
    result |= treatment.as_json(run) | words_for(run).json_keys() | odd_curves.as_json(run)
    if estimates is not None:
        first = estimates.log1
        result["estimates"] = {
            "lambda1": {"mean": first.mean, "sd": first.sd},
            "lambda2": vars(estimates.log2),
        }
    if run.history.trace is not None:
        result["trace"] = _trace_json(run.history.trace, run.history.error_scale)
    if run.history.evidence is not None and len(run.history.evidence.gamma):
        result["gamma"] = float(run.history.evidence.gamma[-1])
    return without_nan(result)


def _trace_json(trace: Trace, scale: float) -> dict[str, Any]:
    errors = {"log10_lambda": trace.log_lambda.tolist()}
    for kind in ("training", "validation"):
        for key, values in zip((kind, f"{kind}_limit"), mean_and_limit(getattr(trace, kind)), strict=True):
            errors[key] = [scale * scale * value for value in values.tolist()]
    return {"best": float(trace.log_lambda[trace.best]), "range": list(trace.likely), "errors": errors}


def without_nan(value: Any) -> Any:
    """Put None for NaN and infinity, which JSON cannot hold."""
    if isinstance(value, dict):
        return {key: without_nan(item) for key, item in value.items()}
    if isinstance(value, list):
        return [without_nan(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
