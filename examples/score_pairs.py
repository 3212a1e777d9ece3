"""Score a few pairs with a trained model: python examples/score_pairs.py DIR/model"""

import sys

import treesim

PAIRS = [
    ("A man is slicing an onion.", "A man cuts up an onion."),
    ("A man is slicing an onion.", "A woman is peeling a potato."),
    ("A man is slicing an onion.", "Interest rates fell again in March."),
]

scorer = treesim.load(sys.argv[1])
for (first, second), score in zip(PAIRS, scorer.score(PAIRS), strict=True):
    print(f"{score:.2f}  {first}  |  {second}")
