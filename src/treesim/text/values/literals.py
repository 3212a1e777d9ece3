"""What must match to the letter: code, addresses, identifiers, versions and operators."""

import re
from collections.abc import Iterator
from fractions import Fraction

from treesim.text.lexicons.dictionary import dictionary
from treesim.text.values.value import Meaning, Value

_EXTENSIONS = """txt csv tsv json xml yaml yml toml ini cfg conf log md rst pdf doc docx xls xlsx
    ppt pptx odt png jpg jpeg gif svg mp3 mp4 wav mov zip tar gz exe dll sh bat py js ts jsx tsx
    java cpp hpp rb rs php html htm css sql db env lock bak com org net edu gov io uk de fr"""
# A pattern that opens with one set of characters is searched for several times as quickly.
MAY_HOLD_CODE = re.compile(
    r"[`_/\\@#+.(A-Z-]"
    r"(?:(?<![.(A-Z-])|(?<=[\w)]\.)\w|(?<=\w\()|(?<=[- ]-)[A-Za-z]|(?<=[a-z][A-Z]))"
)
_CODE = re.compile(
    rf"""(?<!`)`++(?P<quoted>[^`]{{1,2000}}+)`+
    | (?<![\w@./\\-])(?:
        (?P<address>
            (?:[a-z]{{2,9}}://|www\.)[^\s<>"]*[^\s<>".,;:!?)']
            | [\w.+-]{{1,64}}@[\w-]+(?:\.[\w-]+)+
            | (?:[A-Z]:\\|~?/|\.\.?/)[A-Za-z.][\w./\\-]*\w
            | [\w./\\-]{{1,200}}\.(?:{"|".join(_EXTENSIONS.split())})\b(?!\()(?:/[\w./?=&-]*\w)?
        ) | (?P<code>
            [A-Za-z_][\w.]{{0,80}}\((?!e?s\))(?:[^()]{{0,80}}\))?
            | [a-z]\w{{1,40}}(?:\.[a-z]\w+)+ | (?<=[a-z]\ )-[A-Za-z]{{1,3}}\b
            | [A-Za-z_]{{1,40}}[A-Za-z\d]_\w+ | __\w+ | [a-z]{{2,40}}[A-Z][a-z]\w* | --[a-z][\w-]+
        ) | (?P<caseless>
            [A-Zcf](?:\+\+|\#) | (?i:(?:(?:ctrl|cmd|alt|shift)\+){{1,3}})\w{{1,9}}\b
        )
    )""",
    re.VERBOSE,
)
_IDENTIFIER = re.compile(
    r"""(?<![A-Za-z\d.,:/\0-])(?:
        \+\d{1,3}(?:[ -]\(?\d{2,12}\)?){1,5} | \(\d{3}\)\ ?\d{3}-\d{4}
        | (?!\d\d0-[1-9]\d00)\d{3}-\d{4}
        | \d{1,20}(?:-\d{1,20}){2,9} | (?<!\d[ '])0\d{2,}(?![.,]\d) | \d{19,}
        | 0x[\da-fA-F]+
        | (?![A-Z]{3}\d+[.,]\d|(?:USD|EUR|GBP|Rs)\d)
          (?:[A-Za-z]{1,20}|[A-Z]{1,20}-|\d{1,20}(?!(?:[eEx]|h|ft)\d)[A-Za-z]{1,9})[\d₀-₉][A-Za-z\d₀-₉]*
          (?:-[A-Z\d]+\b)*
        | [A-Za-z][²³⁴-⁹](?<!m[²³])
        | \d{1,4}(?!E[-+]\d)[BDEGHJP-Z](?<![VW])
    )(?![A-Za-z\d])""",
    re.VERBOSE,
)
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789", " -()")
_DOTTED = re.compile(
    r"(?<![\w.,$€£\0])([vV]\.?)?(\d{1,9}(?:\.\d{1,9})*)(-?(?:rc|alpha|beta)\d*)?(?![\w%]|[.,]\d)"
)
_THOUSANDS = re.compile(r"\d{1,3}\.\d{3}\.\d{3}|\d{1,3}(?:\.\d{3})+\.000")
_IP_ADDRESS = re.compile(r"(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)(?:\.|$)){4}")
_LABEL = re.compile(
    r"(?i:\b(?:version|ver\.|release|build|firmware|section|chapter|clause|figure|fig\.|table|step"
    r"|exercise|paragraph|article|rule|heading|code(?: is|:)?"
    r"|python|java|node|ruby|php|ios|macos|android|ubuntu|windows"
    r"|go|rust|swift|angular|react|pandas|versión|versione|versão)|§) ?$"
)
_NAME = re.compile(r"(\w[,;]? )?\b(?![A-Z]{1,3} |pH)([a-z]?[A-Z][\w+#.]*) $")
_SOFTWARE = re.compile(r"(?i)\b(?:version|release|upgrad|downgrad|updat|install)")
_OR_LATER = re.compile(r" or (?:later|newer)")

_SYMBOLS = {"≤": "<=", "≥": ">=", "≠": "!=", "×": "*", "÷": "/", "·": "*", "x": "*"}
_SPOKEN = {"plus": "+", "minus": "-", "times": "*", "multiplied by": "*", "divided by": "/"}
_SPOKEN |= {"equals": "=", "is equal to": "=", "is not equal to": "!=", "does not equal": "!="}
_SPOKEN |= {
    f"{verb}{word} than{also}": symbol + "=" * bool(also)
    for verb in ("is ", "")
    for word, symbol in (("greater", ">"), ("less", "<"))
    for also in (" or equal to", "")
}
MAY_HOLD_OPERATOR = re.compile(
    r"[=<>≤≥≠×÷+*^|&·]| [-/x] |plus|minus|times|ed by|equal|(?:er|ss) than"
)
_OPERATOR = re.compile(
    rf"""(?<=[\w)\]'"])\ ?(?P<strong>[=!]==?|[<>+*/-]=|&&|\|\||<<|>>|[≤≥≠×÷]|(?<![-=])[<>=])
        (?=\ ?[\w(\['"$-])
    | (?:(?<=[\d)])|(?<=\b[^\Wa\d])|(?<=\ba)(?=\ ?[^\w\s]))
      (?:\ ?(?P<weak>[+*^·]|(?<=\ )[-/](?=\ )|(?<=\d\ )x(?=\ \d))
        |\ (?P<spoken>{"|".join(_SPOKEN).replace(" ", "[ ]")}))
        (?=\ ?(?:[-\d(]|[^\W\d]\b))""",
    re.VERBOSE,
)


def read_code(text: str) -> Iterator[Value]:
    for match in _CODE.finditer(text):
        if match["address"]:
            address = re.sub(r"^(?:https?://)?(?:www\.)?|/$", "", match[0])
            meaning = Meaning("address", address.lower() if "@" in address else address)
        elif match["caseless"]:
            meaning = Meaning("code", match[0].upper())
        else:
            code = re.sub(r"(?<=[,(]) | (?=\))", "", match["quoted"] or match[0])
            meaning = Meaning("code", code.removesuffix("()"))
        yield Value(*match.span(), (meaning,))


def read_identifiers(text: str) -> Iterator[Value]:
    for match in _IDENTIFIER.finditer(text):
        yield Value(
            *match.span(), (Meaning("identifier", match[0].translate(_SUBSCRIPTS).upper()),)
        )


def read_versions(text: str) -> Iterator[Value]:
    """Dotted numbers in which 3.10 comes after 3.9, and so is not 3.1."""
    for match in _DOTTED.finditer(text):
        parts = match[2].split(".")
        if match[1] or (len(parts) > 1 and _is_version(text, match)):
            before = text[max(match.start() - 30, 0) : match.start()]
            is_address = _IP_ADDRESS.fullmatch(match[0]) and not _SOFTWARE.search(before)
            written = match[2] if is_address else re.sub(r"(?:\.0)+$", "", match[2])
            written += (match[3] or "").lstrip("-")
            figure = Fraction(".".join(parts[:2]))
            meanings = Meaning("version", written), *[Meaning("", figure)] * written.isdigit()
            if is_address:
                meanings = Meaning("address", match[0]), *meanings
            yield Value(*match.span(), meanings, figure=figure)


def _is_version(text: str, match: re.Match[str]) -> bool:
    major, minor, *more = match[2].split(".")
    if more or match[3]:
        return not _THOUSANDS.fullmatch(match[0])
    window = max(match.start() - 30, 0), match.start()
    if _LABEL.search(text, *window):
        return True
    # As a decimal, 3.50 is far likelier than as a version, and 3.10 is not.
    if len(minor) > 2 or (minor.endswith("0") and minor not in ("10", "20")):
        return False
    if _OR_LATER.match(text, match.end()) or text.strip(" .") == f"{major}.10":
        return True
    if name := _NAME.search(text, *window):
        # A capital that opens the sentence makes no name.
        return bool(name[1]) or name[2].lower() not in dictionary("en")
    return major != "0" and bool(_SOFTWARE.search(text, *window))


def read_operators(text: str) -> Iterator[Value]:
    for match in _OPERATOR.finditer(text):
        group = match.lastgroup or 0
        symbol = _SPOKEN.get(match[group]) or _SYMBOLS.get(match[group], match[group])
        yield Value(*match.span(group), (Meaning("operator", symbol),))
