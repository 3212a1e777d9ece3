"""The gaps of a message template, such as %s and {name}, written one way."""

import re

from treesim.text.cleaning.markup import mask_code
from treesim.text.edited import EditedText, Splice

PLACEHOLDER = re.compile(
    r"""(?<![\d%/=])%(?:\((\w+)\)|(\d+)\$)?[-+0#]?\d{0,2}(?:\.\d)?l{0,2}[sdifu@](?![A-Za-z\d])
    | (?<![\w%/=])%([1-4])(?![\w,.]\d|\w)
    | [$%]?\{\{\ ?([\w.]+)\ ?\}\}
    | (?<![A-Za-z\\^_}])[$%]?\{([A-Za-z_][\w.]*|\d)?(?:[:!][^{}\s]{1,9})?\}""",
    re.VERBOSE,
)
_LETTERS = "XYZWVUTSRQ"


def unify_placeholders(first: EditedText, second: EditedText) -> tuple[EditedText, EditedText]:
    """Each becomes a letter. Two that are exchanged by number or name stay exchanged."""
    found = [list(PLACEHOLDER.finditer(mask_code(each.text))) for each in (first, second)]
    names = [[_name(match, place) for place, match in enumerate(each)] for each in found]
    written = [sorted(match[0] for match in each) for each in found]
    styles = [{re.sub(r"\w", "", each) for each in side} for side in written]
    if styles[0] == styles[1] and written[0] != written[1]:
        return first, second  # in one style, ${HOME} and ${PATH} are two things
    by_name = set(names[0]) == set(names[1])

    def unified(text: EditedText, matches: list[re.Match[str]], own: list[str]) -> EditedText:
        numbered = all(map(str.isdigit, own))
        order = sorted(set(own)) if by_name or numbered else dict.fromkeys(own)
        letters = {name: _LETTERS[rank % len(_LETTERS)] for rank, name in enumerate(order)}
        named = zip(matches, own, strict=True)
        return text.spliced(Splice(*match.span(), letters[name]) for match, name in named)

    return unified(first, found[0], names[0]), unified(second, found[1], names[1])


def _name(match: re.Match[str], place: int) -> str:
    name = next(filter(None, match.groups()), str(place))
    return name.zfill(6) if name.isdigit() else name
