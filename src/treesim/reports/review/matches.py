"""The review page of `rank`. Its rows are the queries, and then all of their matches."""

import base64
from itertools import groupby
from pathlib import Path
from typing import Any

from treesim.reports.review.page import write_page
from treesim.resources.fingerprint import fingerprint
from treesim.tables.read.memories.languages import direction_of, language_of
from treesim.tables.write.memories.form import Form, Hole
from treesim.tables.write.written import added_text
from treesim.tasks.destination import DIGITS
from treesim.tasks.identity import naming_columns
from treesim.tasks.search.files.rank import Ranked, match_cells, match_names
from treesim.tasks.search.files.sources import first_texts
from treesim.tasks.search.fuzzy import OPPOSITE, USUAL_FLOOR, changes, may_be_opposite
from treesim.tasks.search.items import Items
from treesim.tasks.search.texts import compared
from treesim.tasks.search.translation.codes import Tagged
from treesim.tasks.search.translation.offers import best_first
from treesim.tasks.search.translation.segments import tagged
from treesim.text.edited import Span, Stretches, stretches

Row = dict[str, Any]


def write_rank_page(path: Path, ranked: Ranked) -> None:
    queries, items, scale = ranked.queries, ranked.items, ranked.scorer.scale
    other, asked = match_names(items), first_texts(queries)
    rows = [_query(ranked, number, text) for number, text in enumerate(asked)]
    naming = naming_columns(queries.names), _naming(items)
    matches = [
        [_match(ranked, number, text, place, other, naming) for place in range(len(found))]
        for number, (text, found) in enumerate(zip(asked, ranked.matches, strict=True))
    ]
    file = _add_offers(ranked, matches) if items.is_memory else None
    added = ["rank", "similarity", *["match_percent", "diff"] * ranked.with_diff]
    # A memory's source and translation are shown in full, and any other cell beside them.
    is_one = len(queries.targets() or items.targets()) < 2
    shown = [items.column, *(at for at, code in enumerate(items.languages) if code and is_one)]
    told = [(at, name.removeprefix("match_")) for at, name in enumerate(other) if at not in shown]
    name = Path(ranked.name).name
    data = {
        "old_key": f"Matches for:{fingerprint(name)}",
        "guarded": ranked.guarded,
        "unit": ranked.unit,
        "others": queries.names,
        "quiet": [queries.column],
        "added": [*added, *other],
        "told": [(len(added) + at, name) for at, name in told],
        "languages": [_language(it.language) for it in (queries, items)],
        "threshold": ranked.threshold,
        "low": scale.low,
        "high": scale.high,
        "file": file,
        "rows": [*rows, *(row for own in matches for row in own)],
    }
    mode = "rank/picks" if items.is_memory else "rank/verdicts"
    write_page(
        path,
        "rank",
        ["mails", "rank/matches", mode, "rank/page"],
        data,
        title=f"Matches for {name}",
        byline=ranked.scorer.model.title,
        measure="Similarity",
        notes=[],
    )


def _naming(items: Items) -> list[int]:
    """A unit stays the same one when its translation changes."""
    if not items.is_memory:
        return naming_columns(items.names)
    return [at for at, name in enumerate(items.names) if name in ("context", "plural_form")]


def _query(ranked: Ranked, number: int, text: str) -> Row:
    queries, message = ranked.queries, compared(text, ranked.whole)
    is_segment = ranked.items.is_memory
    return {
        "key": text,
        "line": queries.rows[number].line,
        "others": [cell.text for cell in queries.cells(number)],
        "text": _with_codes(tagged(queries, number), []) if is_segment else stretches(message, []),
        "typed": text if text != message else None,
        "settled": ranked.form is not None and not ranked.form.slots[number],
    }


def _match(
    ranked: Ranked,
    number: int,
    text: str,
    place: int,
    other: list[str],
    naming: tuple[list[int], list[int]],
) -> Row:
    match = ranked.matches[number][place]
    cells, score = ranked.details[text, match.text], round(match.score, DIGITS)
    said, marks = cells["texts"], cells["marks"]
    fuzzy = [cells["match_percent"], cells["diff"]] if ranked.with_diff else []
    if fuzzy:
        marks = [[(*it[side], "missing") for it in changes(*said)] for side in (0, 1)]
    own = ranked.queries.cells(number), ranked.items.cells(match.index)
    names = [[row[at].text for at in columns] for row, columns in zip(own, naming, strict=True)]
    matched = map(added_text, match_cells(ranked.items, match.index, other))
    return {
        "key": [text, match.text, names],
        "apart": [cell.text for row in own for cell in row],
        "old": [text, match.text],
        "query": number,
        "asked": stretches(said[0], marks[0]),
        "text": stretches(said[1], marks[1]),
        "typed": match.text if match.text != said[1] else None,
        "score": match.score,
        "near": bool(fuzzy) and fuzzy[0] >= 100 * USUAL_FLOOR,
        "objection": OPPOSITE * may_be_opposite(said[1], said[0], cells["kinds"]),
        "reasons": cells["reasons"],
        "flags": ranked.flags(number, text, match),
        "added": [place + 1, score, *fuzzy, *matched],
    } | ({"percent": fuzzy[0]} if fuzzy else {})


def _add_offers(ranked: Ranked, matches: list[list[Row]]) -> Row | None:
    """Give each match its tags and translation. Returns the queries' file, if picks can fill it."""
    form, edits = ranked.form, (it.edits for own in ranked.offers for it in own)
    parts, places = form.cut(filter(None, edits)) if form else ([], dict[Hole, int]())
    for number, (rows, offers) in enumerate(zip(matches, ranked.offers, strict=True)):
        new, order = tagged(ranked.queries, number), best_first(offers)
        for at, (row, offer) in enumerate(zip(rows, offers, strict=True)):
            old = tagged(ranked.items, ranked.matches[number][at].index)
            found = changes(old.masked, new.masked)
            target = [(it, "") if isinstance(it, str) else (it.text, "code") for it in offer.pieces]
            row |= {
                "basis": target,
                "asked": _with_codes(new, [it.new for it in found]),
                "text": _with_codes(old, [it.old for it in found]),
                "target": target,
                "language": _language(offer.language),
                "percent": offer.percent,
                "near": offer.is_near,
                "objection": offer.objection,
                "order": order.index(at) if at in order else None,
                "usable": bool(offer.edits if form else offer.pieces),
            }
            if form and offer.edits:
                changed = {**offer.edits.shared, **offer.edits.own}
                row["edits"] = [(places[hole], _bytes(form, it)) for hole, it in changed.items()]
    if not form:
        return None
    name = Path(ranked.name)
    suffix = name.suffix if name.suffix.lower().endswith(("xlf", "xliff")) else form.suffix
    return {
        "name": f"{name.stem}-filled{suffix}",
        "format": "PO" if form.suffix == ".po" else "XLIFF",
        "parts": [_bytes(form, it) for it in parts],
    }


def _bytes(form: Form, text: str) -> str:
    """A page can write only UTF-8, so it gets the file's own bytes."""
    return base64.b64encode(form.encoded(text)).decode()


def _with_codes(segment: Tagged, changed: list[Span]) -> Stretches:
    kinds = [("", 0)] * len(segment.text)
    marks = [(*it, "missing") for it in changed] + [(*it[:2], "code") for it in segment.codes]
    for start, stop, kind in marks:
        kinds[start:stop] = [(kind, start)] * (stop - start)
    runs = groupby(zip(kinds, segment.text, strict=True), lambda it: it[0])
    return [("".join(letter for _, letter in run), kind) for (kind, _), run in runs]


def _language(code: str | None) -> tuple[str, str] | None:
    return (code, direction_of(code)) if code and language_of(code) != "target" else None
