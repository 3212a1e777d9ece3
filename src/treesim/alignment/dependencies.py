"""Collapsed Stanford dependencies, derived from spaCy's tree."""

from treesim.text.parsing.sentence import Sentence

_RENAMED = {"compound": "nn", "poss": "pos", "relcl": "rcmod", "dative": "iobj"}
_PREPOSITIONS = {"prep", "agent", "dative"}
_SUBJECTS = {"nsubj", "nsubjpass"}
_TIMES = frozenset(
    """
    today tomorrow yesterday tonight morning afternoon evening night day week weekend month year
    time monday tuesday wednesday thursday friday saturday sunday spring summer autumn winter
    january february march april may june july august september october november december
    """.split()  # noqa: SIM905
)

Edge = tuple[int, int, str]  # head, dependent and relation


def collapse(sentence: Sentence) -> list[Edge]:
    """The edges between the sentence's tokens, which need not form a tree.

    "sat on mats" gives `prep_on` from "sat" to "mats". The preposition keeps its own two edges.
    """
    children: list[list[int]] = [[] for _ in sentence.words]
    for token, head in enumerate(sentence.heads):
        if head >= 0:
            children[head].append(token)
    predicate_of = _predicates(sentence)

    raised = [predicate_of.get(token, token) for token in range(len(children))]
    subject_of = {
        head: token
        for token, head in enumerate(sentence.heads)
        if sentence.relations[token] in _SUBJECTS
    }
    conjunction_of = {
        head: sentence.lemmas[token].lower()
        for token, head in enumerate(sentence.heads)
        if sentence.relations[token] == "cc"
    }
    edges = [(predicate, verb, "cop") for verb, predicate in predicate_of.items()]
    for token, head in enumerate(sentence.heads):
        if head < 0 or predicate_of.get(head) == token:
            continue
        relation = sentence.relations[token]
        if relation == "conj":
            # The commas of a list stand for its conjunction, which is nearly always "and".
            relation = f"conj_{conjunction_of.get(head, 'and')}"
        elif relation in _PREPOSITIONS and (
            objects := [child for child in children[token] if sentence.relations[child] == "pobj"]
        ):
            label = "agent" if relation == "agent" else f"prep_{sentence.words[token].lower()}"
            edges += [(raised[head], child, label) for child in objects]
            relation = "prep"
        else:
            relation = _rename(sentence, token, children[token])
        edges.append((raised[head], raised[token], relation))
        if relation == "xcomp" and head in subject_of:
            edges.append((raised[token], subject_of[head], "xsubj"))
    return edges


def _predicates(sentence: Sentence) -> dict[int, int]:
    """For each "be" that is a copula, the predicate that takes its place."""
    return {
        head: token
        for token, head in enumerate(sentence.heads)
        if sentence.relations[token] in ("acomp", "attr") and sentence.lemmas[head] == "be"
    }


def _rename(sentence: Sentence, token: int, children: list[int]) -> str:
    relation = sentence.relations[token]
    if relation in ("acl", "advcl"):
        infinitive = any(sentence.tags[child] == "TO" for child in children)
        if relation == "acl":
            return "infmod" if infinitive else "partmod"
        return "purpcl" if infinitive else relation
    if relation == "npadvmod" and sentence.lemmas[token].lower() in _TIMES:
        return "tmod"
    return _RENAMED.get(relation, relation)
