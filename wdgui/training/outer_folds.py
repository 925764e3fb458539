"""The test of a table that is too small to spare rows for one."""

from threading import Event

import numpy as np

from wdgui.analysis.baselines import with_simple_fit
from wdgui.analysis.evaluation import Evaluation, evaluate
from wdgui.data.dataset import Dataset
from wdgui.jobs import Job, part
from wdgui.run.history import History
from wdgui.settings import Settings
from wdgui.training.fitting import Fitting


def test_in_folds(
    dataset: Dataset, settings: Settings, stop: Event, history: History, total: int | None
) -> Job[Evaluation | None]:
    """Repeat the whole method without each outer fold, while `history` stays on show. A Stop leaves no result."""
    if (folds := dataset.folds) is None:
        return None
    predicted = np.full_like(dataset.targets, np.nan)
    fitted = []
    for number, fold in enumerate(folds, 1):
        if stop.is_set():
            return None
        stage = f"Testing on outer fold {number} of {len(folds)}"
        job = Fitting(dataset, dataset.training_rows(fold), settings, stop, total).fit()
        model, training, _ = yield from part(job, number, 1 + len(folds), stage=stage, history=history)
        predicted[fold] = model.predict_values(dataset.inputs[fold])
        fitted.append((model, training.treatment))
    if stop.is_set():
        return None
    evaluation = evaluate(history.likelihood, dataset, "test", predicted, folds)
    return with_simple_fit(evaluation, dataset, folds, fitted)
