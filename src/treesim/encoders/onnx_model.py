"""BERT, RoBERTa and DeBERTa-v3 checkpoints on a CPU, through ONNX Runtime and without torch."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from scipy.special import ndtr

from treesim.encoders.adapter import Adapter
from treesim.encoders.checkpoint import load_tokenizer, read_settings
from treesim.runtime.imports import import_onnxruntime

_PREFIXES = ("", "bert.", "roberta.", "deberta.")
_WORDS = "embeddings.word_embeddings.weight"
_FLOATS = {"F32": "<f4", "F16": "<f2"}
_DEBERTA = "deberta-v2"  # the type that v3 states too
# A classifier's hidden and output layers.
_HEADS = {
    "bert": ("pooler.dense", "classifier"),
    "roberta": ("classifier.dense", "classifier.out_proj"),
}
_HEADS |= {"xlm-roberta": _HEADS["roberta"], _DEBERTA: _HEADS["bert"]}
_DEBERTA_V3 = {
    "relative_attention": True,
    "share_att_key": True,
    "position_biased_input": False,
    "norm_rel_ebd": "layer_norm",
    "pooler_hidden_act": "gelu",
    "max_relative_positions": -1,
    "type_vocab_size": 0,
    "conv_kernel_size": None,
    "embedding_size": None,
}


def is_supported(folder: Path) -> bool:
    if not all((folder / name).is_file() for name in ("model.safetensors", "tokenizer.json")):
        return False
    config = read_settings(folder / "config.json")
    with safe_open(folder / "model.safetensors", "numpy") as file:
        names = set(file.keys())
        words = [prefix + _WORDS for prefix in _PREFIXES if prefix + _WORDS in names]
        readable = bool(words) and file.get_slice(words[0]).get_dtype() in _FLOATS
    return (
        readable
        and any(name.endswith("embeddings.LayerNorm.weight") for name in names)
        and config.get("model_type") in _HEADS
        and (config["model_type"] != _DEBERTA or _is_deberta_v3(config))
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
    )


def _is_deberta_v3(config: dict[str, Any]) -> bool:
    return (
        all(config.get(name) == value for name, value in _DEBERTA_V3.items())
        and sorted(config.get("pos_att_type") or ()) == ["c2p", "p2c"]
        and config.get("position_buckets", -1) > 0
    )


def _mapped(path: Path, name: str) -> np.ndarray:
    """An array that stays on disk. Word vectors are half of a model, and few are ever read."""
    with path.open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        entry = next(header[prefix + name] for prefix in _PREFIXES if prefix + name in header)
        start = file.tell() + entry["data_offsets"][0]
    return np.asarray(np.memmap(path, _FLOATS[entry["dtype"]], "r", start, tuple(entry["shape"])))


class OnnxModel:
    """Each call uses one thread, and several threads may call at once."""

    parallel = True

    def __init__(
        self,
        folder: Path,
        classify: bool,
        int8: bool,
        depth: int = 0,
        adapter: Adapter | None = None,
    ) -> None:
        onnxruntime = import_onnxruntime()
        from treesim.encoders.bert_graph import BertGraph
        from treesim.encoders.deberta_graph import DebertaGraph

        self.tokenizer, self.adapter = load_tokenizer(folder), adapter
        self.config = config = read_settings(folder / "config.json")
        self.depth = config["num_hidden_layers"] = depth or config["num_hidden_layers"]
        self.path, self.relative = folder / "model.safetensors", config["model_type"] == _DEBERTA
        weight = self._weight
        self.words = _mapped(self.path, _WORDS)
        self.max_tokens = config["max_position_embeddings"]
        if not self.relative:
            self.positions, self.types = (
                weight(f"embeddings.{kind}_embeddings.weight")
                for kind in ("position", "token_type")
            )
            if config["model_type"] != "bert":  # RoBERTa counts positions from its padding token
                self.positions = self.positions[config.get("pad_token_id", 1) + 1 :]
            self.max_tokens = len(self.positions)
        layers = _HEADS[config["model_type"]] if classify else ()
        self.head = [(weight(f"{name}.weight"), weight(f"{name}.bias")) for name in layers]
        builder = DebertaGraph if self.relative else BertGraph
        graph = builder(config, weight, int8).build(first_token_only=classify).SerializeToString()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # Planning memory for each shape of input would keep a block for every length.
        options.enable_mem_pattern = False
        self.session = onnxruntime.InferenceSession(
            graph, options, providers=["CPUExecutionProvider"]
        )
        self.outputs = [each.name for each in self.session.get_outputs()]

    def __call__(self, ids: np.ndarray, types: np.ndarray, layers: Sequence[int]) -> Iterable[Any]:
        inputs, wanted = self._inputs(ids, types), sorted({*layers, self.depth})
        outputs = self.session.run([self.outputs[layer] for layer in wanted], inputs)
        states = [outputs[wanted.index(it)].reshape(inputs["embedded"].shape) for it in layers]
        if not self.head:
            return np.stack(states, axis=1)
        (hidden, hidden_bias), (output, output_bias) = self.head
        # Unlike a matrix product, einsum starts no threads and rounds alike in every batch.
        pooled = np.einsum("ti,oi->to", outputs[-1], hidden) + hidden_bias
        pooled = pooled * ndtr(pooled) if self.relative else np.tanh(pooled)
        return zip(np.einsum("ti,oi->to", pooled, output) + output_bias, *states, strict=True)

    def _inputs(self, ids: np.ndarray, types: np.ndarray) -> dict[str, np.ndarray]:
        from treesim.encoders.deberta_graph import relative_positions

        words = self.words[ids].astype(np.float32, copy=False)
        if self.relative:
            return {"embedded": words, **relative_positions(self.config, ids.shape[1])}
        types = types if len(self.types) > 1 else np.zeros_like(types)
        return {"embedded": words + self.types[types] + self.positions[: ids.shape[1]]}

    def _weight(self, name: str) -> np.ndarray:
        # The file is opened for each array, so that its pages do not add up in memory.
        with safe_open(self.path, "numpy") as file:
            names = set(file.keys())
            found = [prefix + name for prefix in _PREFIXES if prefix + name in names]
            if not found:
                raise ValueError(f"it lacks the weight {name}")
            weight = file.get_tensor(found[0]).astype(np.float32, copy=False)
        return self.adapter.applied(found[0], weight) if self.adapter else weight
