"""Turn a model's safetensors into an ONNX graph whose products run on 8-bit integers.

Such products are twice as fast on a processor as 4-bit ones, but a language model has a few huge
activations that leave no precision for the rest. So both sides of each product are first rotated by a
Hadamard matrix, which spreads those values out and leaves the product unchanged.
"""

import json
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

import ml_dtypes  # noqa: F401  (teaches numpy the bfloat16 in which weights are published)
import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

CONTEXT_TOKENS = 4096
ROTATION_WIDTH = 128
# With one bit more, pairs of products overflow 16 bits on processors that have only AVX2.
WEIGHT_LIMIT = 63
MICROSOFT = "com.microsoft"


class UnsupportedModel(ValueError):
    pass


def hadamard(size: int) -> np.ndarray:
    matrix = np.ones((1, 1), np.float32)
    while len(matrix) < size:
        matrix = np.block([[matrix, matrix], [matrix, -matrix]])
    return matrix / np.float32(math.sqrt(size))


def quantise(weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rotated integer weights, inputs by outputs, and the scale of each output."""
    rotation = hadamard(math.gcd(weight.shape[1], ROTATION_WIDTH))
    integers = np.empty(weight.shape[::-1], np.int8)
    scales = np.empty(len(weight), np.float32)
    for start in range(0, len(weight), 128):  # a few rows at a time, to keep memory small
        rows = slice(start, start + 128)
        rotated = (weight[rows].astype(np.float32).reshape(-1, len(rotation)) @ rotation).reshape(-1, weight.shape[1])
        scales[rows] = np.maximum(np.abs(rotated).max(axis=1), 1e-12) / WEIGHT_LIMIT
        integers[:, rows] = np.rint(rotated / scales[rows, None]).astype(np.int8).T
    return integers, scales


class Graph:
    """An ONNX graph under construction, whose large constants go straight to a file."""

    def __init__(self, weights: BinaryIO) -> None:
        self.weights = weights
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, value: np.ndarray | np.generic) -> str:
        name = f"constant{len(self.constants)}"
        if value.nbytes < 1024:
            self.constants.append(numpy_helper.from_array(np.asarray(value), name))
            return name
        kind = helper.np_dtype_to_tensor_dtype(value.dtype)
        tensor = TensorProto(name=name, dims=value.shape, data_type=kind, data_location=TensorProto.EXTERNAL)
        offset = self.weights.seek(-self.weights.tell() % 65536, 1)  # aligned, so that it can be mapped
        for key, entry in {"location": Path(self.weights.name).name, "offset": offset, "length": value.nbytes}.items():
            tensor.external_data.add(key=key, value=str(entry))
        self.weights.write(value.data)
        self.constants.append(tensor)
        return name

    def add(self, operator: str, *inputs: str | np.ndarray | np.generic, outputs: int = 1, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        name = f"node{len(self.nodes)}"
        results = [name, *(f"{name}.{n}" for n in range(1, outputs))]
        self.nodes.append(helper.make_node(operator, names, results, **attributes))
        return name

    def linear(self, x: str, *weights: np.ndarray) -> list[str]:
        """The product of x with each matrix. Each token has its own scale, so its neighbours cannot affect it."""
        width = weights[0].shape[1]
        rotation = hadamard(math.gcd(width, ROTATION_WIDTH))
        x = self.add("MatMul", self.add("Reshape", x, np.array([-1, len(rotation)])), rotation)
        x = self.add("Reshape", x, np.array([1, -1, width]))
        largest = self.add("ReduceMax", self.add("Abs", x), np.array([-1]))
        largest = self.add("Max", largest, np.float32(1e-12))
        step, zero = np.float32(1 / 127), np.uint8(128)
        x = self.add("QuantizeLinear", self.add("Div", x, largest), step, zero)
        products = []
        for weight in weights:
            integers, scales = quantise(weight)
            product = self.add("MatMulIntegerToFloat", x, integers, step, scales, zero, domain=MICROSOFT)
            products.append(self.add("Mul", product, largest))
        return products


def convert(source: Path, target: Path, progress: Callable[[int], None]) -> None:
    """Write model.onnx, weights.bin and embeddings.npy into the target folder."""
    config = json.loads((source / "config.json").read_text())
    if config.get("model_type") not in ("llama", "smollm3") or any(
        config.get(feature) for feature in ("rope_scaling", "attention_bias", "mlp_bias", "quantization_config")
    ):
        raise UnsupportedModel("only SmolLM3, SmolLM2 and models of the same architecture can be built in")
    files = {name: file for file in source.glob("*.safetensors") for name in safe_open(file, "numpy").keys()}  # noqa: SIM118
    if not files:
        raise UnsupportedModel(f"{source} has no .safetensors files")

    def read(name: str) -> np.ndarray:
        return safe_open(files[f"{name}.weight"], "numpy").get_tensor(f"{name}.weight")

    def normalise(x: str, name: str) -> str:
        weight = read(name).astype(np.float32)
        return graph.add("SimplifiedLayerNormalization", x, weight, epsilon=config["rms_norm_eps"], axis=-1)

    layers, width = config["num_hidden_layers"], config["hidden_size"]
    heads, kv_heads = config["num_attention_heads"], config["num_key_value_heads"]
    head_size = config.get("head_dim") or width // heads
    theta = config.get("rope_parameters", config)["rope_theta"]
    angles = np.outer(np.arange(CONTEXT_TOKENS), float(theta) ** (-np.arange(0, head_size, 2) / head_size))
    pasts = [f"past{n}" for n in range(2 * layers)]
    presents = []

    np.save(target / "embeddings.npy", read("model.embed_tokens").astype(np.float16))
    with (target / "weights.bin").open("wb") as weights:
        graph = Graph(weights)
        rotary = [graph.constant(wave(angles).astype(np.float32)) for wave in (np.cos, np.sin)]
        x = "embeddings"
        for n, has_rotary in enumerate(config.get("no_rope_layers", [1] * layers)):
            progress(100 * n // (layers + 3))
            layer = f"model.layers.{n}"
            qkv = np.concatenate([read(f"{layer}.self_attn.{part}_proj") for part in "qkv"])
            [packed] = graph.linear(normalise(x, f"{layer}.input_layernorm"), qkv)
            attention = graph.add(
                "GroupQueryAttention",
                *[packed, "", "", *pasts[2 * n : 2 * n + 2], "last_position", "length"],
                *(rotary if has_rotary else []),
                outputs=3,
                domain=MICROSOFT,
                num_heads=heads,
                kv_num_heads=kv_heads,
                do_rotary=has_rotary,
            )
            presents += [f"{attention}.1", f"{attention}.2"]
            x = graph.add("Add", x, *graph.linear(attention, read(f"{layer}.self_attn.o_proj")))
            gate, up = graph.linear(
                normalise(x, f"{layer}.post_attention_layernorm"),
                read(f"{layer}.mlp.gate_proj"),
                read(f"{layer}.mlp.up_proj"),
            )
            hidden = graph.add("Mul", graph.add("QuickGelu", gate, alpha=1.0, domain=MICROSOFT), up)  # SiLU
            x = graph.add("Add", x, *graph.linear(hidden, read(f"{layer}.mlp.down_proj")))
        last = normalise(graph.add("Gather", x, np.array([-1]), axis=1), "model.norm")
        [logits] = graph.linear(last, read("lm_head" if "lm_head.weight" in files else "model.embed_tokens"))

    describe = helper.make_tensor_value_info
    inputs = [
        describe("embeddings", TensorProto.FLOAT, [1, "new", width]),
        describe("last_position", TensorProto.INT32, [1]),
        describe("length", TensorProto.INT32, []),
        *(describe(name, TensorProto.FLOAT, [1, kv_heads, "past", head_size]) for name in pasts),
    ]
    outputs = [describe(name, TensorProto.FLOAT, None) for name in (logits, *presents)]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "chat", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 21), helper.make_opsetid(MICROSOFT, 1)],
        ir_version=10,
    )
    onnx.save(model, target / "model.onnx")
