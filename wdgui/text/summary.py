"""A run in words and as JSON, the same in the window and the terminal."""

import math
from collections import Counter
from typing import Any

from wdgui.analysis.evaluation import Score
from wdgui.run.continuing import lacks_folds
from wdgui.run.ending import StopReason
from wdgui.run.history import Trace, mean_and_limit
from wdgui.run.record import Run
from wdgui.settings import OPTIMIZERS
from wdgui.text import classes as class_words
from wdgui.text.choice import REASONS, choice_of, why_stopped
from wdgui.text.notes import dataset_notes, run_warnings
from wdgui.text.split import description, how_drawn
from wdgui.words import counted, figure, power_of_ten


def qualifier(run: Run) -> str:
    """Say what sets a run's error apart from that of a plain test, where anything does."""
    if run.evaluation.before_refit:
        return "before the refit"
    return "over outer folds" if run.dataset.folds is not None and run.evaluation.basis == "test" else ""


def headline(run: Run, score: Score) -> str:
    """Return, say, "Test error 5.12 ± 0.43 MPa". The ± is half the width of the 95% interval."""
    spread = f" ± {figure((score.high - score.low) / 2, score.rmse)}" if math.isfinite(score.low) else ""
    target = f" of {score.target}" if len(run.evaluation.scores) > 1 else ""
    words = (
        f"{run.evaluation.basis.capitalize()} error{target} {figure(score.rmse)}{spread}",
        score.unit,
        qualifier(run),
    )
    return " ".join(filter(None, words))


def baselines(score: Score) -> str:
    last = "" if score.last_value is None else f", last value: {figure(score.last_value)}"
    return f"straight line: {figure(score.linear)}{last}"


def basis(run: Run, score: Score) -> str:
    """Say what the headline was measured on."""
    limits = f"{figure(score.low, score.rmse)} to {figure(score.high, score.rmse)}" if math.isfinite(score.low) else ""
    return _measured_on(run, "RMSE", limits, run.dataset.features.targets.index(score.target))


def verdicts(run: Run) -> list[tuple[str, str, str]]:
    """Return, for each target, its headline, its baselines, and what they were measured on."""
    if (result := run.evaluation.classification) is None:
        return [(headline(run, score), baselines(score), basis(run, score)) for score in run.evaluation.scores]
    title = f"{run.evaluation.basis.capitalize()} accuracy {class_words.accuracy(result)} {qualifier(run)}".rstrip()
    measured = _measured_on(run, "Accuracy", class_words.interval(result) if math.isfinite(result.low) else "")
    return [(title, class_words.baselines(result), f"{measured} {class_words.measures(result)}")]


def _measured_on(run: Run, measure: str, limits: str, target: int = 0) -> str:
    evaluation, dataset = run.evaluation, run.dataset
    split = "stopped before the outer folds were done" if lacks_folds(run) else how_drawn(dataset)
    interval = f"95% interval {limits}" if limits else "too few to give an interval"
    text = f"{measure} on {evaluation.scored.sum():,} {evaluation.basis} rows ({split}); {interval}."
    if evaluation.with_excluded and dataset.excluded_test is not None:
        value = evaluation.with_excluded[target]
        shown = f"{value:.1%}" if run.classes else figure(value)
        text += f" With the {counted(len(dataset.excluded_test))} excluded from them it is {shown}."
    if evaluation.coverage:
        text += f" The 95% prediction intervals cover {evaluation.coverage[target]:.1%} of these rows."
    if qualifier(run):
        fitted = "then refitted" if evaluation.before_refit else "fitted"
        text += f" The model was {fitted} on all {len(dataset.rows):,} rows."
    return text


def is_line(run: Run) -> bool:
    """Tell whether Auto kept only the linear or logistic fit, so that the networks have no say in the model."""
    return not any(committee.share and committee.architecture.hidden for committee in run.model.committees)


def listing(run: Run) -> list[str]:
    """Return a run's name, method, λ, size and validation error, for a list of runs."""
    hidden = ",".join(map(str, run.model.committee.architecture.hidden))
    chosen = ("–", "linear") if is_line(run) else (power_of_ten(run.training.lambda_), hidden)
    error = f"{figure(run.validation_rmse)} {'cross-entropy' if run.classes else run.history.error_unit}"
    return [run.name, run.settings.regularization.method, *chosen, error]


def ending(run: Run) -> str:
    training = run.training
    # Where a method sets its own budget, using all of it is no fault.
    planned = {StopReason.CEILING: "ran as planned"} if run.settings.regularization.traits.chooses_all else {}
    stopped = why_stopped(training.stops, REASONS | planned)
    if is_line(run):
        return f"The search among networks took {run.seconds:.1f} s: {stopped}."
    counts: Counter[str] = Counter()
    for committee in (each for each in run.model.committees if each.share and each.architecture.hidden):
        shape = committee.architecture
        counts["-".join(map(str, (shape.inputs, *shape.hidden, shape.outputs)))] += len(committee.weights)
    networks = " and ".join(f"{counted(count, 'network')} of {layers}" for layers, count in counts.items())
    optimizer = f" of {OPTIMIZERS[training.optimizer].label}" if training.optimizer in OPTIMIZERS else ""
    return f"{networks}, up to {training.epochs:,} epochs{optimizer}, {run.seconds:.1f} s: {stopped}."


def as_text(run: Run) -> str:
    lines = []
    for title, beside, measured in verdicts(run):
        lines += [f"{title}   ({beside})", measured]
    lines += [f"Warning: {warning.text}" for warning in run_warnings(run)]
    dataset = run.dataset
    # The dataset's own account does not hold after a refit, or where its folds were stopped.
    rows = [] if run.evaluation.before_refit or lacks_folds(run) else [description(dataset)]
    return "\n".join([*lines, choice_of(run), ending(run), *rows, *dataset_notes(dataset)])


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
    if evaluation.classification:
        result |= class_words.as_json(evaluation.classification, run.classes)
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
