"""The Tree-LSTM's score as a column: trained here, or taken from a model trained earlier."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field, NonNegativeInt, PositiveInt

from treesim.alignment.similarity import Source
from treesim.data.overlap import pair_hashes
from treesim.data.pairs import UNIT_SCALE, Scale, gold_scores
from treesim.encoders.student import load_student
from treesim.errors import ConfigError
from treesim.features.analysis import Analysis, Detail
from treesim.features.differences import explain_differences
from treesim.features.family import Columns, Family, Findings, Training
from treesim.features.network_files import (
    find_networks,
    load_networks,
    require_same_pipeline,
    save_networks,
    student_of,
)
from treesim.features.network_inputs import InputMaker
from treesim.features.network_phrases import add_mismatches, explain_phrases
from treesim.resources import model_folder
from treesim.runtime.components import locate, targets
from treesim.treelstm.aligned.matches import WordMatches, mutual_links, word_matches
from treesim.treelstm.aligned.pairs import AlignedPairs
from treesim.treelstm.kinds import NetworkInputs
from treesim.treelstm.settings import Settings
from treesim.treelstm.trained import TrainedNetwork, predict_each

# In both texts of a pair. Costing more would take minutes, for a table that nobody could read.
PHRASED_TOKENS = 2000


@dataclass
class TreeLSTMScore(Family):
    network: Settings = field(default_factory=Settings)
    checkpoint: str | None = None  # a saved model whose Tree-LSTM is used as it is
    data: str | None = None  # a benchmark to train on, in place of the run's pairs
    pretrain: str | None = None  # a benchmark to train on first
    ensemble: PositiveInt = 1  # networks that differ only in their seed
    leave_out: tuple[str, ...] = ()  # domains that are scored, but not learned from
    # For the aligned network: the aligner's settings, and a model whose student gives the vectors.
    similarity: Source = "ppdb"
    entities: bool = True
    student: str | None = None
    tuning: NonNegativeInt = 0  # epochs in which the student's cosines are fitted to the labels
    cosine_share: Annotated[float, Field(ge=0, le=1)] = 0.0  # of the score
    # By any names, the settings of those whose states take the word vectors' place. None: left out.
    transformers: dict[str, dict[str, Any] | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        named = {name: each for name, each in self.transformers.items() if each is not None}
        for setting, given in ("a student", self.student), ("a transformer", named):
            if given and not self.network.aligned:
                raise ConfigError(f"Only the aligned Tree-LSTM takes {setting}. Leave it out.")
        if self.checkpoint and (self.pretrain or self.student):
            raise ConfigError(
                "The Tree-LSTM of a checkpoint is used as it is. Leave out pretrain and student."
            )
        if self.tuning and not self.student:
            raise ConfigError("The Tree-LSTM's tuning needs a student. Add student=fast.")
        if self.network.aligned:
            self.network = replace(self.network, transformer_count=len(named))
        settings = Settings() if self.checkpoint else self.network
        self._maker = InputMaker(settings, self.similarity, self.entities)
        self._use_transformers({} if self.checkpoint else named)

    @property
    def forks(self) -> bool:  # type: ignore[override]
        in_numpy = all(each.probe is None for each in getattr(self, "networks_", ()))
        return in_numpy and not self._maker.transformers

    @property
    def maker_(self) -> InputMaker:
        for each in self._maker.transformers.values():
            each.device_, each.probes_ = self.device_, self.probes_
        return replace(self._maker, pipeline=self.model_pipeline)

    @property
    def needs_entities(self) -> bool:
        return self.maker_.aligns and self.maker_.entities

    @property
    def embeds(self) -> bool:
        return self._maker.student is not None

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        maker = self.maker_
        return load_student(maker.student or {}, maker.pipeline, maker.settings.single).sums(texts)

    def fit_transform(self, analysis: Analysis, training: Training) -> Columns:
        self.scale_, self.seen_ = training.data.scale, super().seen_pairs()
        self.curves_: dict[str, list[dict[str, float]]] = {}
        if self.checkpoint:
            self._adopt(self.checkpoint)
            return self.transform(analysis)
        if self.student:
            student = student_of(self.student)
            if self.tuning:
                from treesim.features.student import tuned_student

                student = tuned_student(student, analysis, training, self.tuning)
            self._maker = replace(self._maker, student=student)
        return {"score": training.networks.fit(self, analysis, training)}

    def transform(self, analysis: Analysis) -> Columns:
        pairs = self.maker_.inputs(analysis)
        if analysis.detail:
            analysis.shared(("nodes", id(self)), lambda: pairs)
        return {"score": self.predict(pairs)}

    def explain(self, analysis: Analysis, findings: Sequence[Findings]) -> None:
        maker = self.maker_
        if not maker.settings.aligned:
            return
        if maker.aligns:
            explain_differences(analysis, maker.similarity, maker.entities, findings)
        tokens = sum(len(first) + len(second) for first, second in analysis.sentences)
        make = partial(maker.of_readings, analysis=analysis)
        joint = [each.joint_ for each in maker.transformers.values()]
        for row, reading in enumerate(maker.readings(analysis)):
            found = findings[row]
            found.tokens = reading.first.words, reading.second.words
            for each in maker.transformers.values():
                each.flag(reading[:2], found)
            if not maker.aligns and not found.links and all(found.tokens):
                found.links = mutual_links(self.word_matches(analysis, row))
            if any(joint) and all(found.tokens):
                add_mismatches(found, reading, self._nodes(analysis), row, joint)
            if analysis.detail is Detail.EVERYTHING and tokens > PHRASED_TOKENS:
                found.flags.append("The texts are too long to say what each phrase cost.")
            elif analysis.detail is Detail.EVERYTHING:
                found.phrases = explain_phrases(reading, make, self.networks_, self.predict)

    def word_matches(self, analysis: Analysis, row: int) -> list[WordMatches]:
        """The aligned network's, for each text of one pair."""
        return word_matches(self._nodes(analysis), row)

    def predict(self, pairs: NetworkInputs) -> np.ndarray:
        return self.scores(self.networks_, pairs)

    def resources(self) -> dict[str, str]:
        return self.parser_resources() | self.maker_.resources()

    def probes(self) -> dict[str, Any]:
        readers = self.maker_.transformers.values()
        return {key: probe for each in readers for key, probe in each.probes().items()}

    def fit_inputs(self, training: Training) -> Any:
        data = training.data
        if self.checkpoint:
            index = model_folder.read_index(model_folder.find_model(self.checkpoint))
            return [index["checksums"], asdict(data.scale)]
        return [
            pair_hashes(data.test) if self.data or self.pretrain else None,
            self.student and student_of(self.student),
            [each.quantised for each in self.maker_.transformers.values()],
            gold_scores(data.train),
            [pair.domain in self.leave_out for pair in data.train],
            data.on_scale(data.train),
            data.val,
            data.scale,
            training.folds,
            training.family,
            training.networks.code(self),
            training.seed,
            training.stacked,
            training.trainer_settings,
            [locate(name) for name in targets(training.trainer_settings)],
        ]

    def curves(self) -> Mapping[str, list[dict[str, float]]]:
        return self.curves_

    def seen_pairs(self) -> np.ndarray:
        return self.seen_

    def save(self, folder: Path) -> None:
        rest = {"scale": asdict(self.scale_), "curves": self.curves_}
        save_networks(folder, self.networks_, self.maker_, rest)
        model_folder.write_pair_hashes(folder, self.seen_)

    def load(self, folder: Path) -> None:
        self.networks_, self._maker, rest = load_networks(folder, self.network)
        self._use_transformers(rest.get("transformers", {}))
        self.scale_, self.curves_ = Scale(**rest["scale"]), rest["curves"]
        self.seen_ = model_folder.read_pair_hashes(folder)

    def scores(self, networks: Sequence[TrainedNetwork], pairs: NetworkInputs) -> np.ndarray:
        predicted = zip(networks, predict_each(networks, pairs), strict=True)
        scores = [self.scale_.convert(own, Scale(it.low, it.high)) for it, own in predicted]
        if not self.cosine_share:
            return np.mean(scores, axis=0)
        if not isinstance(pairs, AlignedPairs):
            raise ConfigError("Only the aligned Tree-LSTM takes a cosine_share. Leave it out.")
        cosines = self.scale_.convert(pairs.cosines(), UNIT_SCALE)
        return (1 - self.cosine_share) * np.mean(scores, axis=0) + self.cosine_share * cosines

    def _nodes(self, analysis: Analysis) -> AlignedPairs:
        nodes = analysis.shared(("nodes", id(self)), lambda: self.maker_.inputs(analysis))
        assert isinstance(nodes, AlignedPairs)
        return nodes

    def _use_transformers(self, settings: Mapping[str, Any]) -> None:
        """Only a family with a transformer has a device and probes."""
        if settings:
            from treesim.features.contextual import build_readers

            readers = build_readers(settings)
            self._maker = replace(self._maker, transformers=readers)
            self.transformers = {name: asdict(each) for name, each in readers.items()}  # pinned
            self.device_: str = getattr(self, "device_", "cpu")
            self.probes_: dict[str, Any] = {}

    def _adopt(self, model: str) -> None:
        folder, name = find_networks(model, self.network.directed)
        self.networks_, self._maker, rest = load_networks(folder / "features" / name, self.network)
        self._use_transformers(rest.get("transformers", {}))
        index = model_folder.read_index(folder)
        require_same_pipeline(index, name, self.model_pipeline, model)
        model_folder.check_resources(folder, index["resources"][name], self.resources())
        self.seen_ = model_folder.read_pair_hashes(folder)
