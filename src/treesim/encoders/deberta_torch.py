"""DeBERTa-v3's forward pass for training, over the modules of transformers' classifier.

That classifier projects all 512 distances for each text, which takes most of a CPU's time when the
texts are short. Here a batch has only the distances that occur in it, once.
"""

from typing import Any

import torch
from torch import Tensor

from treesim.encoders.deberta_graph import relative_positions


def logits(model: Any, ids: Tensor) -> Tensor:
    """`ids` has a row for each text, padded with -1."""
    encoder, length = model.deberta.encoder, ids.shape[1]
    buckets = relative_positions(vars(model.config), length)["by_key"]
    distances = encoder.get_rel_embedding()[buckets]
    states = model.deberta.embeddings(ids.clamp(0))
    for layer in encoder.layer:
        queries = states[:, :1] if layer is encoder.layer[-1] else states
        attended = _attend(layer.attention.self, queries, states, distances, ids < 0)
        states = layer.attention.output(attended, queries)
        states = layer.output(layer.intermediate(states), states)
    return model.classifier(model.pooler(states))


def _attend(
    own: Any, queries: Tensor, states: Tensor, distances: Tensor, padding: Tensor
) -> Tensor:
    def by_head(rows: Tensor) -> Tensor:
        return rows.unflatten(-1, (own.num_attention_heads, -1)).transpose(-2, -3)

    def by_distance(rows: Tensor, projection: Any, places: Tensor) -> Tensor:
        products = torch.einsum("bhtd,hrd->bhtr", rows, by_head(projection(distances)))
        return products.gather(3, places.expand(*rows.shape[:2], -1, -1))

    query, key = by_head(own.query_proj(queries)), by_head(own.key_proj(states))
    tokens = torch.arange(states.shape[1], device=states.device)
    places = tokens[: queries.shape[1], None] - tokens + len(tokens) - 1
    scores = query @ key.mT + by_distance(query, own.key_proj, places)
    scores = scores + by_distance(key, own.query_proj, places.T).mT
    scores = scores.masked_fill(padding[:, None, None], -torch.inf) / (3 * key.shape[-1]) ** 0.5
    return (scores.softmax(3) @ by_head(own.value_proj(states))).transpose(1, 2).flatten(2)
