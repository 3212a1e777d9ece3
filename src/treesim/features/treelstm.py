"""The Tree-LSTM's score as a column: trained here, or taken from a model trained earlier."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from safetensors.torch import load_file, save_file

from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.data.overlap import pair_hashes, remove_overlap
from treesim.data.pairs import Dataset, Pair, Scale, gold_scores
from treesim.errors import ModelError
from treesim.features.analysis import Analysis
from treesim.features.family import Family, Training
from treesim.resources import model_folder
from treesim.resources.pipeline import pipeline_identity
from treesim.runtime.components import locate, targets
from treesim.text.parsing.roles import ROLES, with_roles
from treesim.text.parsing.sentence import Sentence
from treesim.text.vectors.lookup import pipeline_vectors
from treesim.treelstm.network import SimilarityNetwork, predict
from treesim.treelstm.settings import Settings
from treesim.treelstm.trees import Tree, TreePairs

# Without a validation split, this share of a network's training pairs chooses its best epoch.
STOPPING_SHARE = 0.1
# The length of a role's part of the input. A word vector's is about 6.
ROLE_STRENGTH = 8.0


@dataclass
class TreeLSTMScore(Family):
    network: Settings = field(default_factory=Settings)
    checkpoint: str | None = None  # a saved model whose Tree-LSTM is used as it is
    data: str | None = None  # a benchmark to train one network on, in place of the run's pairs

    def fit_transform(self, analysis: Analysis, training: Training) -> pd.DataFrame:
        self.scale_ = training.data.scale
        self.seen_ = super().seen_pairs()
        self.curves_: dict[str, list[dict[str, float]]] = {}
        if self.checkpoint:
            self._adopt(model_folder.find_model(self.checkpoint))
            return self.transform(analysis)
        if self.data:
            self._train_elsewhere(load_benchmark(self.data), analysis, training)
            return self.transform(analysis)
        train = tree_pairs(analysis, self.network.relations)
        val = tree_pairs(Analysis(training.data.val, analysis.parser), self.network.relations)
        if len(val) and not training.stacked:
            self.networks_ = [self._train(train, val, training, training.network_name)]
            return self.transform(analysis)
        self.networks_ = []
        scores = np.empty(len(train))
        for fold in np.unique(training.folds):
            inside = training.folds == fold
            others = train.select(np.flatnonzero(~inside))
            self.networks_.append(
                self._train(others, val, training, f"{training.network_name}_fold{fold}")
            )
            scores[inside] = predict(self.networks_[-1], train.select(np.flatnonzero(inside)))
        return pd.DataFrame({"score": scores})

    def transform(self, analysis: Analysis) -> pd.DataFrame:
        pairs = tree_pairs(analysis, self.networks_[0].settings.relations)
        scores = [
            self.scale_.convert(predict(network, pairs), Scale(network.low, network.high))
            for network in self.networks_
        ]
        return pd.DataFrame({"score": np.mean(scores, axis=0)})

    def resources(self) -> dict[str, str]:
        return {"parser": pipeline_identity()}

    def fit_inputs(self, training: Training) -> Any:
        data = training.data
        if self.checkpoint:
            index = model_folder.read_index(model_folder.find_model(self.checkpoint))
            return [index["checksums"], asdict(data.scale)]
        return [
            pair_hashes(data.test) if self.data else None,
            gold_scores(data.train),
            data.val,
            data.scale,
            training.folds,
            training.network_name,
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
        shapes = []
        for number, network in enumerate(self.networks_):
            weights = {name: value.float() for name, value in network.state_dict().items()}
            save_file(weights, folder / f"network{number}.safetensors")
            shapes.append([network.input_size, asdict(network.settings), network.low, network.high])
        contents = {"scale": asdict(self.scale_), "networks": shapes, "curves": self.curves_}
        (folder / "networks.json").write_text(json.dumps(contents, indent=2))
        model_folder.write_pair_hashes(folder, self.seen_)

    def load(self, folder: Path) -> None:
        contents = json.loads((folder / "networks.json").read_text())
        self.scale_ = Scale(**contents["scale"])
        self.seen_ = model_folder.read_pair_hashes(folder)
        self.curves_ = contents.get("curves", {})
        self.networks_ = []
        for number, (input_size, settings, low, high) in enumerate(contents["networks"]):
            weights = load_file(folder / f"network{number}.safetensors")
            network = _for_scoring(input_size, Settings(**settings), low, high, weights)
            self.networks_.append(network)

    def _train(
        self, train: TreePairs, val: TreePairs, training: Training, name: str
    ) -> SimilarityNetwork:
        # Lightning is slow to import, and scoring does without it.
        from treesim.treelstm.training.fitting import train_network

        if not len(val):
            order = np.random.default_rng(training.seed).permutation(len(train))
            held_out = max(1, round(STOPPING_SHARE * len(train)))
            train, val = train.select(order[held_out:]), train.select(order[:held_out])
        low, high = training.data.scale.low, training.data.scale.high
        optimisation = map(training.trainer_settings.get, ("optimizer", "scheduler"))
        module = train_network(
            train,
            val,
            self.network,
            low,
            high,
            training.seed,
            training.make_trainer,
            name,
            *optimisation,
        )
        network, self.curves_[name] = module.network, module.curve
        return _for_scoring(network.input_size, self.network, low, high, network.state_dict())

    def _train_elsewhere(self, source: Dataset, analysis: Analysis, training: Training) -> None:
        splits = [remove_overlap(each, training.data.test) for each in (source.train, source.val)]
        relations, name = self.network.relations, training.network_name
        train, val = (tree_pairs(Analysis(each, analysis.parser), relations) for each in splits)
        self.networks_ = [self._train(train, val, replace(training, data=source), name)]
        self.seen_ = np.concatenate([pair_hashes(each) for each in splits])

    def _adopt(self, folder: Path) -> None:
        index = model_folder.read_index(folder)
        names = [
            name for name, entry in index["features"].items() if entry.get("kind") == "treelstm"
        ]
        if not names:
            raise ModelError(f"{folder} holds no Tree-LSTM. Name a run of model=treelstm.")
        model_folder.check_resources(folder, index["resources"][names[0]], self.resources())
        scale = self.scale_
        self.load(folder / "features" / names[0])
        self.scale_, self.seen_, self.curves_ = scale, model_folder.read_pair_hashes(folder), {}


def _for_scoring(
    input_size: int, settings: Settings, low: float, high: float, weights: Mapping[str, Any]
) -> SimilarityNetwork:
    # The engines share their weights, and only this one runs everywhere.
    network = SimilarityNetwork(input_size, replace(settings, engine="fused"), low, high)
    network.load_state_dict(weights)
    # Single precision rounds differently in each batch, enough to cross a boosted tree's split.
    return network.double().eval()


def tree_pairs(analysis: Analysis, relations: bool) -> TreePairs:
    """With `relations`, the role of a node's edge to its parent joins its word as input.

    The role then shapes every gate of the node, and so all that it sends along that edge.
    """
    rows: dict[tuple[str, int], int] = {}

    def tree(sentence: Sentence) -> Tree:
        heads, roles = with_roles(sentence) if relations else (sentence.heads, [0] * len(sentence))
        # Empty text becomes one unknown word.
        inputs = list(zip(sentence.words, roles, strict=True)) or [("", 0)]
        words = [rows.setdefault(each, len(rows)) for each in inputs]
        return Tree(np.array(words), np.array(heads or [-1]))

    first = [tree(sentence) for sentence, _ in analysis.sentences]
    second = [tree(sentence) for _, sentence in analysis.sentences]
    table = pipeline_vectors().embed([word for word, _ in rows])
    if relations:
        marks = ROLE_STRENGTH * np.eye(len(ROLES), dtype=np.float32)
        table = np.hstack([table, marks[[role for _, role in rows]]])
    return TreePairs(first, second, table, _labels(analysis.pairs))


def _labels(pairs: Sequence[Pair]) -> np.ndarray | None:
    return None if any(pair.gold is None for pair in pairs) else gold_scores(pairs)
