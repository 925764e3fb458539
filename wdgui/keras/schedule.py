"""Weight decay that falls in stages, for a Keras model."""

import math
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from wdgui.engine.schedule import Schedule
from wdgui.errors import UserError
from wdgui.keras.backend import require_tensorflow
from wdgui.keras.callback import to_l2
from wdgui.settings import RegularizationSettings
from wdgui.settings.stages import StagePlan, given_start


class LambdaDecay(keras.callbacks.Callback):
    """Decays all trainable weights while `fit` runs, and lowers λ in stages. The model needs no regularizer.

    The arguments are the settings of wdgui's method `schedule`. λ is that of E = SSE/2M + λ‖W‖², for a model with
    one output that is compiled with a mean squared error. The losses that Keras reports leave the penalty out.
    A later `fit` with `initial_epoch` goes on with the same schedule.
    """

    def __init__(
        self, lambda_: float | None = None, stages: Any = "", trigger: str = "stall", floor: float | None = None
    ) -> None:
        require_tensorflow()
        super().__init__()
        self._settings = RegularizationSettings("schedule", lambda_, stages=stages, trigger=trigger, floor=floor)
        start = given_start(self._settings.stages, self._settings.lambda_)
        if start is None:
            raise UserError("LambdaDecay needs a starting λ, such as EstimateLambda's lambda1.", "lambda_")
        self._start, self._lambda = start, tf.Variable(start, dtype=tf.float64, trainable=False)
        self._state: Schedule | None = None

    @property
    def lambda_(self) -> float:
        return float(self._lambda.numpy())

    def on_train_begin(self, logs: Any = None) -> None:
        model = self.model

        def compute_loss(x: Any = None, y: Any = None, y_pred: Any = None, *more: Any, **named: Any) -> Any:
            loss = type(model).compute_loss(model, x, y, y_pred, *more, **named)
            targets = math.prod(keras.tree.flatten(y_pred)[0].shape[1:])
            penalty = tf.cast(to_l2(self._lambda, targets) * self._squares(), loss.dtype)
            return loss + (penalty - tf.stop_gradient(penalty))  # its gradient, without its value

        def make_train_function(force: bool = False) -> None:
            """A fit that raises never reaches on_train_end. The next one starts here, and is rid of the penalty."""
            if not force:
                _remove_penalty(model)
            type(model).make_train_function(model, force)

        model.compute_loss, model.make_train_function = compute_loss, make_train_function
        model.make_train_function(force=True)

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        if self._state is None or epoch == 0:
            plan = StagePlan.of(self._settings.stages, self._start, self._settings.floor, self.params["epochs"])
            self._state = Schedule.init(1, plan, self._settings.trigger == "always")
            self._advance(epoch)

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        self._advance(epoch + 1)
        if logs is not None:
            logs["lambda"] = self.lambda_

    def on_train_end(self, logs: Any = None) -> None:
        _remove_penalty(self.model)

    def _advance(self, epochs_done: int) -> None:
        assert self._state is not None
        self._state = self._state.after(np.array([epochs_done], np.int32), self._squares()[None])
        self._lambda.assign(self._state.lambda_()[0])

    def _squares(self) -> Any:
        parts = (tf.reduce_sum(tf.square(tf.cast(each, tf.float64))) for each in self.model.trainable_weights)
        return sum(parts, tf.constant(0, tf.float64))


def _remove_penalty(model: Any) -> None:
    if "compute_loss" in vars(model):
        del model.compute_loss, model.make_train_function
        model.make_train_function(force=True)
