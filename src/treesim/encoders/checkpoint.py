"""What the settings beside a checkpoint's weights say about tokens and pooling."""

import json
import logging
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer, normalizers, pre_tokenizers

log = logging.getLogger(__name__)

# From the names in tokenizer_config.json to those of BERT's normaliser.
_BERT_SWITCHES = {
    "do_lower_case": "lowercase",
    "strip_accents": "strip_accents",
    "tokenize_chinese_chars": "handle_chinese_chars",
}
# With these, transformers takes tokenizer.json as it is.
_AS_SAVED = ("PreTrainedTokenizerFast", "TokenizersBackend")
# How sentence-transformers used to name the ways of pooling.
_OLD_POOLING = {"pooling_mode_cls_token": "cls", "pooling_mode_mean_tokens": "mean"}
_LAYER_COUNTS = (
    "decoder_layers",
    "num_decoder_layers",
    "num_hidden_layers",
    "num_layers",
    "n_layers",
    "n_layer",
)


def read_settings(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}


def load_tokenizer(folder: Path) -> Tokenizer:
    """As in transformers, tokenizer_config.json overrules tokenizer.json."""
    try:
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    except Exception as error:  # the library raises nothing narrower
        raise ValueError(f"tokenizer.json: {error}") from error
    stated = read_settings(folder / "tokenizer_config.json")
    if stated.get("tokenizer_class") in _AS_SAVED:
        return tokenizer
    if isinstance(tokenizer.normalizer, normalizers.BertNormalizer):
        for name in _BERT_SWITCHES.keys() & stated.keys():
            setattr(tokenizer.normalizer, _BERT_SWITCHES[name], stated[name])
    if (
        isinstance(tokenizer.pre_tokenizer, pre_tokenizers.ByteLevel)
        and "add_prefix_space" in stated
    ):
        tokenizer.pre_tokenizer.add_prefix_space = bool(stated["add_prefix_space"])
    return tokenizer


def pools_first_token(folder: Path) -> bool:
    """Whether a sentence's vector is that of its first token, and not the mean."""
    modules = read_settings(folder / "modules.json")
    paths = {module["type"].rpartition(".")[2]: module["path"] for module in modules}
    pooling = read_settings(folder / paths.get("Pooling", "1_Pooling") / "config.json")
    modes = pooling.get("pooling_mode") or [
        _OLD_POOLING.get(name, name)
        for name, used in pooling.items()
        if name.startswith("pooling_mode_") and used
    ]
    modes = [modes] if isinstance(modes, str) else modes
    applied = "cls" if "cls" in modes else "mean"
    if skipped := {*modes, *paths} - {applied, "Transformer", "Pooling", "Normalize"}:
        log.warning(
            "The model in %s also specifies %s. Only %s pooling is applied, so cosines differ "
            "from those of sentence-transformers.",
            *(folder, " and ".join(sorted(skipped)), applied),
        )
    return applied == "cls"


def layer_count(config: dict[str, Any]) -> int | None:
    """A model with a decoder gives the decoder's states."""
    return next((config[name] for name in _LAYER_COUNTS if config.get(name)), None)


def class_labels(folder: Path) -> list[str]:
    labels = read_settings(folder / "config.json").get("id2label") or {}
    return [labels[number].lower() for number in sorted(labels, key=int)]


def is_nli(folder: Path) -> bool:
    return any(label.startswith("entail") for label in class_labels(folder))


def usual_layers(count: int, classify: bool) -> tuple[int, ...]:
    """An encoder's middle and last layer, or a classifier's late one. Layer 0 is the embeddings.

    In its late layer, a classifier has compared its texts, and has not yet reduced that to a label.
    """
    return (3 * count // 4,) if classify else ((count + 1) // 2, count)
