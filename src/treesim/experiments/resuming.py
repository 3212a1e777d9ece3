"""Whether a training run starts afresh, continues an unfinished one, or is already done."""

import json
import logging
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import astuple
from pathlib import Path
from typing import Any

from omegaconf import DictConfig, OmegaConf

from treesim.data.pairs import Dataset
from treesim.errors import ConfigError
from treesim.experiments import run_folder
from treesim.resources.atomic import atomic_file, remove_drafts
from treesim.resources.cache import digest, file_sha256

log = logging.getLogger(__name__)

# What only an unfinished run needs. The Tree-LSTM puts its last checkpoints there too.
STAGES = ".resume"
# Marks an unfinished run, and says which. It holds null while there is nothing to keep.
_MARKER = f"{STAGES}/run.json"
# The other settings change where results go, and not what they are.
_DECISIVE = ("seed", "data", "model", "learner", "trainer")


class Attempt:
    """One try at a run, in a folder that the caller has locked."""

    def __init__(self, folder: Path, config: DictConfig, data: Dataset) -> None:
        self.folder, self.config = folder, config
        self.settings = _decisive(config)
        self.inputs = _input_digests(self.settings, data)

    def finished_metrics(self) -> dict[str, Any] | None:
        """With `resume=true`, the figures of this same run, if it has finished."""
        path, config = self.folder / "metrics.json", self.config
        unfinished = (self.folder / _MARKER).exists()
        if config.overwrite or not config.resume or unfinished or not path.exists():
            return None
        metrics = _read_json(path)
        earlier = _decisive(OmegaConf.load(self.folder / "config.yaml"))
        self._refuse_changes("a finished", earlier, metrics.get("inputs", {}))
        shutil.rmtree(self.folder / STAGES, ignore_errors=True)
        return metrics

    @contextmanager
    def running(self, how_to_continue: str) -> Iterator[Path]:
        """Yield the folder for finished stages. It is deleted when the block succeeds."""
        stages = self.folder / STAGES
        self._begin()
        try:
            yield stages
        except BaseException as error:
            if isinstance(error, Exception) and not self._has_stages():
                # A mended setting should not be refused for differing from the faulty one.
                self._mark(None)
            else:
                log.warning("The run is unfinished. %s", how_to_continue)
            raise
        (self.folder / _MARKER).unlink()
        shutil.rmtree(stages)

    def _begin(self) -> None:
        marker, earlier = self.folder / _MARKER, None
        if not self.config.overwrite:
            if marker.exists():
                earlier = _read_json(marker)
            else:
                run_folder.refuse_if_taken(self.folder)
        if earlier:
            self._refuse_changes("an unfinished", earlier["settings"], earlier["inputs"])
            log.info("Continuing the unfinished run in %s", self.folder)
            (self.folder / "metrics.json").unlink(missing_ok=True)
        else:
            self._clear()
            self._mark({"settings": self.settings, "inputs": self.inputs})
        self._remove_drafts()
        run_folder.write_config(self.folder, self.config)

    def _clear(self) -> None:
        results = [self.folder / name for name in run_folder.RESULTS]
        for key, path in _named_paths(self.settings):
            is_this_run = key.endswith(".checkpoint") and path.samefile(self.folder)
            if is_this_run or any(path.resolve().is_relative_to(r.resolve()) for r in results):
                raise ConfigError(
                    f"{key} reads {path}, which this run would replace. Set another output_dir."
                )
        # In this order, no moment shows a finished run, or one that could be continued.
        (self.folder / "metrics.json").unlink(missing_ok=True)
        self._mark(None)
        stages = set((self.folder / STAGES).iterdir()) - {self.folder / _MARKER}
        for path in (*results, *stages):
            _delete(path)

    def _remove_drafts(self) -> None:
        for name in run_folder.RESULTS:
            remove_drafts(self.folder / name)
            for pattern in f"{name}/**/.draft-*", f".previous-*-{name}":
                for draft in list(self.folder.glob(pattern)):
                    _delete(draft)
        for draft in list((self.folder / STAGES).rglob(".draft-*")):
            _delete(draft)

    def _has_stages(self) -> bool:
        files = (self.folder / STAGES).rglob("*")
        return any(path.suffix in (".ckpt", ".parquet") for path in files)

    def _mark(self, run: Mapping[str, Any] | None) -> None:
        with atomic_file(self.folder / _MARKER) as draft:
            draft.write_text(json.dumps(run), encoding="utf-8")

    def _refuse_changes(
        self, state: str, settings: Mapping[str, Any], inputs: Mapping[str, str]
    ) -> None:
        changes = [
            f"{key} was {_shown(settings, key)} and is now {_shown(self.settings, key)}"
            for key in sorted({*settings, *self.settings})
            if _shown(settings, key) != _shown(self.settings, key)
        ] or [
            f"the contents of {name} changed"
            for name in inputs
            if inputs[name] != self.inputs.get(name)
        ]
        if changes:
            raise ConfigError(
                f"{self.folder} holds {state} run that differs from this one: "
                f"{'; '.join(changes)}. Restore that, set another output_dir, "
                "or add overwrite=true to start afresh."
            )


def _decisive(config: Any) -> dict[str, Any]:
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
    for key, path in _named_paths(settings):
        # A saved model's index holds the checksums of its other files.
        files = [path, path / "model.json", path / "model" / "model.json"]
        if key.startswith("model.") and (file := next(filter(Path.is_file, files), None)):
            digests[f"{key} ({path})"] = file_sha256(file)[:16]
    return digests


def _named_paths(settings: Mapping[str, Any]) -> Iterator[tuple[str, Path]]:
    """The files and folders that settings name, plainly or after a prefix as in `en:FILE`."""
    for key, value in settings.items():
        for text in value if isinstance(value, list) else [value]:
            if isinstance(text, str) and not key.endswith((".name", ".kind")):
                for name in dict.fromkeys([text, text.partition(":")[2]]):
                    if name and (path := Path(name).expanduser()).exists():
                        yield key, path


def _read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_text(encoding="utf-8"))
    except ValueError as error:
        raise ConfigError(f"{path} is damaged. Add overwrite=true to start afresh.") from error


def _delete(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
