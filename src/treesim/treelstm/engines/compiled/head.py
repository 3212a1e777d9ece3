"""The head, the loss and their gradients in one compiled call, for single precision on a CPU.

The arrays are so small that calling torch's operations takes longer than their arithmetic.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from treesim.treelstm.engines.compiled.encoder import as_array
from treesim.treelstm.engines.compiled.products import compiled, multiply, pack, product
from treesim.treelstm.engines.compiled.recurrence import sigmoid


class HeadLoss(torch.autograd.Function):
    """The loss from the scale, the labels, the root states, and each layer's weight and bias."""

    @staticmethod
    def forward(ctx: Any, low: float, high: float, *tensors: Tensor) -> Tensor:
        gold, *inputs = map(as_array, tensors)
        ctx.gradients = tuple(np.zeros(each.shape, np.float32) for each in inputs)
        loss = _loss(float(low), float(high), gold, tuple(inputs), ctx.gradients)
        return torch.from_numpy(np.array(loss, np.float32))

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_loss: Tensor) -> tuple[Tensor | None, ...]:
        scale = d_loss.item()
        return None, None, None, *(torch.from_numpy(scale * each) for each in ctx.gradients)


@compiled
def _loss(low: float, high: float, gold: Any, inputs: Any, gradients: Any) -> float:
    """The mean KL divergence. `gradients`, which come as zeros, are filled with the inputs'."""
    roots, w_compare, b_compare, w_classify, b_classify = inputs
    d_roots, d_w_compare, d_b_compare, d_w_classify, d_b_classify = gradients
    pairs, m, (classes, width) = len(gold), roots.shape[1], w_classify.shape
    if len(roots) != 2 * pairs:
        raise ValueError("The loss needs a label for every pair.")

    features = np.empty((pairs, 2 * m), np.float32)
    for pair in range(pairs):
        first, second, distance = roots[pair], roots[pairs + pair], features[pair, m:]
        for k in range(m):
            features[pair, k], distance[k] = first[k] * second[k], abs(first[k] - second[k])
    hidden = product(features, pack(w_compare.T), width)
    for pair in range(pairs):
        for k in range(width):
            hidden[pair, k] = sigmoid(hidden[pair, k] + b_compare[k])
    logits = product(hidden, pack(w_classify.T), classes)

    loss, d_logits = 0.0, np.empty((pairs, classes), np.float32)
    for pair in range(pairs):
        largest, total = -np.inf, 0.0
        for k in range(classes):
            logits[pair, k] += b_classify[k]
            largest = max(largest, logits[pair, k])
        for k in range(classes):
            total += np.exp(logits[pair, k] - largest)
        position = (gold[pair] - low) / (high - low) * (classes - 1)
        for k in range(classes):
            log_probability = logits[pair, k] - largest - np.log(total)
            target = max(1 - abs(position - k), 0.0)
            if target:
                loss += target * (np.log(target) - log_probability)
            d_logits[pair, k] = (np.exp(log_probability) - target) / pairs
            d_b_classify[k] += d_logits[pair, k]

    multiply(d_w_classify, d_logits.T, pack(hidden), False)
    d_hidden = product(d_logits, pack(w_classify), width)
    for pair in range(pairs):
        for k in range(width):
            d_hidden[pair, k] *= hidden[pair, k] * (1 - hidden[pair, k])
            d_b_compare[k] += d_hidden[pair, k]
    multiply(d_w_compare, d_hidden.T, pack(features), False)
    d_features = product(d_hidden, pack(w_compare), 2 * m)
    for pair in range(pairs):
        first, second, d_distance = roots[pair], roots[pairs + pair], d_features[pair, m:]
        for k in range(m):
            d_angle, d_difference = (
                d_features[pair, k],
                d_distance[k] * np.sign(first[k] - second[k]),
            )
            d_roots[pair, k] = d_angle * second[k] + d_difference
            d_roots[pairs + pair, k] = d_angle * first[k] - d_difference
    return loss / pairs
