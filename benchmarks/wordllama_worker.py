"""WordLlama's side of `quick_peers.wordllama`: a line of JSON in, and a line of scores out."""

import json
import sys
from pathlib import Path

import wordllama

# Its own search misses the tokenizer in its wheel, unless that is named as the cache.
model = wordllama.WordLlama.load(cache_dir=Path(wordllama.__file__).parent, disable_download=True)
for line in sys.stdin:
    pairs, size = json.loads(line)
    texts = [text for pair in pairs for text in pair]
    order = sorted(range(len(texts)), key=lambda row: len(texts[row]))
    vectors = model.embed([texts[row] for row in order], norm=True, batch_size=size)
    vectors[order] = vectors.copy()
    print(json.dumps((5 * (vectors[::2] * vectors[1::2]).sum(axis=1)).tolist()), flush=True)
