"""How often the first reason points at the damage in DEMETR's translations, kind by kind.

python benchmarks/demetr.py MODEL [--rows 1000]

The reference is compared with a good translation, and with the same translation after one change.
A reason points at the damage if it holds a changed word, or the reference's copy of a lost one.
"""

import argparse
import json
import re
from difflib import SequenceMatcher
from statistics import mean

from runs import print_table

import treesim
from treesim.data.pairs import Pair
from treesim.differences.difference import DECISIVE, SHOWN, Difference
from treesim.features.family import Findings
from treesim.resources.download import fetch, manifest
from treesim.runtime.console import clean_exit

WORD = re.compile(r"\w+")


def points_at_damage(reason: Difference, found: Findings, good: str, damaged: str) -> bool:
    before, after = (list(WORD.finditer(text.lower())) for text in (good, damaged))
    matcher = SequenceMatcher(None, [it[0] for it in before], [it[0] for it in after], False)
    changes = [each for each in matcher.get_opcodes() if each[0] != "equal"]
    lost = {word[0] for _, i, j, _, _ in changes for word in before[i:j]}
    new = {at for *_, i, j in changes for word in after[i:j] for at in range(*word.span())}
    return any(found.tokens[0][token].lower() in lost for token in reason.first) or any(
        not new.isdisjoint(range(*found.spans[1][token])) for token in reason.second
    )


def has_conflict(found: Findings) -> bool:
    return any(each.kind in DECISIVE for each in found.differences)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model")
    parser.add_argument("--rows", type=int, default=1000, help="the most of each kind")
    options = parser.parse_args()
    scorer, table = treesim.load(options.model).remembering(4000), []
    good: dict[Pair, Findings] = {}
    for path in (each for each in manifest() if "/demetr/" in each):
        rows = [row for row in json.loads(fetch(path).read_bytes()) if row["pert_check"]]
        rows = rows[: options.rows]
        whole, damaged = (
            [Pair(row["eng_sent"], row[key]) for row in rows] for key in ("mt_sent", "pert_sent")
        )
        new = [pair for pair in whole if pair not in good]
        good |= zip(new, scorer.estimate_and_explain(new)[1], strict=True)
        findings = scorer.estimate_and_explain(damaged)[1]
        hits = [
            [points_at_damage(it, found, a.second, b.second) for it in found.differences[:SHOWN]]
            for found, a, b in zip(findings, whole, damaged, strict=True)
        ]
        shares = (
            [any(each[:1]) for each in hits],
            list(map(any, hits)),
            list(map(has_conflict, findings)),
            [has_conflict(good[pair]) for pair in whole],
        )
        kind = re.sub(r".*_id\d+_|\.json", "", path).replace("_", " ")
        table.append([kind, len(rows), *(f"{mean(each):.0%}" for each in shares)])
    headings = "Damage", "Pairs", "First reason", "Any of five", "Conflict", "Conflict when good"
    print_table(scorer.name, headings, table)


if __name__ == "__main__":
    with clean_exit():
        main()
