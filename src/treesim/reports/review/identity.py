"""What ties a person's decision to one row of one job, whatever the file's name or order."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from treesim.resources.fingerprint import fingerprint
from treesim.tables.cells import name_key
from treesim.tasks.identity import lasting_columns, naming_columns

_SAMPLED = 256  # rows, from which a browser tells how much two jobs share
_SURE_FROM = 10  # different rows, if nothing but their texts tells them apart
_CONSUMED = "key", "apart", "old", "olds"


def identified(
    rows: Sequence[Mapping[str, Any]], names: Sequence[str]
) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """The rows with their IDs, and what their job is known by.

    A row's `key` is its texts. With the cells that name it, that makes its ID. Twins also need
    the rest of their cells, and `apart`. `basis` is what a decision on it depends on. `old`, or
    each of `olds`, is what pages that knew a job by its file's name made an ID from.
    """
    keys = list(map(name_key, names))

    def cells(row: Mapping[str, Any], columns: Sequence[int]) -> list[tuple[str, str]]:
        found = [(keys[at], row["others"][at].strip()) for at in columns if "others" in row]
        return sorted(each for each in found if each[1])

    naming, lasting = naming_columns(names), lasting_columns(names)
    rest = [fingerprint([cells(row, lasting), row.get("apart")]) for row in rows]
    short = [fingerprint([row["key"], cells(row, naming), "others" in row]) for row in rows]
    whole = _numbered(map(fingerprint, zip(short, rest, strict=True)))
    olds = [row.get("olds", [row["old"]] if "old" in row else []) for row in rows]
    old_ids = iter(_numbered(fingerprint(each) for own in olds for each in own))
    copies, found = Counter(short), []
    for row, brief, full, old in zip(rows, short, whole, olds, strict=True):
        ids = {"id": brief, "also": full} if copies[brief] == 1 else {"id": full, "also": brief}
        ids |= {"basis": fingerprint(row["basis"])[:8]} if "basis" in row else {}
        kept = {name: value for name, value in row.items() if name not in _CONSUMED}
        found.append(kept | ids | {"olds": [next(old_ids) for _ in old]})
    own = [at for at, row in enumerate(rows) if "others" in row]
    different = len({short[at] for at in own})
    return found, {
        "id": fingerprint(sorted(whole[at] for at in own)),
        "whole": _sample(whole[at] for at in own),
        "short": _sample(_numbered(short[at] for at in own)),
        # Another class may well give all of one class's short, nameless answers.
        "distinct": len({rest[at] for at in own}) > 1
        or different >= max(_SURE_FROM, 0.9 * len(own)),
    }


def _numbered(hashes: Iterable[str]) -> list[str]:
    copies: Counter[str] = Counter()
    found = []
    for each in hashes:
        copies[each] += 1
        found.append(f"{each}-{copies[each]}")
    return found


def _sample(ids: Iterable[str]) -> dict[str, Any]:
    """The lowest hashes are a random sample, and the same one in any file that has those rows."""
    hashes = sorted(fingerprint(each)[:10] for each in ids)
    return {"lowest": hashes[:_SAMPLED], "count": len(hashes)}
