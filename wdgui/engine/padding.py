"""Padding a table and its networks to one of a few sizes, so that tables of many shapes share a compiled loop.

A loop never visits the padding rows. A padding input is zero on every row, so its weights have no gradient, and stay
at zero under every rule.
"""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from wdgui.engine.curve import granule
from wdgui.model.members.wide import WideArchitecture
from wdgui.model.network import Architecture

MOST_PADDED_VALUES = 6_000_000


def row_capacity(rows: int, columns: int, ladder: tuple[int, ...]) -> int:
    """Return how many rows to make room for: the least of `ladder` that suits, or else a little more than enough."""
    roomy = (each for each in ladder if rows <= each <= MOST_PADDED_VALUES // columns)
    return next(roomy, rounded_up(rows, granule(rows, 512, parts=2 if rows * columns < MOST_PADDED_VALUES else 8)))


def rounded_up(count: int, step: int) -> int:
    return count + -count % step


def padded(array: np.ndarray, length: int, axis: int = -1) -> np.ndarray:
    """Lengthen an axis with zeros at its end."""
    widths = [(0, 0)] * array.ndim
    widths[axis] = (0, length - array.shape[axis])
    return np.pad(array, widths)


class InputPadding:
    """Networks with further inputs before their own, and the way between their weights and the plain ones."""

    def __init__(self, architecture: Architecture, inputs: int) -> None:
        self.architecture = replace(architecture, inputs=inputs)
        places, start = [], 0
        for own, roomy in zip(_piece_shapes(architecture), _piece_shapes(self.architecture), strict=True):
            piece = start + np.arange(math.prod(roomy)).reshape(roomy)
            places.append(piece[tuple(slice(-length, None) for length in own)].ravel())
            start += piece.size
        self._places = np.concatenate(places)

    def inputs(self, inputs: np.ndarray) -> np.ndarray:
        """Pad [..., rows, inputs]."""
        missing = self.architecture.inputs - inputs.shape[-1]
        return np.pad(inputs, [(0, 0)] * (inputs.ndim - 1) + [(missing, 0)]) if missing else inputs

    def resized(self, array: np.ndarray, like: Any) -> np.ndarray:
        """Pad or strip each axis, but that of the networks, in which `like` differs: those are axes of weights."""
        for axis in range(1, array.ndim):
            own: Any = (*[slice(None)] * axis, self._places)
            if array.shape[axis] > like.shape[axis]:
                array = array[own]
            elif array.shape[axis] < like.shape[axis]:
                roomy = np.zeros((*array.shape[:axis], like.shape[axis], *array.shape[axis + 1 :]), array.dtype)
                roomy[own] = array
                array = roomy
        return array


def _piece_shapes(architecture: Architecture) -> list[Any]:
    return architecture.piece_shapes if isinstance(architecture, WideArchitecture) else architecture.shapes
