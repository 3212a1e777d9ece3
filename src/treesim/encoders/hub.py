"""Finding a pretrained model, by its name on Hugging Face or in a folder."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from tqdm import tqdm

from treesim.errors import ResourceUnavailableError
from treesim.resources.cache import file_sha256
from treesim.resources.download import amount, announce_download
from treesim.resources.fingerprint import fingerprint

# Weights in any other format are pickles, or copies for other runtimes.
_FILES = ["*.json", "*.txt", "*.model", "model*.safetensors"]
# The shipped models' downloads, in bytes, since a hub that cannot be reached cannot be asked.
KNOWN_SIZES = {
    "sentence-transformers/all-MiniLM-L6-v2": 90_000_000,
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": 480_000_000,
    "cross-encoder/nli-MiniLM2-L6-H768": 330_000_000,
    "cross-encoder/nli-deberta-v3-xsmall": 290_000_000,
    "cross-encoder/nli-deberta-v3-base": 750_000_000,
    "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli": 570_000_000,
}


@dataclass(frozen=True)
class Pretrained:
    folder: Path
    identity: str  # for caches and saved models


@cache
def find_pretrained(name: str, revision: str | None) -> Pretrained:
    """A folder is known by its weights' hash, and a model on the hub by its commit."""
    if (folder := Path(name).expanduser()).is_dir():
        hashes = [file_sha256(path) for path in sorted(folder.glob("*.safetensors"))]
        return Pretrained(folder, f"{folder.name}@{fingerprint(hashes)}")
    folder = _cached(name, revision) or _download(name, revision)
    return Pretrained(folder, f"{name}@{folder.name}")


def _cached(name: str, revision: str | None) -> Path | None:
    from huggingface_hub import snapshot_download

    try:
        path = snapshot_download(
            name, revision=revision, allow_patterns=_FILES, local_files_only=True
        )
    except (OSError, ValueError):
        return None
    # An interrupted download leaves a folder too.
    whole = any(Path(path).glob("*.safetensors")) and (Path(path) / "tokenizer.json").is_file()
    return Path(path) if whole else None


class _NoBar(tqdm):
    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings | {"disable": True})


def _download(name: str, revision: str | None) -> Path:
    from huggingface_hub import snapshot_download

    size = KNOWN_SIZES.get(name)
    try:
        # Mirrors of the hub may leave sizes out of a model's metadata. A dry run finds them.
        files = snapshot_download(
            name, revision=revision, allow_patterns=_FILES, dry_run=True, tqdm_class=_NoBar
        )
        size = sum(file.file_size or 0 for file in files if file.will_download)
        if size:  # the cache may hold the same files under another revision's name
            announce_download(f"the model {name} from Hugging Face", size)
        return Path(snapshot_download(name, revision=revision, allow_patterns=_FILES))
    except Exception as error:  # each release of the client has its own HTTP library's errors
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        large = f", a download of {amount(size)}," if size else ""
        raise ResourceUnavailableError(
            f"Cannot get the model {name}{large} from Hugging Face ({cause}). Check the name, the "
            "connection and the free disk space. The treesim model `fast` needs no transformer: "
            "use it with --model fast."
        ) from error
