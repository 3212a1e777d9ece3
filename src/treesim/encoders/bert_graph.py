"""A BERT or RoBERTa encoder as an ONNX graph, built straight from its weights.

Exporting through torch would cost each user a minute, and every start the import of torch.
The graph takes embedded inputs of one length, so it needs no padding and no mask.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from onnx import ModelProto, TensorProto, ValueInfoProto, helper, numpy_helper

# Weights keep 7 bits: with 8, the sums in x86's older integer instructions can overflow.
WEIGHT_STEPS, INPUT_STEPS = 63, 255
_TINY = np.array(1e-12, np.float32)
RUNTIME = "com.microsoft"


class BertGraph:
    """`weight` gives an array by its name in the checkpoint, without the model's prefix."""

    projections = ("query", "key", "value")

    def __init__(
        self, config: Mapping[str, Any], weight: Callable[[str], np.ndarray], int8: bool
    ) -> None:
        self.config, self.weight, self.int8 = config, weight, int8
        self.width, self.heads = config["hidden_size"], config["num_attention_heads"]
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self.quantised: dict[str, tuple[str, str, str]] = {}

    def build(self, first_token_only: bool) -> ModelProto:
        """From `embedded` (texts, tokens, width) to the states of each layer, from layer 0.

        With `first_token_only`, the last layer has only the state that a classifier reads.
        """
        count = self.config["num_hidden_layers"]
        rows = self._reshape("embedded", [-1, self.width])
        states = [self._normalise("embeddings.LayerNorm", rows)]
        for number in range(count):
            pooled = first_token_only and number == count - 1
            states.append(self._layer(f"encoder.layer.{number}", states[-1], pooled))
        graph = helper.make_graph(
            self.nodes,
            "bert",
            self._inputs(),
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in states],
            self.constants,
        )
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)]
        return helper.make_model(graph, ir_version=8, opset_imports=versions)

    def _layer(self, name: str, states: str, pooled: bool) -> str:
        queries = states
        if pooled:
            queries = self._add("Gather", self._by_text(states), np.array(0), axis=1)
        query, key, value = (
            self._by_text(self._linear(f"{name}.attention.self.{part}", source))
            for part, source in zip(self.projections, (queries, states, states), strict=True)
        )
        attended = self._attend(name, query, key, value, pooled)
        mixed = self._linear(
            f"{name}.attention.output.dense", self._reshape(attended, [-1, self.width])
        )
        states = self._normalise(
            f"{name}.attention.output.LayerNorm", self._add("Add", mixed, queries)
        )
        inner = self._add(
            "Gelu", self._linear(f"{name}.intermediate.dense", states), domain=RUNTIME
        )
        outer = self._linear(f"{name}.output.dense", inner)
        return self._normalise(f"{name}.output.LayerNorm", self._add("Add", outer, states))

    def _attend(self, layer: str, query: str, key: str, value: str, pooled: bool) -> str:
        return self._add(
            "MultiHeadAttention", query, key, value, num_heads=self.heads, domain=RUNTIME
        )

    def _inputs(self) -> list[ValueInfoProto]:
        shape = [None, None, self.width]
        return [helper.make_tensor_value_info("embedded", TensorProto.FLOAT, shape)]

    def _linear(self, name: str, rows: str) -> str:
        matrix, bias = self.weight(f"{name}.weight").T, self.weight(f"{name}.bias")
        if not self.int8:
            return self._add("Add", self._add("MatMul", rows, matrix), bias)
        # With rows = low + step * levels, the product is step * (levels @ W) + low * sum(W).
        levels, low, step = self._quantise(rows)
        scales = np.maximum(np.abs(matrix).max(axis=0), _TINY) / WEIGHT_STEPS
        integers = (matrix / scales).round().astype(np.int8)
        one = np.array(1, np.float32)
        product = self._add("MatMulIntegerToFloat", levels, integers, one, scales, domain=RUNTIME)
        sums = integers.sum(axis=0, dtype=np.float32) * scales
        offset = self._add("Add", self._add("Mul", low, sums), bias)
        return self._add("Add", self._add("Mul", product, step), offset)

    def _quantise(self, rows: str) -> tuple[str, str, str]:
        """Each token has its own range, so neither an outlier nor the batch affects another."""
        if rows not in self.quantised:
            low, high = (self._add(end, rows, axes=[1]) for end in ("ReduceMin", "ReduceMax"))
            spread = self._add("Max", self._add("Sub", high, low), _TINY)
            step = self._add("Div", spread, np.array(INPUT_STEPS, np.float32))
            raised, steps = self._add("Sub", rows, low), self._reshape(step, [-1])
            self.quantised[rows] = self._add("QuantizeLinear", raised, steps, axis=0), low, step
        return self.quantised[rows]

    def _normalise(self, name: str, rows: str) -> str:
        scale, shift = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        epsilon = self.config.get("layer_norm_eps", 1e-12)
        return self._add("LayerNormalization", rows, scale, shift, epsilon=epsilon)

    def _by_text(self, rows: str) -> str:
        texts = self._add("Shape", "embedded", end=1)
        return self._add(
            "Reshape", rows, self._add("Concat", texts, np.array([-1, self.width]), axis=0)
        )

    def _reshape(self, value: str, shape: list[int]) -> str:
        return self._add("Reshape", value, np.array(shape))

    def _add(self, operation: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                self.constants.append(numpy_helper.from_array(value, f"c{len(self.constants)}"))
            names.append(value if isinstance(value, str) else self.constants[-1].name)
        output = f"{operation}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operation, names, [output], **attributes))
        return output
