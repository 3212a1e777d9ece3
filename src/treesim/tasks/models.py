"""Opening the scorer or the checker that a user names."""

from pathlib import Path

from treesim.checking.checker import Checker
from treesim.errors import ModelError
from treesim.model.saving import load_model
from treesim.resources.model_folder import CHECKERS, find_model, read_index
from treesim.resources.own_pipelines import Trees
from treesim.scoring.scorer import Scorer

Loaded = Scorer | Checker


def load(
    name: str | Path, device: str = "cpu", trust_code: bool = False, trees: Trees = None
) -> Loaded:
    index = read_index(folder := find_model(name))
    model = load_model(folder, index, device, trust_code, trees)
    if "checker" not in index:
        return Scorer.restore(model, index)
    checker = Checker.restore(model, index)
    if checker.points_name:
        checker.points_from = load_checker(checker.points_name, device, trust_code)
    return checker


def load_scorer(
    name: str | Path | Loaded, device: str = "cpu", trust_code: bool = False, trees: Trees = None
) -> Scorer:
    loaded = name if isinstance(name, Loaded) else load(name, device, trust_code, trees)
    if isinstance(loaded, Checker):
        raise ModelError(
            f"{loaded.model.name} is a checker, which gives verdicts and no similarities. "
            "Use it with treesim check, or name another model."
        )
    return loaded


def load_checker(
    name: str | Path | Loaded, device: str = "cpu", trust_code: bool = False
) -> Checker:
    if isinstance(name, Checker):
        return name
    if isinstance(name, Scorer):
        if not (name.version and f"{name.name}-checker" in CHECKERS):
            raise _no_checker(name.name)
        name = name.name
    return load_checker(load(checker_name(name), device, trust_code))


def is_checker(name: str | Path) -> bool:
    return "checker" in read_index(find_model(name))


def checker_name(name: str | Path) -> str | Path:
    """`best` and `fast` stand for their checkers. Nothing is loaded or downloaded yet."""
    if isinstance(name, str) and f"{name}-checker" in CHECKERS:
        return f"{name}-checker"
    if not is_checker(name):
        raise _no_checker(name)
    return name


def _no_checker(name: str | Path) -> ModelError:
    return ModelError(
        f"The model {name} scores similarity, and has no checker. Use best or fast, which check "
        "English answers, or a folder from treesim fit --checker."
    )
