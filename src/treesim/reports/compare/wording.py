"""An explanation's parts in plain words, for the terminal and the page alike."""

from treesim.differences.difference import DECISIVE
from treesim.scoring.explanation import Explanation

BASE = "A typical pair"
NO_DIFFERENCE = "No difference in meaning was found."
# By the names that the recipes give their feature families.
_SIGNALS = {
    "alignment": "Words that match",
    "differences": "Named differences",
    "conflicts": "A decisive conflict",
    "encoder": "Overall meaning",
    "nli": "Whether one implies the other",
    "judge": "Whether one implies the other",
    "student": "Meaning of the words together",
    "centroid": "Topic of the words",
    "predict": "Topic of the words",
    "glove": "Topic, by GloVe's word vectors",
    "count": "Company that the words keep",
    "form": "Spelling, numbers and length",
    "treelstm": "Meaning through the grammar",
    "reval": "Meaning through the grammar",
    "mt": "Shared phrases",
    "rtm": "Closeness as a translation",
    "cap": "The limit for a conflict",
    "shared": "Sentences in both texts",
    "calibration": "Adjustment to the scale",
}
_DIFFERENCES = {
    "entity": "name",
    "antonym": "opposite",
    "quantifier": "how many",
    "modality": "certainty",
    "small_word": "small word",
    "replacement": "changed",
    "meaning": "overall",
    "only_first": "extra",
    "only_second": "extra",
}
_ROLES = {
    "ROOT": "root",
    "acl": "clause",
    "acomp": "quality",
    "advcl": "clause",
    "advmod": "adverb",
    "agent": "agent",
    "amod": "adjective",
    "appos": "renaming",
    "attr": "attribute",
    "aux": "auxiliary",
    "auxpass": "passive",
    "case": "case",
    "cc": "connective",
    "ccomp": "clause",
    "conj": "conjunct",
    "csubj": "subject",
    "csubjpass": "passive subj.",
    "dative": "recipient",
    "dep": "other",
    "det": "determiner",
    "dobj": "object",
    "expl": "filler",
    "intj": "interjection",
    "mark": "connective",
    "neg": "negation",
    "nmod": "modifier",
    "npadvmod": "adverbial",
    "nsubj": "subject",
    "nsubjpass": "passive subj.",
    "nummod": "number",
    "oprd": "attribute",
    "parataxis": "sentence",
    "pcomp": "clause",
    "pobj": "object",
    "poss": "owner",
    "preconj": "connective",
    "predet": "determiner",
    "prep": "preposition",
    "prt": "particle",
    "punct": "punct.",
    "quantmod": "modifier",
    "relcl": "clause",
    "xcomp": "clause",
}


def interval_sentence(explanation: Explanation) -> str:
    low, high = explanation.interval
    if low == high:
        return "There is no range around this score."
    return f"A person would give {low:.2f} to {high:.2f}, nine times in ten."


def plain_contributions(explanation: Explanation) -> list[tuple[str, float]]:
    """The largest first, and the calibration last, since it acts on the sum of the others."""
    ranked = sorted(
        explanation.contributions.items(), key=lambda it: (it[0] == "calibration", -abs(it[1]))
    )
    labels = _SIGNALS
    if not any(difference.kind in DECISIVE for difference in explanation.differences):
        labels = {**labels, "conflicts": "No decisive conflict"}
    # Where only the cap reads the conflicts, they add nothing themselves.
    return [
        (labels.get(name, name), value) for name, value in ranked if value or name != "conflicts"
    ]


def signed(value: float) -> str:
    return f"{value:+.2f}" if round(value, 2) else "0.00"


def parses_for_differences(explanation: Explanation) -> bool:
    """Whether rules have said which of the unlinked words matter."""
    by_network = explanation.phrases and explanation.alignment
    by_conflicts = any(explanation.heads) and "conflicts" in explanation.contributions
    return bool(by_network or by_conflicts or "differences" in explanation.contributions)


def plain_difference(kind: str) -> str:
    return _DIFFERENCES.get(kind, kind)


def plain_role(relation: str) -> str:
    return _ROLES.get(relation, relation)
