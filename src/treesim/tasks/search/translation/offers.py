"""What each match of a memory offers a segment, and which one is taken unasked."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from treesim.tables.read.memories.languages import fits, language_of
from treesim.tables.read.memories.units import CUT_OTHERWISE, INDIRECT
from treesim.tables.write.memories.form import Edits, Form
from treesim.tasks.search import fuzzy
from treesim.tasks.search.items import Items
from treesim.tasks.search.rank import Match
from treesim.tasks.search.translation.carrying import Pieces, carried
from treesim.tasks.search.translation.segments import Segments, tagged

_UNSOUND = re.compile(rf"{INDIRECT}|{CUT_OTHERWISE}|rejected", re.IGNORECASE)


@dataclass(frozen=True)
class Offer:
    language: str
    pieces: Pieces  # the translation, with the segment's own codes. Empty if there is none
    edits: Edits | None  # that put it in the segments' file
    objection: str  # to taking it unasked
    score: float
    percent: int

    @property
    def is_near(self) -> bool:
        return self.percent >= 100 * fuzzy.USUAL_FLOOR


def best_first(offers: Sequence[Offer]) -> list[int]:
    """The places of those with no objection. The fewer words to edit, the better."""
    fit = [at for at, it in enumerate(offers) if not it.objection]
    return sorted(fit, key=lambda at: -offers[at].percent * offers[at].is_near)


def taken(offers: Sequence[Offer], threshold: float) -> int | None:
    good = (at for at in best_first(offers) if offers[at].is_near or offers[at].score >= threshold)
    return next(good, None)


def usual_language(queries: Items, units: Items) -> str:
    """For segments that name no target language, the only one in question, if there is one."""
    codes = queries.targets() or units.targets()
    return codes[0] if len(codes) == 1 else ""


def offer_of(
    segments: Segments, form: Form | None, query: int, match: Match, kinds: Collection[str]
) -> Offer:
    """`kinds` are those of the differences between the segment and its match."""
    queries, units, unit = segments.queries, segments.units, match.index
    slot = form.slots[query] if form else None
    wanted = (slot and slot.language) or usual_language(queries, units)
    old, new = tagged(units, unit), tagged(queries, query, slot.codes if slot else ())
    language, target = _target(units, unit, wanted)
    pieces = carried(old, target, new) if target else []
    edits = slot.edits(pieces, old.text * (old.text != new.text)) if slot and pieces else None
    is_lost = bool(form and edits and not form.can_hold(edits))
    text = next(filter(str.strip, queries.rows[query].texts))
    objections = {
        "It has no translation that fits.": not target,
        "The file's encoding lacks its letters. Convert it: msgconv -t UTF-8": is_lost,
        fuzzy.OPPOSITE: fuzzy.may_be_opposite(match.text, text, kinds),
        "It is in another variety of the language.": wanted and not _serves(wanted, language),
        "It is no sound translation.": segments.is_copy(unit)
        or _UNSOUND.search(units.detail(unit, "state")),
    }
    objection = next((it for it, found in objections.items() if found), "")
    percent = fuzzy.percentage(text, match.text)
    return Offer(language, pieces, None if is_lost else edits, objection, match.score, percent)


def _serves(wanted: str, code: str) -> bool:
    return code == "target" or fits(wanted, code)


def _target(units: Items, unit: int, wanted: str) -> tuple[str, str]:
    """The code and text of the unit's translation that comes closest to the language."""
    source = language_of(units.languages[units.column])
    codes = [it for it in units.filled(unit) if language_of(it) != source]
    if wanted:
        codes = [it for it in codes if it == "target" or language_of(it) == language_of(wanted)]
        codes.sort(key=lambda it: (it != wanted, not _serves(wanted, it)))
    cells = zip(units.languages, units.cells(unit), strict=False)
    texts = ((code, it.text) for code, it in cells if [code] == codes[:1] and it.text.strip())
    return next(texts, ("", ""))
