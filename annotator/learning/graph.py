"""Builds a RoBERTa token classifier for ONNX Runtime from weight files, without PyTorch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

Array = NDArray[Any]
RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's fused operators
# Seven bits. With eight, products overflow on x86 processors that lack VNNI.
WEIGHT_RANGE = 63


def build_graph(
    encoder: Path, adapter: dict[str, Array], scale: float, quantise: bool = True
) -> bytes:
    """Takes `pieces` and each row's length in `lengths`; gives each piece's `logits`."""
    config = json.loads((encoder / "config.json").read_text(encoding="utf-8"))
    with safe_open(encoder / "model.safetensors", "numpy") as weights:  # type: ignore[no-untyped-call]
        builder = _Builder(config, weights, adapter, scale, quantise)
        hidden = builder.embeddings()
        for number in range(config["num_hidden_layers"]):
            hidden = builder.layer(hidden, f"roberta.encoder.layer.{number}")
        builder.head(hidden)
    graph = helper.make_graph(
        builder.nodes,
        "suggestions",
        [
            helper.make_tensor_value_info("pieces", TensorProto.INT64, ["rows", "width"]),
            helper.make_tensor_value_info("lengths", TensorProto.INT32, ["rows"]),
        ],
        [helper.make_tensor_value_info("logits", TensorProto.FLOAT, ["rows", "width", "labels"])],
        builder.constants,
    )
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)]
    return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString())


class _Builder:
    def __init__(
        self,
        config: dict[str, Any],
        weights: Any,
        adapter: dict[str, Array],
        scale: float,
        quantise: bool,
    ) -> None:
        self.config, self.weights, self.scale, self.quantise = config, weights, scale, quantise
        self.adapter = {name: array.astype(np.float32) for name, array in adapter.items()}
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def embeddings(self) -> str:
        table = self.weights.get_tensor("roberta.embeddings.word_embeddings.weight")
        words = self.op("Gather", table.astype(np.float16) if self.quantise else table, "pieces")
        # RoBERTa numbers its positions from the one after the padding's.
        places = self.weights.get_tensor("roberta.embeddings.position_embeddings.weight")
        kind = self.weights.get_tensor("roberta.embeddings.token_type_embeddings.weight")[0]
        places = places[self.config["pad_token_id"] + 1 :] + kind
        width = self.op("Shape", "pieces", start=1)
        summed = self.op(
            "Add",
            self.op("Cast", words, to=TensorProto.FLOAT),
            self.op("Slice", places, np.array([0]), width),
        )
        norm = self.norm_weights("roberta.embeddings")
        return self.op("LayerNormalization", summed, *norm, epsilon=self.config["layer_norm_eps"])

    def layer(self, hidden: str, name: str) -> str:
        parts = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        attended = self.op(
            "MultiHeadAttention",
            *self.op_outputs("Split", 3, self.product(hidden, *parts), axis=2),
            np.concatenate([self.bias(part) for part in parts]),
            "lengths",
            domain=RUNTIME,
            num_heads=self.config["num_attention_heads"],
        )
        hidden = self.residual(attended, hidden, f"{name}.attention.output")
        dense = f"{name}.intermediate.dense"
        wide = self.op("BiasGelu", self.product(hidden, dense), self.bias(dense), domain=RUNTIME)
        return self.residual(wide, hidden, f"{name}.output")

    def head(self, hidden: str) -> None:
        scores = self.op("MatMul", hidden, self.adapter["classifier.weight"].T)
        bias = self.constant(self.adapter["classifier.bias"])
        self.nodes.append(helper.make_node("Add", [scores, bias], ["logits"]))

    def residual(self, value: str, skipped: str, name: str) -> str:
        return self.op(
            "SkipLayerNormalization",
            self.product(value, f"{name}.dense"),
            skipped,
            *self.norm_weights(name),
            self.bias(f"{name}.dense"),
            domain=RUNTIME,
            epsilon=self.config["layer_norm_eps"],
        )

    def product(self, value: str, *layers: str) -> str:
        """`value` times the layers' matrices, side by side, each with its adapter merged in."""
        matrix = np.concatenate([self.merged(layer) for layer in layers])
        if not self.quantise:
            return self.op("MatMul", value, matrix.T)
        steps = np.abs(matrix).max(axis=1) / WEIGHT_RANGE
        rounded = np.round(matrix.T / steps).astype(np.int8)
        return self.op("DynamicQuantizeMatMul", value, rounded, steps, domain=RUNTIME)

    def merged(self, layer: str) -> Array:
        change = self.adapter[f"{layer}.lora_B.weight"] @ self.adapter[f"{layer}.lora_A.weight"]
        return np.asarray(self.weights.get_tensor(f"{layer}.weight") + self.scale * change)

    def bias(self, layer: str) -> Array:
        return np.asarray(self.weights.get_tensor(f"{layer}.bias"))

    def norm_weights(self, name: str) -> list[Array]:
        return [self.weights.get_tensor(f"{name}.LayerNorm.{part}") for part in ("weight", "bias")]

    def op(self, kind: str, *inputs: str | Array, **attributes: Any) -> str:
        return self.op_outputs(kind, 1, *inputs, **attributes)[0]

    def op_outputs(self, kind: str, count: int, *inputs: str | Array, **options: Any) -> list[str]:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        outputs = [f"{kind}_{len(self.nodes)}_{number}" for number in range(count)]
        self.nodes.append(helper.make_node(kind, names, outputs, **options))
        return outputs

    def constant(self, array: Array) -> str:
        self.constants.append(numpy_helper.from_array(array, f"constant_{len(self.constants)}"))
        return str(self.constants[-1].name)
