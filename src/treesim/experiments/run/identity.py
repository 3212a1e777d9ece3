"""What makes two training runs the same: their settings, and the contents of their inputs."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

from omegaconf import OmegaConf

from treesim.data.pairs import Dataset
from treesim.resources.cache import digest, file_sha256

# The other settings change where results go, and not what they are.
_DECISIVE = ("seed", "data", "model", "learner", "trainer")


@dataclass(frozen=True)
class RunIdentity:
    settings: dict[str, Any]  # by dotted key
    inputs: dict[str, str]  # a hash of each split, and of each file that the recipe names

    def changes_since(self, earlier: "RunIdentity") -> list[str]:
        return [
            f"{key} was {_shown(earlier.settings, key)} and is now {_shown(self.settings, key)}"
            for key in sorted({*earlier.settings, *self.settings})
            if _shown(earlier.settings, key) != _shown(self.settings, key)
        ] or [
            f"the contents of {name} changed"
            for name, contents in earlier.inputs.items()
            if contents != self.inputs.get(name)
        ]


def identify(config: Any, data: Dataset) -> RunIdentity:
    settings = decisive_settings(config)
    return RunIdentity(settings, _input_digests(settings, data))


def decisive_settings(config: Any) -> dict[str, Any]:
    settings: Any = OmegaConf.to_container(config, resolve=True)
    return dict(_flattened({key: settings.get(key) for key in _DECISIVE}))


def _flattened(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, Mapping) and value:
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _shown(settings: Mapping[str, Any], key: str) -> str:
    return json.dumps(settings[key], ensure_ascii=False) if key in settings else "unset"


def _input_digests(settings: Mapping[str, Any], data: Dataset) -> dict[str, str]:
    digests = {
        f"data.{split}": digest([astuple(pair) for pair in getattr(data, split)])
        for split in ("train", "val", "test")
    }
    for key, path in named_paths(settings):
        # A saved model's index holds the checksums of its other files.
        files = [path, path / "model.json", path / "model" / "model.json"]
        if key.startswith("model.") and (file := next(filter(Path.is_file, files), None)):
            digests[f"{key} ({path})"] = file_sha256(file)[:16]
    return digests


def named_paths(settings: Mapping[str, Any]) -> Iterator[tuple[str, Path]]:
    """The files and folders that settings name, plainly or after a prefix as in `en:FILE`."""
    for key, value in settings.items():
        for text in value if isinstance(value, list) else [value]:
            if isinstance(text, str) and not key.endswith((".name", ".kind")):
                for name in dict.fromkeys([text, text.partition(":")[2]]):
                    if name and (path := Path(name).expanduser()).exists():
                        yield key, path
