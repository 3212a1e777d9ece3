"""Conflicts that a rule proposes and a model confirms, and the shades that cap nothing."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from treesim.alignment.aligner import Alignment
from treesim.differences.difference import SHADES, Difference
from treesim.differences.veto import READ, Veto, case_of
from treesim.features.analysis import Analysis
from treesim.features.conflicts import Conflicts, flag_columns
from treesim.features.differences import shared_shades
from treesim.features.family import Columns, Findings, Training, by_column
from treesim.features.witness import Witness, gather_evidence

_FILE = "veto.json"

ByPair = list[list[Difference]]


@dataclass
class EarnedConflicts(Conflicts):
    forks = False

    veto: str = "best"  # one that is shipped. A saved model keeps its own copy

    def __post_init__(self) -> None:
        self.device_ = "cpu"
        self.probes_: dict[str, Any] = {}
        self._veto: Veto | None = None
        self._witness: Witness | None = None

    @property
    def veto_(self) -> Veto:
        self._veto = self._veto or Veto.shipped(self.veto)
        return self._veto

    @property
    def witness_(self) -> Witness | None:
        if self.veto_.judge:
            self._witness = self._witness or Witness(**self.veto_.judge)
            self._witness.device_, self._witness.probes_ = self.device_, self.probes_
        return self._witness

    def transform(self, analysis: Analysis) -> Columns:
        alignments, earned, _ = self._decided(analysis)
        rows = list(map(flag_columns, alignments, earned))
        table = by_column(rows, ["decisive", "decisive_scaled"])
        for kind in SHADES if self.parse else ():
            shades = shared_shades(analysis, self.similarity, self.entities)
            table[f"{kind}_scaled"] = np.array(
                [
                    flag_columns(alignment, [each for each in own if each.kind == kind])[1]
                    for alignment, own in zip(alignments, shades, strict=True)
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
        self._veto, self._witness = Veto.load(folder / _FILE), None

    def _decided(self, analysis: Analysis) -> tuple[list[Alignment], ByPair, ByPair]:
        """Each pair's alignment, its earned conflicts and its vetoed ones."""

        def decide() -> tuple[list[Alignment], ByPair, ByPair]:
            alignments, proposed = self.proposals(analysis)
            doubted = [[it for it in each if case_of(it) not in READ] for each in proposed]
            rows = [row for row, each in enumerate(doubted) if each]
            asked = [(alignments[row], doubted[row]) for row in rows]
            vetoed: ByPair = [[] for _ in proposed]
            for row, own in zip(rows, gather_evidence(asked, self.witness_, analysis), strict=True):
                cases = zip(doubted[row], own, strict=True)
                vetoed[row] = [it for it, why in cases if not self.veto_.earns(case_of(it), why)]
            pairs = zip(proposed, vetoed, strict=True)
            return alignments, [[it for it in each if it not in no] for each, no in pairs], vetoed

        return analysis.shared(("earned conflicts", id(self)), decide)
