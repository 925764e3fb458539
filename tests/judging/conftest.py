"""Runs whose model is a known line, which need no training."""

import numpy as np
import pytest

from wdgui.analysis.evaluation import evaluate
from wdgui.data.dataset import prepare
from wdgui.model.likelihoods import likelihood_for
from wdgui.model.members import Committee, Linear
from wdgui.model.model import Model
from wdgui.model.network import Architecture
from wdgui.model.transforms import Scaling
from wdgui.run.ending import Fixed, Stop, StopReason
from wdgui.run.history import History
from wdgui.run.record import Run, Training
from wdgui.settings import Settings


@pytest.fixture(scope="session")
def line_run():
    """`weights` are [outputs, inputs + 1], for the raw inputs."""

    def make(table, weights, **given):
        settings = Settings.of(**{"target": "y", "method": "fixed", "test_share": 0.25, **given})
        dataset = prepare(table, settings.dataset)
        features, trained = dataset.features, ~dataset.test
        likelihood = likelihood_for(features, settings)
        shape = Architecture(features.width, (1,), features.outputs, "tanh", likelihood.linear_activation)
        members = (
            Committee(shape, np.zeros((1, shape.size)), 0.0),
            Linear(np.array(weights, float), shape.output_activation, 1.0),
        )
        unchanged = Scaling(np.zeros(features.width), np.ones(features.width))
        model = Model(features, likelihood, (unchanged,), (), members)
        predicted = model.predict_values(dataset.inputs)
        held_out, stops = np.ones((1, trained.sum()), bool), (Stop(StopReason.CEILING),)
        training = Training(0.01, Fixed(), 1, 1, stops, 1.0, held_out, predicted[trained])
        evaluation = evaluate(likelihood, dataset, "test", predicted, dataset.test[None])
        history = History(likelihood=likelihood)
        return Run("line", "0" * 32, settings, dataset, model, training, history, evaluation, 1.0, "2025-01-01", {})

    return make


@pytest.fixture(scope="session")
def rare_run(line_run, make_table):
    """4% of the rows are neutrons, whose x is 3 SD higher. The model is the true one."""
    rng = np.random.default_rng(0)
    neutron = rng.random(4000) < 0.04
    columns = {"x": rng.normal(size=4000) + 3 * neutron, "energy": rng.uniform(1, 9, 4000)}
    table = make_table(**columns, y=np.where(neutron, "neutron", "gamma"))
    return line_run(table, [[0, 0, 0], [3, 0, np.log(0.04 / 0.96) - 4.5]])


@pytest.fixture(scope="session")
def lines_run(line_run, make_table):
    """Three lines, each predicted 5 keV too high and with a σ of 2% of its energy."""
    rng = np.random.default_rng(0)
    energy = rng.choice([511.0, 662.0, 1275.0], 3000)
    table = make_table({"y": "keV"}, x=energy * rng.normal(1, 0.02, 3000), other=rng.normal(size=3000), y=energy)
    return line_run(table, [[1, 0, 5]], split="random")
