"""Which dependency relations play the same role, by the class of the word being aligned."""

from itertools import product

Relations = frozenset[tuple[str, str]]

_SUBJECT = {"agent", "nsubj", "xsubj"}
_OBJECT = {"ccomp", "dobj", "nsubjpass", "partmod"}
_TIME = {"tmod", "prep_in", "prep_at", "prep_on"}
_DATIVE = {"iobj", "prep_to"}
_NOUN_MODIFIER = {"pos", "nn", "prep_of", "prep_in", "prep_at", "prep_for"}
_CLAUSE = {"infmod", "partmod", "rcmod"}
_ADJECTIVE = {"amod", "rcmod"}
_PURPOSE = {"purpcl", "xcomp"}
_COPULA = {"cop", "csubj"}


def _within(*groups: set[str]) -> Relations:
    return frozenset(pair for group in groups for pair in product(group, group))


def _between(*groups: tuple[set[str], set[str]]) -> Relations:
    return frozenset(
        pair for one, other in groups for pair in (*product(one, other), *product(other, one))
    )


# For each class: both neighbours are parents, both are children, or there is one of each.
# Equal relations always match.
EQUIVALENT: dict[str, tuple[Relations, Relations, Relations]] = {
    "verb": (
        _within(_CLAUSE, _PURPOSE),
        _within(_SUBJECT, _OBJECT, _TIME, _DATIVE, _PURPOSE),
        _between((_COPULA, {"acomp"}), ({"csubj"}, {"csubjpass"})),
    ),
    "noun": (
        _within(_NOUN_MODIFIER, _SUBJECT, _OBJECT, _TIME, _DATIVE),
        _within(_NOUN_MODIFIER, _CLAUSE, _ADJECTIVE),
        _between(({"nsubj"}, _ADJECTIVE), (_OBJECT, _CLAUSE)),
    ),
    "adjective": (
        _within(_ADJECTIVE),
        frozenset(),
        _between((_ADJECTIVE, {"nsubj"}), ({"acomp"}, _COPULA)),
    ),
    "adverb": (frozenset(), frozenset(), frozenset()),
}
