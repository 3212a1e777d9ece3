"""A marking key's notation: "glycogen (accept animal starch; do not accept glucagon)"."""

import re
from dataclasses import dataclass, field

from treesim.text.edited import Span

_DIRECTIVE = re.compile(
    r"(?P<opening>[(\[]|[;,.\n]|\s[-–—/]|(?<=[)\]])|(?=\s(?-i:[A-Z]{2})))\s{0,4}(?:but )?"
    r"(?P<verb>(?P<no>(?:do not|don't|never) (?:accept|allow|credit)|reject"
    r"|no (?:marks?|credit) for"
    r"|not accepted|(?:(?<=[(\[])|(?=(?-i:NOT)))not(?! only))"
    r"|(?P<yes>also (?:accept|allow)(?:ed|able)?|accept(?:ed|able)?(?: also)?|allow|condone)"
    r"|ignore)\b(?P<colon>:)?\s*",
    re.IGNORECASE,
)
# These mean the same in any text. "Allow five days" may be a plain instruction.
_PLAINLY_A_KEY = re.compile(r"also |(?:do not|don't) credit|no (?:mark|credit)", re.IGNORECASE)
_ANY = re.compile(
    r"\s*(?:accept )?any (one|two|three|[1-3]) (?:of|from)(?: the following| these)?:?\s*", re.I
)
_ALTERNATIVE = re.compile(r"(?<=\w\w) / (?=\w\w)|(?<=[^\W\d]{2}) / (?=\w)| OR ")
_LISTED = re.compile(r", (?:or )?| or |; | / |(?<=[a-z]{3})/(?=[a-z]{3})")
_SEMICOLON = re.compile(r"; ?(?:(?:or|and) )?")
_CHOICE = re.compile(r", (?:(?:or|and) )?(?![^()]*\))| / | (?:or|and) (?!.*(?:, | / )|[^()]*\))")
_ALONE = re.compile(r"\s(?:alone|on its own|by itself|unqualified|only)$|^(?:just|only)\s+")
_LEEWAY = re.compile(
    r"\s*[(\[,;]?\s*\b(?:owtte|or words to that effect|or equivalent)\b[)\].]*\s*$"
)
TOLERANCE = re.compile(r"([^()]+?) ?\((?:±|\+/?-) ?(\d*\.?\d+)[^()%\d]*\)\.?")
_GRAMMAR = re.compile(r"\s(?:the|your|to|is|are)\b|\b(?:we|you|it|they)\b", re.IGNORECASE)
_PHRASE_WORDS, _MOST_WORDS = 4, 10


@dataclass
class Key:
    accepted: list[Span]  # the main answer first
    rejected: list[Span] = field(default_factory=list)
    needed: str = ""  # how many of the items, if not all


def key_in(reference: str) -> Key | None:
    if tolerant := TOLERANCE.fullmatch(reference):
        return Key([tolerant.span(1), tolerant.span()])
    directives = [it for it in _DIRECTIVE.finditer(reference) if it.start()]
    stop = directives[0].start() if directives else len(reference)
    if directives and not _are_directives(reference, directives):
        return None
    if leeway := _LEEWAY.search(reference, max(stop - 40, 1), stop):
        stop = leeway.start()
    if some := _ANY.match(reference):
        key = Key([(some.end(), stop)], needed=some[1])
    else:
        main = _parts(reference, 0, stop, _ALTERNATIVE)
        short = all(len(reference[slice(*it)].split()) <= _PHRASE_WORDS for it in main)
        symbolic = re.search(r"[=*^+]|\d / \d", reference[:stop])
        key = Key(main if short and not symbolic and main else [(0, stop)])
    ends = [it.start() for it in directives[1:]] + [len(reference)]
    for each, end in zip(directives, ends, strict=False):
        spans = key.rejected if each["no"] else key.accepted if each["yes"] else []
        spans += _parts(reference, each.end(), end, _LISTED)
    return key if directives or some or leeway or len(key.accepted) > 1 else None


def choices_in(reference: str) -> list[Span]:
    """The items of "Any two of: ...". Between semicolons, one may have commas of its own."""
    if not ((key := key_in(reference)) and key.needed):
        return []
    start, stop = key.accepted[0]
    return _parts(reference, start, stop, _SEMICOLON if ";" in reference[start:stop] else _CHOICE)


def _are_directives(reference: str, found: list[re.Match[str]]) -> bool:
    main = reference[: found[0].start()]
    ends = [it.start() for it in found[1:]] + [len(reference)]
    for each, end in zip(found, ends, strict=True):
        parts = _parts(reference, each.end(), end, _LISTED)
        words = [reference[slice(*it)] for it in parts]
        if not words or any(len(it.split()) > _MOST_WORDS or ". " in it for it in words):
            return False
    if len(main.split()) <= _PHRASE_WORDS and not _GRAMMAR.search(main):
        return True
    return len({it["verb"].lower() for it in found}) > 1 or any(
        (it["verb"].isupper() and it["verb"] != "NOT")
        or it["colon"]
        or _PLAINLY_A_KEY.match(it["verb"])
        or (it["opening"] in ("(", "[", ";") and re.search("accept|reject", it["verb"], re.I))
        for it in found
    )


def _parts(text: str, start: int, stop: int, separator: re.Pattern[str]) -> list[Span]:
    """Less the quotes, brackets and stops around each."""
    cuts = [it.span() for it in separator.finditer(text, start, stop)]
    found = []
    for begin, end in zip(
        [start, *(it[1] for it in cuts)], [*(it[0] for it in cuts), stop], strict=True
    ):
        part = text[begin:end].strip(" \n.;,")
        if part.count(")") + part.count("]") > part.count("(") + part.count("["):
            part = part[:-1]
        if part := _ALONE.sub("", part).strip(" .\"'“”‘’"):
            found.append((at := text.index(part, begin), at + len(part)))
    return found
