"""The folded model as operations on [rows, …] in double precision, written once for ONNX and Keras."""

from functools import reduce
from typing import Any, Protocol

import numpy as np

from wdgui.data.columns.codes import SENTINEL_ROUNDING
from wdgui.export.folding import Folded, FoldedMember

NAN, LARGEST = np.array([np.nan]), np.array([np.finfo(float).max])


class GraphBuilder(Protocol):
    """Builds a graph. An operand is a result of these methods, or an array."""

    def apply(self, name: str, *operands: Any) -> Any:
        """Apply the element-wise function that NumPy has under this name."""

    def counted(self, marks: Any) -> Any:
        """Turn truth into 0 and 1."""

    def total(self, values: Any) -> Any:
        """Sum [rows, columns] to [rows, 1]."""

    def take(self, values: Any, places: np.ndarray) -> Any: ...

    def join(self, parts: list[Any]) -> Any: ...

    def project(self, values: Any, matrix: np.ndarray) -> Any: ...

    def networks(self, values: Any, layers: list[tuple[np.ndarray, np.ndarray, str]]) -> Any:
        """Sum the networks' outputs. A layer is [networks, inputs, units], [networks, units] and its activation."""


def build(folded: Folded, graph: GraphBuilder, inputs: Any) -> Any:
    """Return the outputs, [rows, outputs]."""
    apply, inputs = graph.apply, _completed(folded, graph, inputs)
    parts = [_with_logarithms(folded, graph, graph.take(inputs, folded.taken))] if len(folded.taken) else []
    for place, codes in folded.codes.items():
        marks = graph.counted(apply("equal", graph.take(inputs, np.array([place])), codes))
        parts.append(apply("divide", marks, graph.total(marks)))  # 0/0 for an unknown number
    terms = apply("subtract", graph.join(parts) if len(parts) > 1 else parts[0], folded.centre)
    fed = terms if folded.projection is None else graph.project(terms, folded.projection)
    shares = (
        apply("multiply", graph.networks(fed, _layers(each)), np.array([each.share / each.count]))
        for each in folded.members
    )
    outputs = reduce(lambda first, second: apply("add", first, second), shares)
    for name, operands in folded.operations:
        if name == "exp":
            outputs = apply("where", operands[0] > 0, apply(name, outputs), outputs)
        else:
            outputs = apply(name, outputs, *operands)
    return apply("where", apply("isnan", graph.total(terms)), NAN, outputs)  # a runtime's ReLU may lose a NaN


def _with_logarithms(folded: Folded, graph: GraphBuilder, values: Any) -> Any:
    if not folded.logarithms:
        return values
    floors = np.array([folded.logarithms.get(term, -np.inf) for term in range(len(folded.taken))])
    floored = graph.apply("where", graph.apply("less", values, floors), floors, values)
    return graph.apply("where", np.isfinite(floors), graph.apply("log", floored), values)


def _completed(folded: Folded, graph: GraphBuilder, inputs: Any) -> Any:
    apply = graph.apply
    inputs = apply("where", apply("less", apply("absolute", inputs), LARGEST), inputs, NAN)
    for sentinel, marked in folded.sentinels.items():
        distance = apply("absolute", apply("subtract", inputs, np.array([sentinel], float)))
        reach = np.where(marked, SENTINEL_ROUNDING * abs(sentinel), -1)
        inputs = apply("where", apply("less_equal", distance, reach), NAN, inputs)
    if folded.fills is None:
        return inputs
    gaps = apply("isnan", inputs)
    fillable = apply("less", graph.total(graph.counted(gaps)), np.array([folded.width / 2]))
    return apply("where", apply("logical_and", gaps, fillable), folded.fills, inputs)


def _layers(member: FoldedMember) -> list[tuple[np.ndarray, np.ndarray, str]]:
    return [(weights[:, :, :-1].transpose(0, 2, 1), weights[:, :, -1], name) for weights, name in member.layers]
