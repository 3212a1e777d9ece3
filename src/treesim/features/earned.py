"""Conflicts that a rule proposes and a model confirms, and the shades that cap nothing."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from treesim.alignment.aligner import Alignment
from treesim.differences.difference import SHADES
from treesim.differences.evidence import surface_evidence, word_evidence
from treesim.differences.veto import READ, Evidence, Proposed, Veto, case_of
from treesim.features.analysis import Analysis
from treesim.features.conflicts import ByPair, Conflicts, flag_columns
from treesim.features.differences import shared_shades
from treesim.features.family import Columns, Findings, Training

if TYPE_CHECKING:  # it loads the transformers' libraries
    from treesim.features.witness import Witness

_FILE = "veto.json"


@dataclass
class EarnedConflicts(Conflicts):
    veto: str = "best"  # one that is shipped. A saved model keeps its own copy
    shades: bool = True  # whether to give their columns too

    def __post_init__(self) -> None:
        self._adopt(Veto.shipped(self.veto))

    def _adopt(self, veto: Veto) -> None:
        self.veto_, self.forks = veto, not veto.judge
        self._witness: Witness | None = None
        # These two mark a family that runs a transformer.
        if veto.judge and not hasattr(self, "device_"):
            self.device_ = "cpu"
            self.probes_: dict[str, Any] = {}

    @property
    def witness_(self) -> "Witness | None":
        if self.veto_.judge:
            from treesim.features.witness import Witness

            self._witness = self._witness or Witness(**self.veto_.judge)
            self._witness.device_, self._witness.probes_ = self.device_, self.probes_
        return self._witness

    def counted(self, analysis: Analysis) -> tuple[list[Alignment], ByPair]:
        return self._decided(analysis)[:2]

    def transform(self, analysis: Analysis) -> Columns:
        table = dict(super().transform(analysis))
        for kind in SHADES if self.parse and self.shades else ():
            shades = shared_shades(analysis, self.similarity, self.entities)
            table[f"{kind}_scaled"] = np.array(
                [
                    flag_columns(alignment, [each for each in own if each.kind == kind])[1]
                    for alignment, own in zip(self.counted(analysis)[0], shades, strict=True)
                ]
            )
        return table

    def explain(self, analysis: Analysis, findings: Sequence[Findings]) -> None:
        super().explain(analysis, findings)
        for found, vetoed in zip(findings, self._decided(analysis)[2], strict=True):
            found.vetoed = vetoed

    def resources(self) -> dict[str, str]:
        return super().resources() | (witness.resources() if (witness := self.witness_) else {})

    def probes(self) -> dict[str, Any]:
        return witness.probes() if (witness := self.witness_) else {}

    def fit_inputs(self, training: Training) -> Any:
        return [asdict(self.veto_), (witness := self.witness_) and witness.quantised]

    def save(self, folder: Path) -> None:
        self.veto_.save(folder / _FILE)

    def load(self, folder: Path) -> None:
        self._adopt(Veto.load(folder / _FILE))

    def _decided(self, analysis: Analysis) -> tuple[list[Alignment], ByPair, ByPair]:
        """Each pair's alignment, its earned conflicts and its vetoed ones."""

        def decide() -> tuple[list[Alignment], ByPair, ByPair]:
            alignments, proposed = self.proposals(analysis)
            rows = [row for row, each in enumerate(proposed) if set(map(case_of, each)) - READ]
            asked = [(alignments[row], proposed[row]) for row in rows]
            vetoed: ByPair = [[] for _ in proposed]
            for row, own in zip(rows, gather_evidence(asked, self.witness_, analysis), strict=True):
                cases = zip(proposed[row], own, strict=True)
                vetoed[row] = [it for it, why in cases if not self.veto_.earns(case_of(it), why)]
                # With no judge, a doubt is too weak to hide a reason where the texts do conflict,
                # or where they have no other words that could make up for it.
                sure = len(vetoed[row]) < len(proposed[row]) or _reordered(alignments[row])
                if sure and not self.veto_.judge:
                    vetoed[row] = []
            pairs = zip(proposed, vetoed, strict=True)
            return alignments, [[it for it in each if it not in no] for each, no in pairs], vetoed

        return analysis.shared(("earned conflicts", id(self)), decide)


def _reordered(alignment: Alignment) -> bool:
    first, second = (sorted(map(str.lower, it.words)) for it in (alignment.first, alignment.second))
    return first == second


def gather_evidence(
    proposed: Sequence[Proposed], witness: "Witness | None", analysis: Analysis
) -> list[list[Evidence]]:
    """For each pair and conflict."""
    further: list[list[Evidence]]
    if witness and proposed:
        further = list(witness.evidence(proposed, analysis))
    else:
        further = [[word_evidence(pair, it, own) for it in own] for pair, own in proposed]
    surface = ([surface_evidence(pair, it) for it in own] for pair, own in proposed)
    both = zip(surface, further, strict=True)
    return [[{**a, **b} for a, b in zip(*each, strict=True)] for each in both]
