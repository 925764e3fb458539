"""One network in place of the committee, for a small device."""

from dataclasses import replace

import numpy as np

from wdgui.analysis.evaluation import evaluate, rms
from wdgui.export.contents import training_rows
from wdgui.model.committee import Model
from wdgui.run.record import Run
from wdgui.text.summary import verdicts
from wdgui.words import figure


def one_network(run: Run) -> tuple[Model, list[str]]:
    """Return the network that is closest to the whole model on training rows, and its error in sentences."""
    model, dataset = run.model, run.dataset
    inputs = model.scaled(training_rows(run))
    used = [each for each in model.committees if each.share]
    whole = np.sum([each.share * each.predict(inputs) for each in used], axis=0)
    networks = (
        replace(committee, weights=weights[None], share=1.0)
        for committee in [each for each in used if each.architecture.hidden] or used
        for weights in committee.weights
    )
    single = replace(model, committees=(min(networks, key=lambda each: rms(each.predict(inputs) - whole)),))
    predicted = single.predict_values(dataset.inputs)
    if not run.can_refit:
        return single, [
            "This network has no test error of its own, since no rows were kept from training; "
            "train with a test share, and without a refit, to measure one.",
            f"On the training rows, which flatter both, it has {_fit(run, predicted)} "
            f"and the whole committee has {_fit(run, model.predict_values(dataset.inputs))}.",
            f"The whole committee: {_errors(run)}.",
        ]
    own = replace(run, evaluation=evaluate(dataset, "test", predicted, dataset.test[None]))
    return single, [f"This network alone: {_errors(own)}.", f"The whole committee: {_errors(run)}."]


def _errors(run: Run) -> str:
    return "; ".join(title[0].lower() + title[1:] for title, _, _ in verdicts(run))


def _fit(run: Run, predicted: np.ndarray) -> str:
    targets = run.dataset.targets
    if run.classes:
        return f"an accuracy of {np.mean(predicted.argmax(axis=1) == targets.argmax(axis=1)):.1%}"
    errors = zip((predicted - targets).T, run.dataset.target_units, strict=True)
    return "an error of " + ", ".join(f"{figure(rms(residuals))} {unit}".rstrip() for residuals, unit in errors)
