"""The ONNX file: float32 in and out where that holds the values, and double precision between."""

from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from wdgui.export.contents import ExportContents
from wdgui.export.graph import build
from wdgui.model.network import SILU, SQUARE
from wdgui.version import __version__

OPSET, IR_VERSION = 13, 7  # old enough for most runtimes
OPERATORS = {
    "absolute": "Abs",
    "add": "Add",
    "divide": "Div",
    "equal": "Equal",
    "exp": "Exp",
    "isnan": "IsNaN",
    "less": "Less",
    "less_equal": "LessOrEqual",
    "log": "Log",
    "logical_and": "And",
    "multiply": "Mul",
    "subtract": "Sub",
    "where": "Where",
}
ACTIVATIONS = {
    "linear": "Identity",
    "tanh": "Tanh",
    "sigmoid": "Sigmoid",
    "relu": "Relu",
    "sine": "Sin",
    "softmax": "Softmax",
}


class OnnxBuilder:
    """The `GraphBuilder` of ONNX. A result is the name of a node's output."""

    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *operands: str | np.ndarray, result: str = "", **attributes: Any) -> str:
        result = result or f"{operator.lower()}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, list(map(self._named, operands)), [result], **attributes))
        return result

    def apply(self, name: str, *operands: str | np.ndarray) -> str:
        return self.add(OPERATORS[name], *operands)

    def counted(self, marks: str) -> str:
        return self.add("Cast", marks, to=TensorProto.DOUBLE)

    def total(self, values: str) -> str:
        return self.add("ReduceSum", values, np.array([1], np.int64))

    def take(self, values: str, places: np.ndarray) -> str:
        return self.add("Gather", values, places.astype(np.int64), axis=1)

    def join(self, parts: list[str]) -> str:
        return self.add("Concat", *parts, axis=1)

    def project(self, values: str, matrix: np.ndarray) -> str:
        return self.add("MatMul", values, matrix)

    def networks(self, values: str, layers: list[tuple[np.ndarray, np.ndarray, str]]) -> str:
        for weights, biases, activation in layers:  # [networks, rows, units]
            sums = self.add("Add", self.project(values, weights), biases[:, None])
            values = self._activated(activation, sums)
        return self.add("ReduceSum", values, np.array([0], np.int64), keepdims=0)

    def _activated(self, activation: str, sums: str) -> str:
        if activation == SILU:  # not by Sigmoid, which onnxruntime would fuse into an operator that lacks float64
            halves = self.add("Mul", sums, np.array([0.5]))
            return self.add("Add", halves, self.add("Mul", halves, self.add("Tanh", halves)))
        return self.add("Mul", sums, sums) if activation == SQUARE else self.add(ACTIVATIONS[activation], sums)

    def _named(self, operand: str | np.ndarray) -> str:
        if isinstance(operand, str):
            return operand
        self.constants.append(numpy_helper.from_array(operand, f"constant_{len(self.constants)}"))
        return self.constants[-1].name


def as_onnx(contents: ExportContents) -> bytes:
    nodes, precision = OnnxBuilder(), contents.precision
    input_type = TensorProto.DOUBLE if precision.double_inputs else TensorProto.FLOAT
    output_type = TensorProto.DOUBLE if precision.double_outputs else TensorProto.FLOAT
    outputs = build(contents.folded, nodes, nodes.add("Cast", "inputs", to=TensorProto.DOUBLE))
    nodes.add("Cast", outputs, result="outputs", to=output_type)
    graph = helper.make_graph(
        nodes.nodes,
        "wdgui",
        [helper.make_tensor_value_info("inputs", input_type, ["rows", len(contents.inputs)])],
        [helper.make_tensor_value_info("outputs", output_type, ["rows", len(contents.outputs)])],
        nodes.constants,
    )
    model = helper.make_model(
        graph,
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
        producer_name="wdgui",
        producer_version=__version__,
        doc_string="\n".join(contents.lines()),
    )
    helper.set_model_props(model, contents.columns())
    return model.SerializeToString()
