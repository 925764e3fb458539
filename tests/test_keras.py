import subprocess
import sys

import keras
import numpy as np
import pytest

import wdgui.keras
from wdgui.settings import OPTIMIZERS

RNG = np.random.default_rng(0)
X = RNG.normal(size=(40, 3))
Y = X @ RNG.normal(size=(3, 2)) + RNG.normal(size=(40, 2))
FULL = {"batch_size": 30, "shuffle": False, "verbose": 0}


def linear(optimizer, l2=0.0):
    """Return a model whose gradient NumPy can write down."""
    keras.utils.set_random_seed(0)
    penalty = keras.regularizers.L2(l2)
    layer = keras.layers.Dense(2, kernel_regularizer=penalty, bias_regularizer=penalty)
    model = keras.Sequential([keras.Input((3,)), layer])
    model.compile(optimizer, "mse")
    return model


def weights_of(model):
    return np.vstack(model.get_weights())


def fit_gradient(weights):
    inputs = np.column_stack([X[:30], np.ones(30)])
    return inputs.T @ (inputs @ weights - Y[:30]) / 30


@pytest.mark.parametrize(("take_back", "rule"), [(False, "rprop"), (True, "rprop-1993")])
def test_rprop_follows_the_engine_and_resumes_exactly_from_a_file(take_back, rule, tmp_path):
    model = linear(wdgui.keras.Rprop(first_step=0.2, take_back=take_back))
    weights = weights_of(model)
    state = OPTIMIZERS[rule].load()(np.full_like(weights, 0.2), np.zeros_like(weights))
    for _ in range(14):
        state, change = state.change(fit_gradient(weights).astype(np.float32))
        weights = weights + change.numpy()
    model.fit(X[:30], Y[:30], epochs=7, **FULL)
    model.save(tmp_path / "model.keras")
    resumed = keras.saving.load_model(tmp_path / "model.keras")
    for each in (model, resumed):
        each.fit(X[:30], Y[:30], epochs=7, **FULL)
    np.testing.assert_allclose(weights_of(model), weights, atol=1e-5)
    np.testing.assert_array_equal(weights_of(resumed), weights_of(model))


def test_the_estimates_are_taken_at_the_best_epoch_and_ignore_the_regularizers():
    model, seen = linear(wdgui.keras.Rprop(), l2=0.05), []
    estimate = wdgui.keras.EstimateLambda(X[:30], Y[:30], batch_size=16)
    watch = keras.callbacks.LambdaCallback(on_epoch_end=lambda *_: seen.append(weights_of(model)))
    history = model.fit(X, Y, validation_split=0.25, epochs=25, callbacks=[estimate, watch], **FULL).history
    assert estimate.best_epoch == np.argmin(history["val_loss"]) < 24
    best = seen[estimate.best_epoch]
    gradient = fit_gradient(best)
    assert estimate.lambda1 == pytest.approx(np.linalg.norm(gradient) / np.linalg.norm(2 * best), rel=1e-4)
    assert estimate.lambda2 == pytest.approx(-(gradient * best).sum() / (2 * (best**2).sum()), rel=1e-4)
    np.testing.assert_array_equal(weights_of(model), seen[-1])


def test_at_a_minimum_the_estimates_give_back_the_l2_that_was_used(capsys):
    model = linear(wdgui.keras.Rprop(), l2=wdgui.keras.to_l2(0.1, targets=2))
    estimate = wdgui.keras.EstimateLambda(X[:30], Y[:30], monitor="loss")
    model.fit(X[:30], Y[:30], epochs=60, callbacks=[estimate], **FULL)
    assert (estimate.lambda1, estimate.lambda2, estimate.l2) == pytest.approx((0.1, 0.1, 0.1), rel=0.01)
    assert f"l2 = {estimate.l2:.3g}" in capsys.readouterr().out


def test_without_validation_there_is_a_warning_and_no_estimate():
    estimate = wdgui.keras.EstimateLambda(X, Y)
    with pytest.warns(UserWarning, match="validation data"):
        linear("sgd").fit(X, Y, callbacks=[estimate], **FULL)
    assert np.isnan(estimate.lambda1)
    with pytest.raises(wdgui.UserError, match="same number of rows"):
        wdgui.keras.EstimateLambda(X, Y[:30])


LATE_IMPORT = """
import sys, wdgui
assert not {"keras", "tensorflow", "wdgui.keras"} & sys.modules.keys()
import wdgui.engine, tensorflow
assert "keras" not in sys.modules
assert isinstance(wdgui.keras.Rprop(), tensorflow.keras.optimizers.Optimizer)
"""


def test_keras_is_loaded_on_first_use_even_after_the_engine():
    result = subprocess.run([sys.executable, "-c", LATE_IMPORT], capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("trigger", ["stall", "always"])
def test_lambda_decay_trains_as_a_hand_calculation_does_and_then_lets_go(trigger):
    model = linear(keras.optimizers.SGD(0.2))
    weights, lambda_, lambdas, losses = weights_of(model).astype(float), 0.4, [], []
    last = np.linalg.norm(weights)
    for epoch in range(1, 13):
        losses.append(np.mean((X[:30] @ weights[:3] + weights[3] - Y[:30]) ** 2))
        weights = weights - 0.2 * (fit_gradient(weights) + 2 * lambda_ * weights)
        if epoch % 2 == 0:
            if trigger == "always" or np.linalg.norm(weights) <= last:
                lambda_ = max(lambda_ / 2, 0.02)
            last = np.linalg.norm(weights)
        lambdas.append(lambda_)
    decay = wdgui.keras.LambdaDecay(0.4, [(2, 2, 0.5)], trigger, floor=0.02)
    first = model.fit(X[:30], Y[:30], epochs=5, callbacks=[decay], **FULL).history
    second = model.fit(X[:30], Y[:30], initial_epoch=5, epochs=12, callbacks=[decay], **FULL).history
    np.testing.assert_allclose(first["lambda"] + second["lambda"], lambdas)
    np.testing.assert_allclose(first["loss"] + second["loss"], losses, rtol=1e-4)
    assert (lambdas[-1] == 0.02) == (trigger == "always")
    assert lambdas[-1] < 0.4
    model.fit(X[:30], Y[:30], **FULL)
    np.testing.assert_allclose(weights_of(model), weights - 0.2 * fit_gradient(weights), atol=1e-5)


def test_lambda_decay_scales_its_stages_to_the_fit_of_a_model_not_yet_built(tmp_path):
    model, decay = keras.Sequential([keras.layers.Dense(2)]), wdgui.keras.LambdaDecay(0.1, trigger="always")
    model.compile("sgd", "mse")
    saving = keras.callbacks.LambdaCallback(on_train_end=lambda _: model.save(tmp_path / "model.keras"))
    model.fit(X, Y, validation_split=0.25, epochs=24, callbacks=[saving, decay], **FULL)
    assert decay.lambda_ == pytest.approx(1e-4)
    np.testing.assert_array_equal(weights_of(keras.saving.load_model(tmp_path / "model.keras")), weights_of(model))
    with pytest.raises(wdgui.UserError, match="starting λ"):
        wdgui.keras.LambdaDecay()


def test_the_penalty_does_not_outlast_a_fit_that_was_interrupted():
    def interrupt(*_):
        raise KeyboardInterrupt

    model = keras.Sequential([keras.Input((1,)), keras.layers.Dense(1, use_bias=False)])
    model.compile(keras.optimizers.SGD(0.1), "mse")
    zeros, stop = np.zeros((4, 1)), keras.callbacks.LambdaCallback(on_epoch_end=interrupt)
    first = model.get_weights()[0]  # on these rows only a penalty moves it
    with pytest.raises(KeyboardInterrupt):
        model.fit(zeros, zeros, epochs=50, verbose=0, callbacks=[wdgui.keras.LambdaDecay(0.1), stop])
    decayed = model.get_weights()[0]
    model.fit(zeros, zeros, epochs=2, verbose=0)
    assert abs(model.get_weights()[0]) == abs(decayed) < abs(first)
