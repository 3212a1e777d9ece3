"""What an emoji stands for, in words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_MAY_HOLD_EMOJI = re.compile("[\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]")
_EMOTICON = re.compile(r"(?<!\S):-?[()D](?!\S)")
_RATING = re.compile("[★☆]+")
_TONE = re.compile(r",? \S+ skin tone")
# By words of an emoji's Unicode name. The first that fits counts.
_SENSES = [
    (re.compile(rf"\b(?:{names})"), words, mood)
    for names, words, mood in (
        ("thumbs down", "bad", -1),
        ("cross mark|multiply|prohibited|no entry|red circle|person gesturing no", "failed", -1),
        ("angry|enraged|symbols on mouth|steam from nose|middle finger|unamused", "angry", -1),
        ("vomiting|nauseated|pile of poo", "hate", -1),
        (
            "broken heart|crying|frowning|disappointed|sad|pensive|weary|worried|anguished"
            "|confounded|persevering|tired face|downcast|fearful|confused|rolling eyes|facepalm",
            "sad",
            -1,
        ),
        ("thumbs up|ok hand|clapping|hundred points|raising hands|party", "good", 1),
        ("check mark|check box|green circle", "passed", 1),
        (r"(?!anatomical)\w+ hearts?$|heart suit|.*heart-eyes|.*kiss", "love", 1),
        ("smiling|grinning|beaming|tears of joy|laughing|winking|star-struck", "happy", 1),
    )
]


class Emoji(NamedTuple):
    start: int
    stop: int
    words: str
    mood: int  # 1 for approval, -1 for disapproval, and 0 for a picture of a thing


def may_hold_emoji(text: str) -> bool:
    return ":" in text or not text.isascii()


def find_emoji(text: str) -> Iterator[Emoji]:
    """A run of one emoji is one emoji, but a run of stars is a rating."""
    for face in _EMOTICON.finditer(text) if ":" in text else ():
        yield Emoji(*face.span(), *(("sad", -1) if face[0][-1] == "(" else ("happy", 1)))
    if text.isascii() or not _MAY_HOLD_EMOJI.search(text):
        return
    for rating in _RATING.finditer(text):
        yield _stars(*rating.span(), rating[0].count("★"))
    import emoji

    runs: list[list] = []
    for found in emoji.emoji_list(text):
        name = _TONE.sub("", emoji.demojize(found["emoji"]).strip(":").replace("_", " ").lower())
        if runs and runs[-1][2] == name and not text[runs[-1][1] : found["match_start"]].strip():
            runs[-1][1], runs[-1][3] = found["match_end"], runs[-1][3] + 1
        else:
            runs.append([found["match_start"], found["match_end"], name, 1])
    for start, stop, name, count in runs:
        if name == "star":
            yield _stars(start, stop, count)
        else:
            senses = ((words, mood) for pattern, words, mood in _SENSES if pattern.search(name))
            yield Emoji(start, stop, *next(senses, (name, 0)))


def _stars(start: int, stop: int, count: int) -> Emoji:
    return Emoji(start, stop, f"{count} star{'s' * (count != 1)}", 0)
