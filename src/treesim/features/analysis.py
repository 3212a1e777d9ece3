"""What is known about a batch of pairs. Families share it, so nothing is worked out twice."""

from collections.abc import Callable, Hashable, Sequence
from enum import IntEnum
from functools import cached_property
from typing import Any, TypeVar

from treesim.data.pairs import Pair
from treesim.errors import DataError
from treesim.resources.pipeline import ANY_LANGUAGE, Pipeline, given_trees, pipeline_language
from treesim.text.parsing.parser import Parser
from treesim.text.parsing.sentence import Sentence, normalise

Result = TypeVar("Result")


class Detail(IntEnum):
    """How much is wanted of a batch. Above `SCORES`, each family's `explain` follows."""

    SCORES = 0
    REASONS = 1
    EVERYTHING = 2  # a person will read about one pair, so slow findings are wanted too


class Analysis:
    def __init__(
        self, pairs: Sequence[Pair], parser: Parser, detail: Detail = Detail.SCORES
    ) -> None:
        self.pairs, self.parser, self.detail = pairs, parser, detail
        self._shared: dict[Hashable, Any] = {}

    def __len__(self) -> int:
        return len(self.pairs)

    @cached_property
    def texts(self) -> list[tuple[str, str]]:
        return [(normalise(pair.first), normalise(pair.second)) for pair in self.pairs]

    @cached_property
    def sentences(self) -> list[tuple[Sentence, Sentence]]:
        check_languages(self.pairs, self.parser.pipeline)
        parsed = self.parser.parse([text for texts in self.texts for text in texts])
        return list(zip(parsed[::2], parsed[1::2], strict=True))

    def select(self, rows: Sequence[int]) -> "Analysis":
        """An analysis of some of the pairs, which keeps any parses."""
        part = Analysis([self.pairs[row] for row in rows], self.parser, self.detail)
        if "sentences" in vars(self):
            part.sentences = [self.sentences[row] for row in rows]
        return part

    def shared(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """The result of `compute`, which runs only the first time that `key` is asked for."""
        if key not in self._shared:
            self._shared[key] = compute()
        return self._shared[key]


WITH_TREES = (
    "Trees bring no word vectors, so train with data.languages, and with model.vectors (a file, or "
    "random) or a model.pipeline for that language"
)


def check_languages(pairs: Sequence[Pair], pipeline: Pipeline) -> None:
    own = pipeline_language(pipeline)
    others = {code for pair in pairs for code in pair.languages} - {own}
    if others and own != ANY_LANGUAGE:
        name = "English" if own == "en" else repr(own)
        if given_trees(pipeline) is not None:
            raise DataError(
                f"This model is for {name}, and a pair is in {min(others)!r}. {WITH_TREES}."
            )
        raise DataError(
            f"This model parses {name}, and a pair is in {min(others)!r}. Use the model "
            "multilingual, or train with model=rtm or a model.pipeline for that language."
        )
