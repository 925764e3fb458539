"""RPROP as a Keras optimizer."""

from typing import Any

import keras
import tensorflow as tf

from wdgui.engine.rules import rprop
from wdgui.keras.backend import require_tensorflow


@keras.saving.register_keras_serializable(package="wdgui")
class Rprop(keras.optimizers.Optimizer):
    """iRprop⁻, or with `take_back` Riedmiller and Braun's rule. Give it full batches: `batch_size=len(x)`.

    Each weight finds its own step, starting from `first_step`. `learning_rate` only multiplies the moves.
    """

    def __init__(
        self, *, first_step: float = rprop.FIRST_STEP, take_back: bool = False, learning_rate: Any = 1.0, **more: Any
    ) -> None:
        require_tensorflow()
        super().__init__(learning_rate=learning_rate, **more)
        self.first_step, self.take_back = first_step, take_back

    def build(self, variables: list[Any]) -> None:
        if self.built:
            return
        super().build(variables)
        first = keras.initializers.Constant(self.first_step)
        self._steps = [self.add_variable_from_reference(variable, "step", first) for variable in variables]
        self._signs = [self.add_variable_from_reference(variable, "sign") for variable in variables]

    def update_step(self, gradient: Any, variable: Any, learning_rate: Any) -> None:
        index = self._get_variable_index(variable)
        step, sign = self._steps[index], self._signs[index]
        rule = rprop.Rprop1993 if self.take_back else rprop.Rprop
        dense = tf.cast(tf.convert_to_tensor(gradient), variable.dtype)  # an embedding's gradient comes in slices
        state, change = rule(tf.convert_to_tensor(step), tf.convert_to_tensor(sign)).change(dense)
        self.assign_add(variable, tf.cast(learning_rate, variable.dtype) * change)
        self.assign(step, state.step)
        self.assign(sign, state.sign)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"first_step": self.first_step, "take_back": self.take_back}
