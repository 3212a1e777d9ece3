"""Any Hugging Face encoder or classifier, through torch, on any device."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from treesim.encoders.adapter import Adapter
from treesim.encoders.checkpoint import layer_count
from treesim.runtime.devices import checked_device


class TorchModel:
    parallel = False  # torch has threads of its own

    def __init__(
        self, folder: Path, classify: bool, device: str, adapter: Adapter | None = None
    ) -> None:
        self.classify, self.device = classify, checked_device(device)
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        self.tokenizer = tokenizer.backend_tokenizer
        self.takes_types = "token_type_ids" in tokenizer.model_input_names
        kind = (
            transformers.AutoModelForSequenceClassification if classify else transformers.AutoModel
        )
        self.model, loading = kind.from_pretrained(
            folder, use_safetensors=True, dtype=torch.float32, output_loading_info=True
        )
        # transformers fills these with random numbers. Only a classifier reads the pooler.
        if lacking := [key for key in loading["missing_keys"] if classify or "pooler" not in key]:
            raise ValueError(f"it lacks the weight {min(lacking)}")
        self.max_tokens = _positions(self.model) or tokenizer.model_max_length
        self.depth = layer_count(self.model.config.to_dict()) or self.model.config.num_hidden_layers
        if adapter:
            for name, weight in self.model.named_parameters():
                weight.data = torch.from_numpy(adapter.applied(name, weight.detach().numpy()))
        self.model.to(self.device)

    @torch.inference_mode()
    def __call__(self, ids: np.ndarray, types: np.ndarray, layers: Sequence[int]) -> Iterable[Any]:
        arrays = {"input_ids": ids, "attention_mask": np.ones_like(ids)}
        arrays |= {"token_type_ids": types} if self.takes_types else {}
        inputs = {name: torch.from_numpy(array).to(self.device) for name, array in arrays.items()}
        outputs = self.model(**inputs, output_hidden_states=True)
        # A model with a decoder classifies by the decoder's states.
        every = outputs.get("hidden_states") or outputs.decoder_hidden_states
        states = [every[layer].cpu().numpy() for layer in layers]
        if self.classify:
            return zip(outputs.logits.cpu().numpy(), *states, strict=True)
        return np.stack(states, axis=1)


def _positions(model: Any) -> int | None:
    """How many positions a model has vectors for. RoBERTa's kin count from the padding token."""
    table = getattr(getattr(model.base_model, "embeddings", None), "position_embeddings", None)
    if not isinstance(table, torch.nn.Embedding):
        return None
    return table.num_embeddings - (0 if table.padding_idx is None else table.padding_idx + 1)
