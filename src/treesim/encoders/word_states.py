"""A transformer's states for a parser's words: each is the mean over the word's tokens."""

from collections.abc import Sequence

import numpy as np
from tokenizers import Encoding

from treesim.encoders.transformer import Input


def word_states(
    spans: Sequence[np.ndarray], parts: Sequence[tuple[Input, Encoding, np.ndarray]]
) -> list[np.ndarray]:
    """For each text of one input, from its words' `spans` and its parts' tokens and states.

    A word for which the transformer has no token gets zeros.
    """
    width = parts[0][2].shape[1]
    sums = [np.zeros((len(each), width), np.float32) for each in spans]
    counts = [np.zeros((len(each), 1), np.float32) for each in spans]
    passed = [0] * len(spans)
    for texts, tokens, states in parts:
        offsets, owners = np.array(tokens.offsets).reshape(-1, 2), np.array(tokens.sequence_ids)
        for side, text in enumerate(texts):
            starts, ends = (spans[side] - passed[side]).T
            words, own = np.flatnonzero((ends > 0) & (starts < len(text))), owners == side
            inside = (offsets[own, 0] < ends[words, None]) & (offsets[own, 1] > starts[words, None])
            sums[side][words] += inside.astype(np.float32) @ states[own]
            counts[side][words] += inside.sum(axis=1, keepdims=True)
            passed[side] += len(text)
    return [total / count.clip(1) for total, count in zip(sums, counts, strict=True)]
