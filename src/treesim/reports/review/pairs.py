"""The review pages of `score` and `rank`, whose rows are pairs of texts with a score."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from treesim.reports.review.page import write_page
from treesim.resources.fingerprint import fingerprint
from treesim.scoring.scorer import Scorer
from treesim.tables.write.written import added_text
from treesim.tasks.destination import DIGITS, column_name
from treesim.tasks.score.cells import Cells
from treesim.tasks.score.rows import RowScorer
from treesim.tasks.search.dedupe import Grouping
from treesim.tasks.search.files.rank import Ranked, match_cells, match_names
from treesim.tasks.search.files.sources import first_texts
from treesim.tasks.search.fuzzy import USUAL_FLOOR, changes
from treesim.text.edited import stretches


def write_score_page(path: Path, scored: RowScorer) -> None:
    table, (first, second, *_) = scored.table, scored.columns
    names = [column_name(table, column) for column in range(table.width)]
    rows, own = [], ("similarity", "reasons", "flags")
    added = [name for name in scored.added_names() if name not in own]
    for row, cells in scored.kept:
        cells = {"texts": [row.texts[first], row.texts[second]]} | cells
        labels = [names[first], cells.get("best_reference", names[second])]
        pair = _pair(row.line, row.cells, cells)
        rows.append(pair | {"labels": labels, "added": list(map(cells.get, added))})
    data = {"others": names, "quiet": scored.columns, "unit": table.source.unit, "ranked": False}
    data |= {"added": added, "guarded": table.source.style.guards}
    _write(path, "Pairs in", table.name, scored.scorer, data, rows)


def write_rank_page(path: Path, ranked: Ranked) -> None:
    queries, items, with_diff, rows = ranked.queries, ranked.items, ranked.with_diff, []
    other = match_names(items)
    for number, (text, matches) in enumerate(
        zip(first_texts(queries), ranked.matches, strict=True)
    ):
        line, own = queries.rows[number].line, [cell.text for cell in queries.cells(number)]
        shared = {"query": number, "labels": ["Query", "Match"]}
        for place, match in enumerate(matches, start=1):
            cells = ranked.details[text, match.text] | {"similarity": round(match.score, DIGITS)}
            cells["flags"] = ranked.flags(number, text, match)
            if with_diff:
                found = changes(text, match.text)
                cells["marks"] = [[(*it[side], "missing") for it in found] for side in (0, 1)]
            matched = list(map(added_text, match_cells(items, match.index, other)))
            added = [place, *[cells.get("match_percent")] * with_diff, *matched]
            near = cells.get("match_percent", 0) >= 100 * USUAL_FLOOR
            rows.append(_pair(line, own, cells) | shared | {"added": added, "near": near})
        if not matches:
            flag = "No match." if text else "Empty cell."
            rows.append(_pair(line, own, {"texts": [text, ""], "flags": flag}) | shared)
    added = ["rank", *["match_percent"] * with_diff]
    data = {"others": queries.names, "quiet": [queries.column], "unit": ranked.unit, "ranked": True}
    data |= {"added": [*added, *other], "shown": len(added) + items.column}
    _write(path, "Matches for", ranked.name, ranked.scorer, data, rows)


def _pair(line: int, others: Sequence[str], cells: Cells) -> dict[str, Any]:
    return {
        "line": line,
        "others": list(others),
        "texts": list(map(stretches, cells["texts"], cells.get("marks", ([], [])))),
        "score": cells.get("similarity"),
        "reasons": cells.get("reasons", ""),
        "flags": cells["flags"],
        "added": [],
    }


def _write(
    path: Path, title: str, name: str, scorer: Scorer, data: dict[str, Any], rows: list[Any]
) -> None:
    for row in rows:
        row["key"] = row["old"] = ["".join(it for it, _ in side) for side in row["texts"]]
    name, threshold = Path(name).name, Grouping(None, None).threshold_for(scorer)
    data |= {"old_key": f"{title}:{fingerprint(name)}", "threshold": threshold, "rows": rows}
    data |= {"low": scorer.scale.low, "high": scorer.scale.high}
    headings = {"title": f"{title} {name}", "byline": scorer.model.title, "measure": "Similarity"}
    write_page(path, "rank" if data["ranked"] else "score", ["pairs"], data, notes=[], **headings)
