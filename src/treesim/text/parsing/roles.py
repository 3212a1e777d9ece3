"""Each token's role under its head, with passives read as the actives that they mean."""

from treesim.text.parsing.sentence import Sentence

_RELATIONS = {
    "root": "ROOT",
    "subject": "nsubj csubj",
    "object": "dobj nsubjpass csubjpass",
    "recipient": "dative",
    "predicate": "attr acomp oprd",
    "clause": "ccomp xcomp pcomp",
    "circumstance": "advcl npadvmod",
    "relative": "acl relcl",
    "preposition": "prep prt",
    "prepositional_object": "pobj",
    "adjective": "amod",
    "adverb": "advmod",
    "compound": "compound nmod appos",
    "possessor": "poss",
    "number": "nummod quantmod",
    "determiner": "det predet",
    "negation": "neg",
    "conjunct": "conj parataxis",
    "grammar": "aux auxpass agent expl case cc mark punct",
}
ROLES = (*_RELATIONS, "other")
_NUMBER = {label: ROLES.index(role) for role, each in _RELATIONS.items() for label in each.split()}


def with_roles(sentence: Sentence) -> tuple[list[int], list[int]]:
    """Each token's head, and its place in ROLES. A passive's agent becomes the verb's subject."""
    heads = list(sentence.heads)
    roles = [_NUMBER.get(relation, ROLES.index("other")) for relation in sentence.relations]
    for token, head in enumerate(sentence.heads):
        if sentence.relations[token] == "pobj" and sentence.relations[head] == "agent":
            heads[token], roles[token] = sentence.heads[head], ROLES.index("subject")
    return heads, roles
