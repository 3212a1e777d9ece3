"""Whether a pair has a decisive conflict of any kind, and how much else its texts share."""

from collections.abc import Sequence
from dataclasses import dataclass

from treesim.alignment.aligner import Alignment
from treesim.differences.difference import DECISIVE, Difference
from treesim.differences.unparsed import find_unparsed, flat_alignment
from treesim.features.alignment import shared_alignments
from treesim.features.analysis import Analysis
from treesim.features.differences import Differences, shared_differences
from treesim.features.family import Columns, Findings, by_column
from treesim.text.lexicons.words import is_content

DECISIVE_COLUMN = "conflicts.decisive"

ByPair = list[list[Difference]]


@dataclass
class Conflicts(Differences):
    parse: bool = True  # without it, only the rules that hold in any language run

    @property
    def needs_entities(self) -> bool:
        return self.parse and self.entities

    def transform(self, analysis: Analysis) -> Columns:
        rows = list(map(flag_columns, *self.counted(analysis)))
        return by_column(rows, ["decisive", "decisive_scaled"])

    def counted(self, analysis: Analysis) -> tuple[list[Alignment], ByPair]:
        """Each pair's alignment, and the conflicts that the columns count."""
        return self.proposals(analysis)

    def proposals(self, analysis: Analysis) -> tuple[list[Alignment], ByPair]:
        """Each pair's alignment, and the conflicts that the rules find in it."""
        if self.parse:
            options = analysis, self.similarity, self.entities
            alignments, differences = shared_alignments(*options), shared_differences(*options)
        else:
            alignments = [flat_alignment(*texts) for texts in analysis.texts]
            differences = list(map(find_unparsed, alignments))
        return alignments, [[it for it in each if it.kind in DECISIVE] for each in differences]

    def explain(self, analysis: Analysis, findings: Sequence[Findings]) -> None:
        if self.parse:
            super().explain(analysis, findings)

    def resources(self) -> dict[str, str]:
        return super().resources() if self.parse else {}


def flag_columns(alignment: Alignment, differences: Sequence[Difference]) -> tuple[float, float]:
    """Whether there are any, and that scaled: they matter most when everything else agrees."""
    if not differences:
        return 0.0, 0.0
    agreeing = []
    for side, sentence in enumerate((alignment.first, alignment.second)):
        named = {token for each in differences for token in (each.first, each.second)[side]}
        content = (token for token, lemma in enumerate(sentence.lemmas) if is_content(lemma))
        agreeing += [token in named or token in alignment.linked[side] for token in content]
    return 1.0, (sum(agreeing) / len(agreeing)) ** 2 if agreeing else 1.0
