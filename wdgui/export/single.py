"""One network in place of the committee, for a small device."""

from dataclasses import replace

import numpy as np

from wdgui.analysis.evaluation import evaluate
from wdgui.export.contents import training_rows
from wdgui.model.model import Model
from wdgui.model.statistics import rms
from wdgui.run.record import Run
from wdgui.text.scores import words_for
from wdgui.text.summary import verdicts


def one_network(run: Run) -> tuple[Model, list[str]]:
    """Return the network that is closest to the whole model on training rows, and its error in sentences."""
    model, dataset = run.model, run.dataset
    inputs = model.scaled(training_rows(run))
    whole, _ = model.ensemble.moments(inputs, spread=False)
    networks = [
        (rms(outputs - whole), replace(committee, weights=weights[None]))
        for committee in model.committees
        if committee.share
        for weights, outputs in zip(committee.weights, committee.each_output(inputs), strict=True)
    ]
    single = model
    if networks:
        _, closest = min(networks, key=lambda each: each[0])
        single = replace(model, members=(replace(closest, share=1.0),))
    predicted = single.predict_values(dataset.inputs)
    if not run.can_refit:
        return single, [
            "This network has no test error of its own, since no rows were kept from training; "
            "train with a test share, and without a refit, to measure one.",
            f"On the training rows, which flatter both, it has {_fit(run, predicted)} "
            f"and the whole committee has {_fit(run, model.predict_values(dataset.inputs))}.",
            f"The whole committee: {_errors(run)}.",
        ]
    own = replace(run, evaluation=evaluate(model.likelihood, dataset, "test", predicted, dataset.test[None]))
    return single, [f"This network alone: {_errors(own)}.", f"The whole committee: {_errors(run)}."]


def _errors(run: Run) -> str:
    return "; ".join(title[0].lower() + title[1:] for title, _, _ in verdicts(run))


def _fit(run: Run, predicted: np.ndarray) -> str:
    return words_for(run).scores(run.model.likelihood.scores(predicted, run.dataset.targets))
