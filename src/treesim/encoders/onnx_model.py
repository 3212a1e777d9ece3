"""BERT and RoBERTa checkpoints on a CPU, through ONNX Runtime and without torch."""

import json
import os
from pathlib import Path

import numpy as np
from safetensors import safe_open

from treesim.encoders.checkpoint import load_tokenizer

_PREFIXES = ("", "bert.", "roberta.")
_WORDS = "embeddings.word_embeddings.weight"
# A classifier's hidden and output layers.
_HEADS = {
    "bert": ("pooler.dense", "classifier"),
    "roberta": ("classifier.dense", "classifier.out_proj"),
}
_HEADS["xlm-roberta"] = _HEADS["roberta"]


def is_supported(folder: Path) -> bool:
    if not all((folder / name).is_file() for name in ("model.safetensors", "tokenizer.json")):
        return False
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    with safe_open(folder / "model.safetensors", "numpy") as file:
        names = set(file.keys())
        words = [prefix + _WORDS for prefix in _PREFIXES if prefix + _WORDS in names]
        readable = bool(words) and file.get_slice(words[0]).get_dtype() in ("F32", "F16")
    return (
        readable
        and any(name.endswith("embeddings.LayerNorm.weight") for name in names)
        and config.get("model_type") in _HEADS
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
    )


class OnnxModel:
    """Each call uses one thread, and several threads may call at once."""

    parallel = True

    def __init__(self, folder: Path, classify: bool, int8: bool) -> None:
        # ONNX Runtime reports its use to its makers, unless this is set before it is imported.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        from treesim.encoders.bert_graph import BertGraph

        self.tokenizer = load_tokenizer(folder)
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        with safe_open(folder / "model.safetensors", "numpy") as file:
            names = set(file.keys())

            def weight(name: str) -> np.ndarray:
                found = [prefix + name for prefix in _PREFIXES if prefix + name in names]
                if not found:
                    raise ValueError(f"it lacks the weight {name}")
                return file.get_tensor(found[0]).astype(np.float32, copy=False)

            self.words, self.positions, self.types = (
                weight(f"embeddings.{kind}_embeddings.weight")
                for kind in ("word", "position", "token_type")
            )
            layers = _HEADS[config["model_type"]] if classify else ()
            self.head = [(weight(f"{name}.weight"), weight(f"{name}.bias")) for name in layers]
            graph = BertGraph(config, weight, int8).build(first_token_only=classify)
        if config["model_type"] != "bert":  # RoBERTa counts positions from its padding token
            self.positions = self.positions[config.get("pad_token_id", 1) + 1 :]
        self.max_tokens = len(self.positions)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # Planning memory for each shape of input would keep a block for every length.
        options.enable_mem_pattern = False
        self.session = onnxruntime.InferenceSession(
            graph.SerializeToString(), options, providers=["CPUExecutionProvider"]
        )

    def __call__(self, ids: np.ndarray, types: np.ndarray) -> np.ndarray:
        types = types if len(self.types) > 1 else np.zeros_like(types)
        embedded = self.words[ids] + self.types[types] + self.positions[: ids.shape[1]]
        outputs = self.session.run(None, {"embedded": embedded})
        if not self.head:
            return np.stack([states.reshape(embedded.shape) for states in outputs], axis=1)
        (hidden, hidden_bias), (output, output_bias) = self.head
        # Unlike a matrix product, einsum starts no threads and rounds alike in every batch.
        pooled = np.tanh(np.einsum("ti,oi->to", outputs[0], hidden) + hidden_bias)
        return np.einsum("ti,oi->to", pooled, output) + output_bias
