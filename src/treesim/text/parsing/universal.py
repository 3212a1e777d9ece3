"""Universal Dependencies' tags and features, in the terms of a `Sentence`."""

_PENN = {
    "NOUN": "NN",
    "PROPN": "NNP",
    "PRON": "PRP",
    "DET": "DT",
    "NUM": "CD",
    "VERB": "VB",
    "AUX": "MD",
    "ADJ": "JJ",
    "ADV": "RB",
    "ADP": "IN",
    "SCONJ": "IN",
    "CCONJ": "CC",
    "PART": "RP",
    "INTJ": "UH",
    "PUNCT": ".",
    "SYM": "SYM",
}


def penn_tag(universal: str) -> str:
    """The nearest Penn Treebank tag, which is what the aligner and the chunker read."""
    return _PENN.get(universal, "XX")


def with_polarity(relation: str, features: str) -> str:
    """UD marks "not" by a feature. Here it gets the subtype that some treebanks give it."""
    negates = relation == "advmod" and "Polarity=Neg" in features.split("|")
    return "advmod:neg" if negates else relation
