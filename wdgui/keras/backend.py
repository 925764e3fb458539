"""The engine's rules are written in TensorFlow, so Keras has to run on it."""

import keras

from wdgui.errors import UserError


def require_tensorflow() -> None:
    if (backend := keras.config.backend()) != "tensorflow":
        raise UserError(f"wdgui.keras cannot run on Keras's {backend} backend; set KERAS_BACKEND=tensorflow.")
