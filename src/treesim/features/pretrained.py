"""Features from pretrained transformers: an encoder's cosines, and an NLI model's verdicts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import softmax

from treesim.encoders import matching
from treesim.encoders.adapter import Adapter
from treesim.encoders.agreement import TransformerProbe
from treesim.encoders.entailment import Entailment, load_entailment
from treesim.encoders.hub import Pretrained, find_pretrained
from treesim.encoders.sentence import Encoder, Encoding, load_encoder
from treesim.encoders.state_store import STATES_VERSION, StateStore
from treesim.encoders.transformer import Input, Transformer
from treesim.errors import ConfigError
from treesim.features.analysis import Analysis
from treesim.features.family import Family, Findings, Training
from treesim.features.relevance import relevance
from treesim.features.row_cache import ROWS_VERSION, Texts, pair_rows
from treesim.resources.cache import cache_dir
from treesim.resources.fingerprint import fingerprint
from treesim.text.vectors.lookup import cosine

# The cosine from which two words that are each other's best match count as aligned.
LINK_COSINE = 0.5


@dataclass
class PretrainedModel:
    model: str  # a name on Hugging Face, or a folder
    revision: str | None = None  # None: a known commit or else the latest, which is then pinned

    def __post_init__(self) -> None:
        self.device_ = "cpu"
        self.adapter_: Adapter | None = None  # for the model as a classifier
        self.probes_: dict[str, TransformerProbe] = {}  # a saved model's, by role and identity
        if not Path(self.model).expanduser().is_dir():
            self.revision = self.pretrained.folder.name

    @property
    def pretrained(self) -> Pretrained:
        return find_pretrained(self.model, self.revision)

    def resources(self) -> dict[str, str]:
        return {"model": self.pretrained.identity}

    def probes(self) -> dict[str, TransformerProbe]:
        """Those that a saved model should hold. One that was loaded is passed on unchanged."""
        return self._probe("encoder", lambda: self._encoder.transformer)

    @property
    def _encoder(self) -> Encoder:
        encoder = load_encoder(self.pretrained.folder, self.device_)
        self._check("encoder", encoder.transformer)
        return encoder

    def _probe(self, role: str, load: Callable[[], Transformer]) -> dict[str, TransformerProbe]:
        key = f"{role} {self.pretrained.identity}"
        return {key: self._saved_probe(role) or TransformerProbe.of(load())}

    def _saved_probe(self, role: str) -> TransformerProbe | None:
        return self.probes_.get(f"{role} {self.pretrained.identity}")

    def _check(self, role: str, transformer: Transformer) -> None:
        if probe := self._saved_probe(role):
            probe.check(transformer, self.model)

    def _require_layer(self, layer: int, count: int, classifies: bool) -> None:
        """A classifier works out only the first token of the last of its `count` layers."""
        if layer > (last := count - classifies):
            raise ConfigError(f"{self.model} cannot give layer {layer}. Choose from 1 to {last}.")

    def _may_quantise(self, role: str) -> bool:
        """A model that was fitted in float32, as on a GPU, stays in it. Its probe records that."""
        saved = self._saved_probe(role)
        return self.device_ == "cpu" and (saved is None or saved.int8)

    def _entailment(self, int8: bool) -> Entailment:
        model = load_entailment(self.pretrained.folder, self.device_, int8, self.adapter_)
        self._check("classifier", model.transformer)
        return model

    def _store(self, analysis: Analysis, transformer: Transformer) -> StateStore:
        """The one store of all the families that read `analysis` with this model."""
        key = self.pretrained.identity, transformer.int8, STATES_VERSION
        path = cache_dir("states") / f"{fingerprint(key)}.sqlite" if analysis.parser.cache else None
        return analysis.shared(key, lambda: StateStore(path, self._description))

    @property
    def _description(self) -> str:
        return f"Running {self.model.split('/')[-1]}"


@dataclass
class PretrainedFamily(PretrainedModel, Family):
    def _rows(
        self,
        analysis: Analysis,
        pairs: Sequence[Texts],
        compute: Callable[[list[Texts]], np.ndarray],
        *variant: str,
    ) -> np.ndarray:
        key = [type(self).__name__, self.pretrained.identity, ROWS_VERSION, *variant]
        return pair_rows(pairs, compute, self._description, key if analysis.parser.cache else None)


@dataclass
class EncoderCosines(PretrainedFamily):
    shared: bool = False  # read through the store that a contextual Tree-LSTM uses

    def transform(self, analysis: Analysis) -> pd.DataFrame:
        # No column depends on the order, so one stored row serves both.
        pairs = [(min(texts), max(texts)) for texts in analysis.texts]
        names = [f"{layer}_{name}" for layer in ("middle", "last") for name in matching.COLUMNS]
        variant = ["shared"] * self.shared
        compute = partial(self._rows, analysis, pairs, partial(self._compare, analysis), *variant)
        rows = analysis.shared(("encoder rows", self.pretrained.identity, *variant), compute)
        return pd.DataFrame(rows, columns=["cosine", *names])

    def explain(self, analysis: Analysis, findings: Sequence[Findings]) -> None:
        transformer, matched = self._encoder.transformer, self._matched(analysis)
        for found, texts in zip(findings, analysis.texts, strict=True):
            flag_windows(transformer, [(text,) for text in texts], "encoder", found)
            if not any(found.tokens):  # an aligner that has the parses knows better
                if (ordered := (min(texts), max(texts))) not in matched:  # its row was cached
                    self._compare(analysis, [ordered])
                own = matched[ordered] if ordered == texts else matched[ordered].mirrored()
                found.tokens, found.links = own.tokens, own.links

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        return np.array([each.vector for each in self._encoder.encode(texts)])

    def _encode(
        self, analysis: Analysis, pairs: Sequence[Texts]
    ) -> list[tuple[Encoding, Encoding]]:
        texts = list(dict.fromkeys(text for pair in pairs for text in pair))
        store = self._store(analysis, self._encoder.transformer) if self.shared else None
        encoded = dict(zip(texts, self._encoder.encode(texts, store), strict=True))
        return [(encoded[first], encoded[second]) for first, second in pairs]

    def _matched(self, analysis: Analysis) -> dict[Texts, Findings]:
        """The words and links that `_compare` has found for this analysis."""
        return analysis.shared(("encoder links", self.pretrained.identity), dict)

    def _compare(self, analysis: Analysis, pairs: list[Texts]) -> np.ndarray:
        rows = []
        for texts, (first, second) in zip(pairs, self._encode(analysis, pairs), strict=True):
            layers = list(map(matching.Matching, first.word_vectors, second.word_vectors))
            matches = [value for layer in layers for value in layer.columns()]
            rows.append([cosine(first.vector, second.vector), *matches])
            if analysis.detail:
                words = tuple(first.words), tuple(second.words)
                self._matched(analysis)[texts] = Findings(words, layers[-1].links(LINK_COSINE))
        return np.array(rows)


@dataclass
class EncoderRelevance(PretrainedFamily):
    def transform(self, analysis: Analysis) -> pd.DataFrame:
        encoder = self._encoder

        def encode(chunk: list[Texts]) -> np.ndarray:
            return np.array([each.vector for each in encoder.encode([text for text, _ in chunk])])

        return relevance(analysis, lambda it: self._rows(analysis, [(at, "") for at in it], encode))


@dataclass
class NLIFamily(PretrainedFamily):
    int8: bool = False  # score new pairs with a quantised model, on a CPU

    def explain(self, analysis: Analysis, findings: Sequence[Findings]) -> None:
        transformer = self._entailment(self._quantised).transformer
        for found, texts in zip(findings, analysis.texts, strict=True):
            flag_windows(transformer, [texts], "entailment model", found)

    def probes(self) -> dict[str, TransformerProbe]:
        return self._probe("classifier", lambda: self._entailment(self._quantised).transformer)

    @property
    def _quantised(self) -> bool:
        return self.int8 and self._may_quantise("classifier")


@dataclass
class EntailmentLogits(NLIFamily):
    """For each label, the lower and the higher value of the two directions."""

    def fit_transform(self, analysis: Analysis, training: Training) -> pd.DataFrame:
        # Exact values, so that what is learned does not depend on the device.
        return self._columns(analysis, int8=False)

    def transform(self, analysis: Analysis) -> pd.DataFrame:
        return self._columns(analysis, self._quantised)

    def fit_inputs(self, training: Training) -> bool:
        return self._quantised  # it shapes the cached tables of validation and test pairs

    def _columns(self, analysis: Analysis, int8: bool) -> pd.DataFrame:
        model = self._entailment(int8)
        directed = [*analysis.texts, *((second, first) for first, second in analysis.texts)]
        variant = ["int8"] if int8 else []
        logits = self._rows(analysis, directed, model.logits, *variant).reshape(
            2, len(analysis), -1
        )
        columns: dict[str, np.ndarray] = {}
        for kind, values in ("logit", logits), ("probability", softmax(logits, axis=2)):
            for end, extremes in zip(("least", "most"), np.sort(values, axis=0), strict=True):
                names = (f"{label}_{kind}_{end}" for label in model.labels)
                columns |= dict(zip(names, extremes.T, strict=True))
        return pd.DataFrame(columns)


def longer_first(first: str, second: str) -> Texts:
    """With the longer text as the premise, one pass is symmetric."""
    return (first, second) if (len(first), first) >= (len(second), second) else (second, first)


def flag_windows(model: Transformer, inputs: Sequence[Input], role: str, found: Findings) -> None:
    parts = max(len(model.windows(each)) for each in inputs)
    flag = (
        f"The text is longer than the {role}'s window of {model.window} tokens, "
        f"so it was read in {parts} parts."
    )
    if parts > 1 and flag not in found.flags:
        found.flags.append(flag)
