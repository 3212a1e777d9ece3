"""What a test pair is like, in the columns that `predictions.tsv` adds."""

from collections.abc import Sequence

import pandas as pd

from treesim.data.pairs import Pair
from treesim.differences import unparsed
from treesim.text.lexicons.words import NEGATIONS
from treesim.text.parsing.roles import ROLES, role_of
from treesim.text.parsing.sentence import Sentence

# Of the longer text, of the deeper tree, and from 0 to 2.
LENGTH, DEPTH, NEGATED = TRAITS = "word_count", "tree_depth", "negated_texts"


def pair_traits(pairs: Sequence[Pair], trees: Sequence[Sentence] = ()) -> pd.DataFrame:
    """`trees` has each pair's first and then its second, if a model parsed them."""
    texts = (text.replace("’", "'").lower() for pair in pairs for text in pair.typed)
    words = [unparsed.flat_sentence(text).words for text in texts]
    languages = [code for pair in pairs for code in pair.languages]
    # Across languages a word list is rough, as Portuguese "no" shows, so the trees come first.
    marked = [ROLES.index("negation") in map(role_of, tree.relations) for tree in trees]
    by_tree = any(marked)

    def is_negated(text: int) -> bool:
        if languages[text] == "en":
            return not NEGATIONS.isdisjoint(words[text])
        return marked[text] if by_tree else not unparsed.NEGATIONS.isdisjoint(words[text])

    sides = pd.DataFrame({LENGTH: [sum(it[0].isalnum() for it in own) for own in words]})
    if trees:
        sides[DEPTH] = list(map(depth_of, trees))
    sides[NEGATED] = list(map(is_negated, range(len(words))))
    joined = {name: "sum" if name == NEGATED else "max" for name in sides}
    return sides.groupby(sides.index // 2).agg(joined).astype(int)


def depth_of(tree: Sentence) -> int:
    """The number of words on the longest path down from the root."""
    children: dict[int, list[int]] = {}
    for token, head in enumerate(tree.heads):
        children.setdefault(head, []).append(token)
    depth, level = 0, [-1]
    while level := [child for token in level for child in children.get(token, ())]:
        depth += 1
    return depth
