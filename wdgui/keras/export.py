"""An exported model from Keras's own layers and operations, so that it loads in safe mode without wdgui."""

import json
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile

import keras
import numpy as np

from wdgui.keras.backend import require_tensorflow
from wdgui.model.network import SINE, SQUARE

DOUBLE = "float64"
AS_OPERATIONS = {SQUARE: keras.ops.square, SINE: keras.ops.sin}  # which Keras does not have as activations
# Keras saves every argument of a layer, and an older release refuses those that were added since. These we give.
DENSE_ARGUMENTS = {"units", "use_bias", "equation", "output_shape", "activation", "bias_axes"}
LAYER_ARGUMENTS = {"name", "dtype", "batch_shape", *DENSE_ARGUMENTS}


class KerasBuilder:
    """The operations that `wdgui.export.graph` builds with."""

    def apply(self, name: str, *operands: Any) -> Any:
        return getattr(keras.ops, name)(*operands)

    def counted(self, marks: Any) -> Any:
        return keras.ops.cast(marks, DOUBLE)

    def total(self, values: Any) -> Any:
        return keras.ops.sum(values, axis=1, keepdims=True)

    def take(self, values: Any, places: np.ndarray) -> Any:
        return keras.ops.take(values, places, axis=1)

    def join(self, parts: list[Any]) -> Any:
        return keras.ops.concatenate(parts, axis=1)

    def project(self, values: Any, matrix: np.ndarray) -> Any:
        return _through(keras.layers.Dense(matrix.shape[1], use_bias=False, dtype=DOUBLE), values, matrix)

    def networks(self, values: Any, layers: list[tuple[np.ndarray, np.ndarray, str]]) -> Any:
        for weights, biases, activation in layers:  # [rows, networks, units]
            equation = "ri,niu->rnu" if len(values.shape) == 2 else "rni,niu->rnu"
            own = "linear" if activation in AS_OPERATIONS else activation
            layer = keras.layers.EinsumDense(equation, biases.shape, own, bias_axes="nu", dtype=DOUBLE)
            values = _through(layer, values, weights, biases)
            values = AS_OPERATIONS[activation](values) if activation in AS_OPERATIONS else values
        return keras.ops.sum(values, axis=1)


def saved(width: int, build: Callable[[Any], Any]) -> bytes:
    """Return the .keras file of the model whose outputs `build` makes from inputs [rows, width]."""
    require_tensorflow()
    inputs = keras.Input((width,), dtype=DOUBLE, name="inputs")
    with TemporaryDirectory() as folder:
        path = Path(folder, "model.keras")
        keras.Model(inputs, build(inputs), name="wdgui").save(path)
        return _for_older_releases(path)


def _for_older_releases(path: Path) -> bytes:
    buffer = BytesIO()
    with ZipFile(path) as saved_file, ZipFile(buffer, "w") as archive:
        config = json.loads(saved_file.read("config.json"))
        for step in config["config"]["layers"]:
            if step["module"] == "keras.layers":
                step["config"] = {key: value for key, value in step["config"].items() if key in LAYER_ARGUMENTS}
            else:  # an operation, which once took no name
                step["config"].pop("name", None)
        for name in saved_file.namelist():
            archive.writestr(name, json.dumps(config) if name == "config.json" else saved_file.read(name))
    return buffer.getvalue()


def _through(layer: Any, values: Any, *weights: np.ndarray) -> Any:
    result = layer(values)
    layer.set_weights(weights)
    return result
