"""The review page of `dedupe`."""

from pathlib import Path
from typing import Any

from treesim.reports.review.page import write_page
from treesim.resources.fingerprint import fingerprint
from treesim.tables.write.written import added_text
from treesim.tasks.search.files.dedupe import Grouped
from treesim.tasks.search.fuzzy import changes
from treesim.text.edited import stretches

NOTE = (
    "Below the threshold of the run, only a row that stood alone can join a group, and only the "
    "group that it came closest to. For all groups at a much lower threshold, run dedupe again."
)


def write_group_page(path: Path, grouped: Grouped) -> None:
    items, texts, scale, rows = grouped.items, grouped.texts, grouped.scorer.scale, []
    for number, text in enumerate(texts):
        row = {"key": text, "old": text, "text": stretches(text, [])}
        if number >= len(items.rows):
            own: dict[str, Any] = {
                "indexed": list(map(added_text, grouped.index_cells[number - len(items.rows)]))
            }
        else:
            own = {
                "line": items.rows[number].line,
                "others": [it.text for it in items.cells(number)],
            }
            if tie := grouped.ties[number]:
                marks = [(*it.new, "missing") for it in changes(texts[tie.leader], text)]
                own |= {
                    "leader": tie.leader,
                    "score": tie.scored.score,
                    "text": stretches(text, marks),
                }
                own["flags"] = " ".join(tie.scored.flags)
                own["held"] = grouped.why_apart(tie) if tie.scored.doubts else ""
        rows.append(row | own)
    name = Path(grouped.name).name
    data = {
        "old_key": f"dedupe:{fingerprint(name)}",
        "guarded": name.lower().removesuffix(".gz").endswith((".csv", ".tsv")),
        "unit": grouped.unit,
        "others": items.names,
        "indexed": grouped.index_names,
        "quiet": [items.column],
        "threshold": grouped.threshold,
        "low": scale.low,
        "high": scale.high,
        "rows": rows,
    }
    write_page(
        path,
        "dedupe",
        ["groups"],
        data,
        title=f"Groups in {name}",
        byline=grouped.scorer.model.title,
        measure="Similarity to the closest representative",
        notes=[NOTE],
    )
