"""The two estimates of λ for a Keras model."""

import math
import warnings
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from wdgui.engine.estimates import norm_ratio, regression_slope
from wdgui.errors import UserError
from wdgui.keras.backend import require_tensorflow


def to_l2(lambda_: float, targets: int = 1) -> float:
    """Return the factor of `keras.regularizers.L2` that, beside a mean squared error, gives the decay λ."""
    return 2 * lambda_ / targets


class EstimateLambda(keras.callbacks.Callback):
    """Estimates λ at the weights where `monitor` was lowest, and leaves the model as it is.

    `x` and `y` are the training rows, without those for validation. When training ends, `lambda1` and `lambda2`
    hold λ̂₁ and λ̂₂ for E = SSE/2M + λ‖W‖², where W is all trainable weights, and `l2` holds λ̂₁ in Keras's terms.
    `best_epoch` counts from 0.
    """

    def __init__(self, x: Any, y: Any, monitor: str = "val_loss", batch_size: int = 4096, verbose: bool = True) -> None:
        require_tensorflow()
        super().__init__()
        self._inputs = keras.tree.map_structure(np.asarray, x)
        self._targets = np.asarray(y, float).reshape(len(y), -1)
        if any(len(part) != len(y) for part in keras.tree.flatten(self._inputs)):
            raise UserError("EstimateLambda needs x and y as arrays with the same number of rows.")
        self.monitor, self.batch_size, self.verbose = monitor, batch_size, verbose
        self.on_train_begin()

    @property
    def l2(self) -> float:
        return to_l2(self.lambda1, self._targets.shape[1])

    def on_train_begin(self, logs: Any = None) -> None:
        self.lambda1 = self.lambda2 = math.nan
        self.best_epoch: int | None = None
        self._lowest = math.inf

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        if (loss := (logs or {}).get(self.monitor, math.inf)) < self._lowest:
            self._lowest, self.best_epoch = loss, epoch
            self._weights = [tf.identity(variable.value) for variable in self.model.trainable_variables]
            self._frozen = [tf.identity(variable.value) for variable in self.model.non_trainable_variables]

    def on_train_end(self, logs: Any = None) -> None:
        if self.best_epoch is None:
            warnings.warn(
                f'No estimate of λ: fit gave no finite "{self.monitor}". Give it validation data.', stacklevel=2
            )
            return
        starts, weights = range(0, len(self._targets), self.batch_size), _flat(self._weights)
        gradient = np.sum([self._fit_gradient(slice(start, start + self.batch_size)) for start in starts], axis=0)
        self.lambda1, self.lambda2 = float(norm_ratio(gradient, weights)), float(regression_slope(gradient, weights))
        if self.verbose:  # in ASCII, which any terminal can print
            print(
                f"At epoch {self.best_epoch + 1}: lambda1 = {self.lambda1:.3g} (Keras l2 = {self.l2:.3g}), "
                f"lambda2 = {self.lambda2:.3g}"
            )

    def _fit_gradient(self, rows: slice) -> np.ndarray:
        """Return these rows' part of ∇E₀. The model's compiled loss is not used, since it holds the regularizers."""
        inputs = keras.tree.map_structure(lambda part: tf.constant(part[rows]), self._inputs)
        with tf.GradientTape() as tape:
            tape.watch(self._weights)
            outputs, _ = self.model.stateless_call(self._weights, self._frozen, inputs, training=False)
            residuals = tf.reshape(tf.cast(outputs, tf.float64), self._targets[rows].shape) - self._targets[rows]
            error = tf.reduce_sum(residuals * residuals) / (2 * len(self._targets))
        return _flat(tape.gradient(error, self._weights, unconnected_gradients="zero"))


def _flat(tensors: list[Any]) -> np.ndarray:
    return np.concatenate([np.ravel(tf.convert_to_tensor(tensor)) for tensor in tensors]).astype(float)
