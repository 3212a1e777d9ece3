"""Each token's role under its head, with passives read as the actives that they mean."""

from functools import cache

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
# Labels that the English parser lacks. A subtype that is not listed counts as its type.
_UNIVERSAL = {
    "subject": "obl:agent",
    "object": "obj nsubj:pass csubj:pass",
    "recipient": "iobj",
    "prepositional_object": "obl",
    "preposition": "compound:prt",
    "compound": "flat fixed",
    "possessor": "nmod:poss det:poss",
    "negation": "advmod:neg",
    "grammar": "cop clf",
}
# Those of spaCy's German pipelines.
_TIGER = {
    "subject": "sb sbp",
    "object": "oa oa2 og",
    "recipient": "da",
    "predicate": "pd",
    "clause": "oc re",
    "circumstance": "mo",
    "relative": "rc",
    "preposition": "mnr op svp",
    "compound": "nk pnc app",
    "possessor": "ag pg",
    "number": "nmc",
    "negation": "ng",
    "conjunct": "cj par",
    "grammar": "cd cp cm ju pm ep ph",
}
ROLES = (*_RELATIONS, "other")
_NUMBER = {
    label: ROLES.index(role)
    for scheme in (_RELATIONS, _UNIVERSAL, _TIGER)
    for role, each in scheme.items()
    for label in each.split()
}


@cache
def role_of(relation: str) -> int:
    """Its place in ROLES."""
    return _NUMBER.get(relation, _NUMBER.get(relation.partition(":")[0], ROLES.index("other")))


def with_roles(sentence: Sentence) -> tuple[list[int], list[int]]:
    """Each token's head, and its place in ROLES. A passive's agent becomes the verb's subject."""
    heads = list(sentence.heads)
    roles = list(map(role_of, sentence.relations))
    for token, head in enumerate(sentence.heads) if "agent" in sentence.relations else ():
        if sentence.relations[token] == "pobj" and sentence.relations[head] == "agent":
            heads[token], roles[token] = sentence.heads[head], ROLES.index("subject")
    return heads, roles
