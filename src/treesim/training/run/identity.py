"""What makes two training runs the same: their settings, and the contents of their inputs."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from omegaconf import OmegaConf

from treesim.data.pairs import Dataset
from treesim.resources.cache import file_sha256
from treesim.resources.fingerprint import fingerprint
from treesim.resources.pipeline import OwnPipeline, pipeline_identity
from treesim.runtime.components import locate, targets
from treesim.text.parsing.parser import parser_version
from treesim.training.recipes.pipelines import pipeline_for

# The other settings change where results go, and not what they are.
DECISIVE = ("seed", "data", "model", "learner", "trainer", "optimizer", "scheduler", "callbacks")


@dataclass(frozen=True)
class RunIdentity:
    settings: dict[str, Any]  # by dotted key
    inputs: dict[str, str]  # a hash of each split, and of each file and class that is named

    def changes_since(self, earlier: "RunIdentity") -> list[str]:
        return differences(earlier.settings, self.settings) or [
            f"the contents of {name} changed"
            for name, contents in earlier.inputs.items()
            if contents != self.inputs.get(name)
        ]


def identify(config: Any, data: Dataset) -> RunIdentity:
    settings = decisive_settings(config)
    classes = targets(OmegaConf.to_container(config, resolve=True))
    inputs = _input_digests(settings, data, classes)
    if isinstance(pipeline := pipeline_for(config.model, data), OwnPipeline):
        inputs["model.pipeline"] = pipeline_identity(pipeline)
        inputs |= {"data.trees": parser_version(pipeline)} if data.trees else {}
    return RunIdentity(settings, inputs)


def decisive_settings(config: Any) -> dict[str, Any]:
    settings: Any = OmegaConf.to_container(config, resolve=True)
    return dict(_flattened({key: settings[key] for key in DECISIVE if key in settings}))


def differences(then: Mapping[str, Any], now: Mapping[str, Any]) -> list[str]:
    return [
        f"{key} was {_shown(then, key)} and is now {_shown(now, key)}"
        for key in sorted({*then, *now})
        if _shown(then, key) != _shown(now, key)
    ]


def _flattened(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, Mapping) and value:
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _shown(settings: Mapping[str, Any], key: str) -> str:
    return json.dumps(settings[key], ensure_ascii=False) if key in settings else "unset"


def _input_digests(
    settings: Mapping[str, Any], data: Dataset, classes: list[str]
) -> dict[str, str]:
    digests = {
        f"data.{split}": fingerprint(getattr(data, split)) for split in ("train", "val", "test")
    }
    for name in classes:
        if not name.startswith(("torch.", "lightning.", "treesim.")):
            digests[f"the class {name}"] = fingerprint(locate(name))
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
