"""Whether a run passes `--fail-under`. What was not checked never counts in its favour."""

from treesim.checking.verdict import CORRECT
from treesim.tasks.check.file import Tally
from treesim.tasks.check.sheets import Form


def failures(tally: Tally, least: float, allowed_gone: int) -> list[str]:
    """Why the gate fails, if it does."""
    found, correct = [], tally.verdicts[CORRECT]
    unkeyed = tally.sheet.unkeyed if isinstance(tally.sheet, Form) else ()
    total = tally.verdicts.total() + tally.sheet.table.count * len(unkeyed) + tally.hollow
    if correct / total < least:
        found.append(
            f"Failed: {correct:,} of {total:,} answers are correct, a share below {least:g}."
        )
        if tally.hollow:
            found.append(f"Records that hold nothing count as not correct: {tally.hollow:,}.")
        if unkeyed:
            found.append(
                f"The key has no answer to {', '.join(map(repr, unkeyed))}. Fill it in, or "
                "name the columns to mark with --answer."
            )
    if tally.changes and (gone := len(tally.changes.gone)) > allowed_gone:
        found.append(
            f"Failed: this run lacks {gone:,} of the rows of {tally.changes.name}. If they were "
            f"removed on purpose, give a newer baseline, or --allow-gone {gone}."
        )
    return found
