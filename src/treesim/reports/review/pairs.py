"""The review page of `score`, whose rows are pairs of texts with a score."""

from pathlib import Path

from treesim.reports.review.page import write_page
from treesim.resources.fingerprint import fingerprint
from treesim.tasks.destination import column_name
from treesim.tasks.score.rows import RowScorer
from treesim.tasks.search.dedupe import Grouping
from treesim.text.edited import stretches


def write_score_page(path: Path, scored: RowScorer) -> None:
    table, scorer, (first, second, *_) = scored.table, scored.scorer, scored.columns
    names = [column_name(table, column) for column in range(table.width)]
    rows, own = [], ("similarity", "reasons", "flags")
    added = [name for name in scored.added_names() if name not in own]
    for row, cells in scored.kept:
        texts = cells.get("texts", [row.texts[first], row.texts[second]])
        pair = {
            "key": texts,
            "old": texts,
            "line": row.line,
            "others": list(row.cells),
            "labels": [names[first], cells.get("best_reference", names[second])],
            "texts": list(map(stretches, texts, cells.get("marks", ([], [])))),
            "score": cells.get("similarity"),
            "reasons": cells.get("reasons", ""),
            "flags": cells["flags"],
            "added": list(map(cells.get, added)),
        }
        rows.append(pair)
    name = Path(table.name).name
    data = {
        "old_key": f"Pairs in:{fingerprint(name)}",
        "guarded": table.source.style.guards,
        "unit": table.source.unit,
        "others": names,
        "quiet": scored.columns,
        "added": added,
        "threshold": Grouping(None, None).threshold_for(scorer),
        "low": scorer.scale.low,
        "high": scorer.scale.high,
        "rows": rows,
    }
    headings = {"title": f"Pairs in {name}", "byline": scorer.model.title, "measure": "Similarity"}
    write_page(path, "score", ["pairs"], data, notes=[], **headings)
