"""The review page of `dedupe`."""

from pathlib import Path
from typing import Any

from treesim.reports.review.page import write_page
from treesim.resources.fingerprint import fingerprint
from treesim.tables.write.written import added_text
from treesim.tasks.search.files.dedupe import Grouped
from treesim.tasks.search.fuzzy import changes
from treesim.tasks.search.items import id_columns
from treesim.tasks.search.merging import vetted_below
from treesim.text.edited import stretches


def write_group_page(path: Path, grouped: Grouped) -> None:
    items, texts, scale, rows = grouped.items, grouped.texts, grouped.scorer.scale, []
    ties = vetted_below(grouped.messages, grouped.ties, grouped.scorer, grouped.threshold)
    for number, (text, message) in enumerate(zip(texts, grouped.messages, strict=True)):
        row = {"key": text, "old": text, "text": stretches(message, [])}
        row |= {"typed": text} if text != message else {}
        row["said"] = text and fingerprint(message.strip())
        if number >= len(items.rows):
            own: dict[str, Any] = {
                "indexed": list(map(added_text, grouped.index_cells[number - len(items.rows)]))
            }
        else:
            own = {
                "line": items.rows[number].line,
                "others": [it.text for it in items.cells(number)],
            }
            if tie := ties[number]:
                marks = [
                    (*it.new, "missing") for it in changes(grouped.messages[tie.leader], message)
                ]
                own |= {
                    "leader": tie.leader,
                    "score": tie.scored.score,
                    "text": stretches(message, marks),
                }
                own["flags"] = " ".join(tie.scored.flags)
                own["held"] = grouped.why_apart(tie) if tie.scored.doubts else ""
        rows.append(row | own)
    name = Path(grouped.name).name
    data = {
        "old_key": f"dedupe:{fingerprint(name)}",
        "guarded": grouped.guarded,
        "unit": grouped.unit,
        "others": items.names,
        "id": next(iter(id_columns(items.names)), None),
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
        ["mails", "groups/grouping", "groups/chooser", "groups/tables", "groups/page"],
        data,
        title=f"Groups in {name}",
        byline=grouped.scorer.model.title,
        measure="Similarity to the closest representative",
        notes=[],
    )
