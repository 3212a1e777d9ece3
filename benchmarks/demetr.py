"""How a model's scores, conflicts and reasons answer to the damage in DEMETR's translations.

python benchmarks/demetr.py MODEL [--rows 1000] [--kinds antonym tense ...]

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
ALIKE = 4
# After these, the two texts surely do not mean the same.
CRITICAL = ("numbers_replaced", "negation", "ne_replaced", "antonym")
HEADINGS = "Damage", "Pairs", "First reason", "Any of five", "Conflict", "Under 4"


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
    parser.add_argument("--kinds", nargs="+", help="only these kinds of damage")
    options = parser.parse_args()
    scorer, table = treesim.load(options.model).remembering(4000), []
    good: dict[Pair, None] = {}
    critical: list[bool] = []
    paths = {re.sub(r".*_id\d+_|\.json", "", it): it for it in manifest() if "/demetr/" in it}
    if unknown := set(options.kinds or ()) - paths.keys():
        parser.error(f"there is no kind {min(unknown)}: choose from {', '.join(paths)}")
    for kind in options.kinds or paths:
        rows = [row for row in json.loads(fetch(paths[kind]).read_bytes()) if row["pert_check"]]
        rows = rows[: options.rows]
        good |= dict.fromkeys(Pair(row["eng_sent"], row["mt_sent"]) for row in rows)
        damaged = [Pair(row["eng_sent"], row["pert_sent"]) for row in rows]
        estimates, findings = scorer.estimate_and_explain(damaged)
        hits = [
            [
                points_at_damage(each, found, row["mt_sent"], row["pert_sent"])
                for each in found.differences[:SHOWN]
            ]
            for found, row in zip(findings, rows, strict=True)
        ]
        low = (estimates[:, 0] < ALIKE).tolist()
        critical += low * (kind in CRITICAL)
        shares = [any(it[:1]) for it in hits], map(any, hits), map(has_conflict, findings), low
        table.append([kind.replace("_", " "), len(rows), *(f"{mean(it):.0%}" for it in shares)])
    if critical:
        name = "numbers, negations, names and antonyms"
        table.append([name, len(critical), "", "", "", f"{mean(critical):.1%}"])
    estimates, findings = scorer.estimate_and_explain(list(good))
    shares = map(has_conflict, findings), (estimates[:, 0] < ALIKE).tolist()
    table.append(["none", len(good), "", "", *(f"{mean(each):.1%}" for each in shares)])
    print_table(scorer.name, HEADINGS, table)


if __name__ == "__main__":
    with clean_exit():
        main()
