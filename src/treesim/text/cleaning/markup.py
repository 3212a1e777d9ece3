"""Markdown, HTML and menu accelerators. Code in backticks is left as it is."""

import html
import re
from collections.abc import Callable, Iterator

from treesim.text.edited import EditedText, Splice

MARKED = re.compile(r"[<&*_`\[#>•\n]|^\s*[-+] ")
_CODE = re.compile(r"(?<!`)`++[^`]{1,2000}+`+")
_TAG = re.compile(r"<(/?)([A-Za-z][\w:-]*|\d+)((?:\s+[\w:-]+=[^<>]{1,2000})?\s*/?)>")
_BLOCKS = frozenset({"br", "hr", "p", "div", "li", "ul", "ol", "tr", "td", "th", "table"})
_BLOCKS |= {f"h{level}" for level in range(1, 7)}
# Other tags are part of what is said: struck text is withdrawn, and <price> names a field.
_INLINE = re.compile(
    r"\d+|[abgiqux]|em|strong|span|font|small|big|code|kbd|tt|mark|sup|sub|abbr|cite|label|button"
    r"|pre|blockquote|html|body|section|center|ph|bpt|ept|mrk|bx|ex|link|bold|xliff:g"
)
_ENTITY = re.compile(r"&(?:[A-Za-z]\w{1,30}|#\d{1,7}|#[xX][\da-fA-F]{1,6});")
_LINK = re.compile(r"!?\[([^\[\]\n]{1,500})\]\(([^()\s]*[./#][^()\s]*)(?: \"[^\"\n]*\")?\)")
_HREF = re.compile(r"""\bhref=["']?([^"'\s>]+)""")
_EMPHASIS = re.compile(
    r"(?<![\w*])(\*{1,3}|_{1,3})(?![\s*]|\1)(.{1,500}?)(?<![\s*])\1(?![\w*(]|\.\w)"
)
_SPECIAL_NAME = re.compile(r"__[a-z]+__")
_LINE_MARK = re.compile(
    r"^[ \t]{0,20}(?:#{1,6} (?!of\b)|[*•][ \t]|(?:[->][ \t])+(?=[^\W\d]{2}|[AI] |[*_`\[]))",
    re.MULTILINE,
)
_ACCELERATOR = re.compile(r"(?<![\w&./-])([^\W\d_]*)([&_])([^\W\d_]+)(?![\w&(;=]|\.\w)")
_BRACKETED_KEY = re.compile(r" ?\([&_]\w\)")
_MENU_WORDS = 8


def link_targets(text: str) -> set[str]:
    return {match[2] for match in _LINK.finditer(text)} | set(_HREF.findall(text))


def strip_markup(text: EditedText, other: str, keep_targets: bool) -> EditedText:
    """`other` is the text that this one is compared with."""
    text = _outside_code(text, lambda plain: _tags(plain, keep_targets))
    text = _outside_code(text, lambda plain: _links(plain, keep_targets))
    for _ in range(2):  # emphasis may hold emphasis
        text = _outside_code(text, _emphasis)
    text = _outside_code(text, _entities_and_line_marks)
    text = _outside_code(text, lambda plain: _accelerators(plain, other))
    # Backticks say that both texts hold code, which is then compared exactly.
    return text if "`" in other else text.spliced(_backticks(text.text))


def _outside_code(text: EditedText, find: Callable[[str], Iterator[Splice]]) -> EditedText:
    return text.spliced(find(mask_code(text.text)))


def mask_code(text: str) -> str:
    """The text with a letter for each character of its code."""
    return _CODE.sub(lambda match: "x" * len(match[0]), text) if "`" in text else text


def _backticks(text: str) -> Iterator[Splice]:
    for match in _CODE.finditer(text):
        yield Splice(match.start(), match.end() - len(match[0].lstrip("`")), "")
        yield Splice(match.start() + len(match[0].rstrip("`")), match.end(), "")


def _tags(text: str, keep_targets: bool) -> Iterator[Splice]:
    """A tag that is never closed may be the subject, as in "use the <b> tag" or "List<String>"."""
    tags = list(_TAG.finditer(text))
    closed = {tag[2].lower() for tag in tags if tag[1]}
    for tag in tags:
        name = tag[2].lower()
        whole = name in closed or name in ("br", "hr") or tag[3].endswith("/")
        if whole and (name in _BLOCKS or _INLINE.fullmatch(name)):
            target = _HREF.search(tag[3]) if keep_targets else None
            left = "\n" if name in _BLOCKS else "^" if tag[0].lower() == "<sup>" else ""
            yield Splice(*tag.span(), f"({target[1]}) " if target else left)


def _links(text: str, keep_targets: bool) -> Iterator[Splice]:
    for link in _LINK.finditer(text):
        yield Splice(link.start(), link.start(1), "")
        if keep_targets:
            yield Splice(link.end(1), link.end(1) + 1, " ")
        else:
            yield Splice(link.end(1), link.end(), "")


def _emphasis(text: str) -> Iterator[Splice]:
    for match in _EMPHASIS.finditer(text):
        if not _SPECIAL_NAME.fullmatch(match[0]):
            yield Splice(*match.span(1), "")
            yield Splice(match.end(2), match.end(), "")


def _entities_and_line_marks(text: str) -> Iterator[Splice]:
    for match in _ENTITY.finditer(text):
        if ";" not in (plain := html.unescape(match[0])):
            yield Splice(*match.span(), plain)
    for match in _LINE_MARK.finditer(text):
        # A blank line keeps the items of a list apart.
        yield Splice(*match.span(), "\n" * bool(match.start()))


def _accelerators(text: str, other: str) -> Iterator[Splice]:
    """The one mark in a short label, as in "E&xit". "AT&T" and "user_name" have none."""
    if text.count("&") + text.count("_") != 1 or len(text.split()) > _MENU_WORDS:
        return
    if bracketed := _BRACKETED_KEY.search(text):
        yield Splice(*bracketed.span(), "")
    elif (match := _ACCELERATOR.search(text)) and not (match[1] and match[3][0].isupper()):
        word = match[1] + match[3]
        plain_there = word.lower() in re.findall(r"\w+", other.lower().replace("&", ""))
        label = text[:1].isupper() and not text.endswith(".")
        if word.istitle() or (label and (match[2] == "&" or plain_there)):
            yield Splice(*match.span(2), "")
