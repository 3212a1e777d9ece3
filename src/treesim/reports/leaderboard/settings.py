"""Which settings tell runs apart, without those that follow from another choice."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import yaml

from treesim.reports.leaderboard.runs import Run
from treesim.runtime.components import TARGET

_BOOKKEEPING = {"seed", "output_dir", "overwrite", "cache", "resume", "logger", "submission"}
_BOOKKEEPING |= {"by", "tags", "trust_code", "check_language", "release"}
_SOURCES = ("model", "checkpoint", "predictions")
# Each may decide those after it: a recipe brings its own data and learner.
_CHOICES = (*_SOURCES, "data", "learner", "optimizer", "scheduler")
_CLASS = "the class "  # how a run's inputs name one


def configuration(run: Run) -> str:
    """Equal for runs that differ in their seed and bookkeeping alone."""
    return json.dumps([_settings(run), run.contents], sort_keys=True, default=str)


def varying_settings(runs: Sequence[Run]) -> list[dict[str, str]]:
    """For each run, its values of the keys that vary."""
    shown: list[dict[str, str]] = [{} for _ in runs]
    swept = [key for run in runs for key in run.swept if key.split(".")[0] not in _BOOKKEEPING]
    for key in dict.fromkeys(swept):
        # A class's setting varies only among the runs of that class.
        owners = [it for it in _parents(key) if any(_class_of(run, it) for run in runs)]
        for owner in owners:
            if f"{owner}.{TARGET}" not in swept:
                _show_if_varying(owner, runs, shown, [range(len(runs))])
        classes = [{it: _class_of(run, it) for it in owners} for run in runs]
        _show_if_varying(
            key, runs, shown, _alike([{}] * len(runs) if key.endswith(TARGET) else classes)
        )
    for key in _CHOICES:
        if key not in swept:
            # A run has one of the sources, which follows from nothing else.
            groups = [range(len(runs))] if key in _SOURCES else _alike(shown)
            _show_if_varying(key, runs, shown, groups)
    alike = _alike(shown)
    for key in dict.fromkeys(key for run in runs for key in _keys(_settings(run))):
        owner, _, last = key.rpartition(".")
        # A class is shown under the key that it fills.
        if key not in _CHOICES and (last != TARGET or owner in _CHOICES):
            _show_if_varying(key, runs, shown, alike)
    _show_changed_contents(runs, shown)
    return shown


def _show_changed_contents(runs: Sequence[Run], shown: list[dict[str, str]]) -> None:
    """Code that was edited between two runs, and files that were while no setting changed."""
    alike = _alike(
        [{"settings": json.dumps(_settings(it), sort_keys=True, default=str)} for it in runs]
    )
    for name in dict.fromkeys(name for run in runs for name in run.contents):
        key = f"{name.removeprefix(_CLASS).partition(' (')[0]}.contents"
        for group in [range(len(runs))] if name.startswith(_CLASS) else alike:
            hashes = {row: it for row in group if (it := runs[row].contents.get(name))}
            for row in hashes if len(set(hashes.values())) > 1 else ():
                shown[row][key] = f"#{hashes[row][:6]}"


def setting(run: Run, key: str) -> str | None:
    """The value as one would type it, or None if the key does not apply to this run."""
    if (typed := run.swept.get(key)) is not None:
        return typed
    if key in _CHOICES:
        return _choice(run.config.get(key))
    if not run.config:
        return None
    node: Any = run.config
    *parents, last = key.split(".")
    for parent in parents:
        if not isinstance(node := node.get(parent), dict):
            return None
    if last not in node:
        return "unset" if parents else None
    if isinstance(node[last], dict):
        return str(node[last].get(TARGET) or "set")
    return _typed(node[last])


def has_setting(run: Run, key: str, wanted: str) -> bool:
    value = setting(run, key)
    return value is not None and _meaning(value) == _meaning(wanted)


def short_names(keys: Sequence[str]) -> dict[str, str]:
    """Each key's shortest ending that no other key shares."""

    def shortest(key: str) -> str:
        parts = key.split(".")
        for start in reversed(range(len(parts))):
            ending = ".".join(parts[start:])
            if not any(other != key and f".{other}".endswith(f".{ending}") for other in keys):
                return ending
        return key

    return {key: shortest(key) for key in keys}


def _show_if_varying(
    key: str, runs: Sequence[Run], shown: list[dict[str, str]], groups: Sequence[Sequence[int]]
) -> None:
    for group in groups:
        values = {row: value for row in group if (value := setting(runs[row], key)) is not None}
        # Among evaluations and training runs, even the only recipe or checkpoint needs its name.
        partial = key in _CHOICES and any(row not in values and runs[row].config for row in group)
        if len(set(values.values())) > 1 or partial:
            for row, value in values.items():
                shown[row][key] = value


def _parents(key: str) -> list[str]:
    """The keys above it, but for the choices, which are named in their own way."""
    parts = key.split(".")
    return [".".join(parts[:end]) for end in range(2, len(parts))]


def _class_of(run: Run, key: str) -> str | None:
    return None if (name := setting(run, f"{key}.{TARGET}")) == "unset" else name


def _alike(shown: Sequence[Mapping[str, str | None]]) -> list[list[int]]:
    groups = defaultdict(list)
    for row, settings in enumerate(shown):
        groups[tuple(settings.items())].append(row)
    return list(groups.values())


def _settings(run: Run) -> dict[str, Any]:
    return {k: v for k, v in run.config.items() if k not in _BOOKKEEPING and v is not None}


def _keys(node: Mapping[str, Any]) -> Iterator[str]:
    for key, value in node.items():
        yield str(key)
        if isinstance(value, dict):
            yield from (f"{key}.{inner}" for inner in _keys(value))


def _choice(node: Any) -> str | None:
    if not isinstance(node, dict):
        return None if node is None else _typed(node)
    return str(node.get("name") or node.get("kind") or node.get(TARGET))


def _typed(value: Any) -> str:
    if isinstance(value, list):
        return f"[{','.join(map(_typed, value))}]"
    return value if isinstance(value, str) else json.dumps(value, default=str)


def _meaning(text: str) -> Any:
    """So that 1e-4 is 0.0001, and [a, b] is [a,b]."""
    try:
        return repr(float(text))
    except ValueError:
        try:
            return _typed(yaml.safe_load(text))
        except (yaml.YAMLError, ValueError):
            return text
