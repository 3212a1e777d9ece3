"""Where the sentences of a cleaned text begin and end."""

import re

from treesim.text.edited import EditedText, Span

_SPACE = re.compile(r"\s{2,}|[^\S ]|^ | $")
_END = re.compile(
    r"""(?<=[.!?])["')\]]{0,3} (?=["'(\[¿¡]?\w)|\n|(?<=[。؟])|(?<=[\u2e80-\ud7ff][!?])"""
)
_MAY_END = re.compile(r"[.!?\n](?:(?<=\n)|\S{0,3} )")  # far quicker, for ASCII
_ABBREVIATION = re.compile(
    r"(?:\b(?:Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Sr|Gen|Gov|Sen|Rep|Lt|Col|Sgt|Capt|Rev|Inc|Corp|Co|Ltd|No"
    r"|vs|etc|approx|Fig|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|[A-Za-z])|(?:^|\s)\d\d?|\.\.)\.$"
)
_UNIT = re.compile(r"(?:°|(?<!\d{3})\d )[A-Za-z]\.$")  # after a year, the letter is an initial
# These tie a sentence to the one before it, so the two cannot change places.
_SEQUEL = re.compile(r"(?:Then|Next,|Afterwards?|After that|Finally|Secondly|Lastly)\b")
# A sentence about "it", a bare value or answer, or a field of a record.
_LEANING = re.compile(r"(?:It|He|She|They)\b|(?:\S+|\W?\d\S* \S+|\w+(?: \w+)?: \S+(?: \S+)?)$")


def squeeze(text: EditedText) -> EditedText:
    """One character for each run of white space: a line break where a passage ends."""
    if (plain := text.text) == " ".join(plain.split()):
        return text

    def single(match: re.Match[str]) -> str:
        if not match.start() or match.end() == len(plain):
            return ""
        breaks = match[0].count("\n")
        wrapped = breaks == 1 and (plain[match.end()].islower() or plain[match.start() - 1] == ",")
        return "\n" if breaks and not wrapped else " "

    return text.replaced(_SPACE, single)


def sentence_spans(text: str, joining: bool = True) -> list[Span]:
    """`text` has been squeezed. With `joining`, a sentence stays with one that it leans on."""
    spans, start = [], 0
    for end in _END.finditer(text) if _MAY_END.search(text) or not text.isascii() else ():
        stop = end.start() + len(end[0].rstrip())
        tail = text[max(start, end.start() - 8) : end.start()]
        short = end[0] != "\n" and _ABBREVIATION.search(tail)
        # A figure may end a sentence, but not one that is only a list's number.
        if short and short[0].strip()[0].isdigit() and end.start() - start > 3:
            short = None
        if short and _UNIT.search(tail) and text[end.end()].isupper():
            short = None
        if stop > start and not short and not (joining and _SEQUEL.match(text, end.end())):
            spans.append((start, stop))
            start = end.end()
    spans += [(start, len(text))] * (start < len(text))
    return _with_dependents(text, spans) if joining and len(spans) > 2 else spans


def _with_dependents(text: str, spans: list[Span]) -> list[Span]:
    """Two pieces that lean on what precedes them could change places unseen, so each joins that."""
    leaning = {start for start, stop in spans[1:] if _LEANING.match(text, start, stop)}
    if len(leaning) < 2:
        return spans
    joined: list[Span] = []
    for start, stop in spans:
        joined.append((joined.pop()[0] if start in leaning else start, stop))
    return joined
