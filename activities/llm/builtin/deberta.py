"""Turn a DeBERTa-v3 entailment model's safetensors into an 8-bit ONNX graph, as `convert` does a chat model's."""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper
from safetensors import safe_open

from .convert import Graph, UnsupportedModel

# Up to this distance every relative position has an embedding of its own, so none need be bucketed.
MOST_TOKENS = 128
LABELS = ("entailment", "neutral", "contradiction")


def convert(source: Path, target: Path, progress: Callable[[int], None]) -> None:
    """Write model.onnx, weights.bin and embeddings.npy. The graph gives the logits of LABELS and two inner states."""
    config = json.loads((source / "config.json").read_text())
    expected = {"model_type": "deberta-v2", "position_buckets": 2 * MOST_TOKENS, "share_att_key": True}
    if any(config.get(key) != value for key, value in expected.items()) or config.get("conv_kernel_size"):
        raise UnsupportedModel("the entailment model must be a DeBERTa-v3")
    if set(config.get("label2id", ())) != set(LABELS):
        raise UnsupportedModel(f"the entailment model must have the labels {', '.join(LABELS)}")
    tensors = safe_open(source / "model.safetensors", "numpy")
    layers, width, heads = config["num_hidden_layers"], config["hidden_size"], config["num_attention_heads"]
    scale = np.float32((3 * width / heads) ** -0.5)

    def read(name: str) -> tuple[np.ndarray, np.ndarray]:
        weight, bias = (tensors.get_tensor(f"{name}.{part}").astype(np.float32) for part in ("weight", "bias"))
        return weight, bias

    def dense(x: str, name: str) -> str:
        weight, bias = read(name)
        return graph.add("Add", *graph.linear(x, weight), bias)

    def normalise(x: str, name: str) -> str:
        return graph.add("LayerNormalization", x, *read(f"{name}.LayerNorm"), epsilon=config["layer_norm_eps"])

    def by_head(x: str) -> str:
        return graph.add("Transpose", graph.add("Reshape", x, np.array([-1, heads, width // heads])), perm=[1, 0, 2])

    def turned(x: str) -> str:
        return graph.add("Transpose", x, perm=[0, 2, 1])

    def by_distance(x: str, projection: tuple[np.ndarray, np.ndarray], places: str) -> str:
        table = (distances @ projection[0].T + projection[1]).reshape(len(distances), heads, -1).transpose(1, 2, 0)
        window = graph.add("Slice", np.ascontiguousarray(table), "first", "last", np.array([2]))
        return graph.add("GatherElements", graph.add("MatMul", x, window), places, axis=2)

    def attend(x: str, name: str) -> str:
        parts = [read(f"{name}.{part}_proj") for part in ("query", "key", "value")]
        products = graph.linear(x, *(weight for weight, _ in parts))
        query, key, value = (by_head(graph.add("Add", y, bias)) for y, (_, bias) in zip(products, parts, strict=True))
        scores = graph.add(
            "Sum",
            graph.add("MatMul", query, turned(key)),
            by_distance(query, parts[1], places),
            turned(by_distance(key, parts[0], mirrored)),
        )
        mixed = graph.add("MatMul", graph.add("Softmax", graph.add("Mul", scores, scale)), value)
        return graph.add("Reshape", graph.add("Transpose", mixed, perm=[1, 0, 2]), np.array([1, -1, width]))

    distances = tensors.get_tensor("deberta.encoder.rel_embeddings.weight").astype(np.float32)
    gain, shift = read("deberta.encoder.LayerNorm")
    distances = (distances - distances.mean(1, keepdims=True)) / distances.std(1, keepdims=True) * gain + shift
    distances = distances[MOST_TOKENS : 3 * MOST_TOKENS]
    words = tensors.get_tensor("deberta.embeddings.word_embeddings.weight")
    np.save(target / "embeddings.npy", words.astype(np.float16, copy=False))
    with (target / "weights.bin").open("wb") as weights:
        graph = Graph(weights)
        places = graph.add("Expand", "places", np.array([heads, 1, 1]))
        mirrored = turned(places)
        x, states = normalise("embeddings", "deberta.embeddings"), []
        for n in range(layers):
            progress(100 * n // layers)
            layer = f"deberta.encoder.layer.{n}"
            attended = dense(attend(x, f"{layer}.attention.self"), f"{layer}.attention.output.dense")
            x = normalise(graph.add("Add", x, attended), f"{layer}.attention.output")
            hidden = graph.add("Gelu", dense(x, f"{layer}.intermediate.dense"))
            x = normalise(graph.add("Add", x, dense(hidden, f"{layer}.output.dense")), f"{layer}.output")
            states.append(x)
        first = graph.add("Gather", x, np.array([0]), axis=1)
        pooled = graph.add("Gelu", dense(first, "pooler.dense"))
        weight, bias = (part[[config["label2id"][label] for label in LABELS]] for part in read("classifier"))
        logits = graph.add("Add", graph.add("MatMul", pooled, np.ascontiguousarray(weight.T)), bias)

    describe = helper.make_tensor_value_info
    inputs = [
        describe("embeddings", TensorProto.FLOAT, [1, "tokens", width]),
        describe("places", TensorProto.INT64, [1, "tokens", "tokens"]),
        *(describe(name, TensorProto.INT64, [1]) for name in ("first", "last")),
    ]
    outputs = [describe(name, TensorProto.FLOAT, None) for name in (logits, first, states[2 * layers // 3 - 1])]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "entailment", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)],
        ir_version=10,
    )
    onnx.save(model, target / "model.onnx")


def feed(embeddings: np.ndarray) -> dict[str, np.ndarray]:
    """The graph's inputs for these tokens' embeddings. `first` and `last` bound the distances that can occur."""
    count = len(embeddings)
    return {
        "embeddings": embeddings.astype(np.float32)[None],
        "places": np.subtract.outer(np.arange(count), np.arange(count))[None] + count - 1,
        "first": np.array([MOST_TOKENS - count + 1]),
        "last": np.array([MOST_TOKENS + count]),
    }
