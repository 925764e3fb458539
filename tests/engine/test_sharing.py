"""Padded rows and inputs let tables share a compiled loop, and change nothing that is learned."""

import numpy as np
import pytest

from wdgui.engine import loop
from wdgui.engine.callbacks import EarlyStopping
from wdgui.engine.loop import State
from wdgui.engine.padding import InputPadding
from wdgui.engine.population import Population, restored, unmeasured
from wdgui.model.members import WideCommittee
from wdgui.model.members.wide import WideArchitecture
from wdgui.model.network import Architecture
from wdgui.settings import OPTIMIZERS


def population(rule, rows, inputs, padded_inputs=0, stored=None):
    rng, architecture = np.random.default_rng(0), Architecture(inputs, (3,), 1)
    x, held_out = rng.normal(size=(rows, inputs)), rng.random((5, rows)) < 0.2
    networks = unmeasured(rng.normal(size=(5, architecture.size)), 0.01)
    state = State(networks, OPTIMIZERS[rule].load().init(networks.point.weights), (EarlyStopping.init(networks.point),))
    state, batch_size = restored(state, stored) if stored else state, 64 * OPTIMIZERS[rule].on_batches
    data = x, np.sin(x[:, :1]), ~held_out, held_out
    return Population(architecture, *data, state, batch_size=batch_size, padded_inputs=padded_inputs)


def state_after(epochs, population):
    list(population.train(epochs))
    return population.named_state()


@pytest.mark.parametrize("rule", ["bfgs", "adam"])
def test_padding_changes_nothing_and_other_shapes_share_the_loop(rule, monkeypatch):
    padded = state_after(8, population(rule, 300, 2, padded_inputs=4))
    loops = loop.compiled.cache_info().currsize
    resumed = state_after(8, population(rule, 300, 2, 4, stored=state_after(3, population(rule, 300, 2, 4))))
    for rows, inputs in ((90, 1), (4000, 4)):
        state_after(1, population(rule, rows, inputs, 4))
    assert loop.compiled.cache_info().currsize == loops

    monkeypatch.setattr(loop, "xla_works", lambda: False)  # which also puts all rows in one block
    for name, plain in state_after(8, population(rule, 300, 2)).items():
        np.testing.assert_allclose(padded[name], plain, rtol=1e-7, atol=1e-10, err_msg=name)
        np.testing.assert_array_equal(resumed[name], padded[name], err_msg=name)


def test_a_padded_wide_network_predicts_the_same():
    shape, rng = WideArchitecture(2, (4, 3), 2, "silu", features=3), np.random.default_rng(0)
    weights, x, padding = rng.normal(size=(1, shape.size)), rng.normal(size=(9, 2)), InputPadding(shape, 5)
    roomy = padding.resized(weights, np.empty((1, padding.architecture.size)))
    predicted = WideCommittee(padding.architecture, roomy).predict(padding.inputs(x))
    np.testing.assert_allclose(predicted, WideCommittee(shape, weights).predict(x), rtol=1e-5, atol=1e-6)
    np.testing.assert_array_equal(padding.resized(roomy, weights), weights)


def test_compiling_ahead_leaves_a_population_as_it_is():
    ahead = population("adam", 300, 2, 4)
    ahead.compile_ahead()
    for name, array in state_after(2, population("adam", 300, 2, 4)).items():
        np.testing.assert_array_equal(state_after(2, ahead)[name], array)


@pytest.mark.parametrize("rule", ["bfgs", "adam"])
def test_rows_that_are_copied_in_pieces_train_alike(rule, monkeypatch):
    whole = state_after(2, population(rule, 300, 2, 4))
    monkeypatch.setattr("wdgui.engine.population.COPIED_BYTES", 3000)
    for name, array in state_after(2, population(rule, 300, 2, 4)).items():
        np.testing.assert_array_equal(array, whole[name])
