"""What `treesim.compare` returns."""

from treesim.learners.corrected import Corrected
from treesim.reports.compare.page import comparison_page
from treesim.reports.compare.scored_pair import ScoredPair
from treesim.scorer.scorer import Scorer


class Comparison(ScoredPair):
    def to_html(self) -> str:
        """A whole page that needs no other file."""
        return comparison_page(self)


def compare(first: str, second: str, scorer: Scorer) -> Comparison:
    explanation = scorer.explain(first, second)
    adapted = isinstance(scorer.learner, Corrected)
    return Comparison(first, second, scorer.name, scorer.scale, explanation, scorer.cutoff, adapted)
