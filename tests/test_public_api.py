"""Every Python name, command, option and config key that the manual shows exists.

tests/docs/test_examples.py also runs the examples, and composes each whole training command.
"""

import ast
import inspect
import re
from contextlib import suppress
from dataclasses import fields, is_dataclass
from fnmatch import fnmatchcase
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import get_type_hints

import lightning
import pytest
import torch
import typer
import yaml
from hydra import compose, initialize_config_dir
from omegaconf import OmegaConf

import treesim
from treesim.cli.app import app
from treesim.data.benchmarks.mixture import SourceSettings
from treesim.data.pairs import Dataset, Pair
from treesim.features import family
from treesim.learners import learner
from treesim.resources.model_folder import SHIPPED
from treesim.runtime.components import locate
from treesim.scoring import encoding
from treesim.text.parsing.sentence import Sentence
from treesim.training import datasets, settings
from treesim.training.job import CONFIG_FOLDER

ROOT = Path(__file__).parents[1]
PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text(encoding="utf-8")
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
}
FENCED = re.compile(r"^```(\w*)\n(.*?)^```\n", re.M | re.S)
GROUPS = {folder.name for folder in CONFIG_FOLDER.iterdir() if folder.is_dir()} - {"features"}
FILE = re.compile(r".*\.(json|py|yaml|png)")
# Where a bare name in backticks is a Python attribute or argument.
PYTHON_SECTIONS = re.compile(
    r"Scorers|In place of.*|A function for.*|Indexes|Explanations|Python|A feature family|A learner"
)
# Keys that only some results have, which the tests of `fit` and of the scorer check.
OCCASIONAL = {"auc", "brier", "model_version", "cap", "shared"}


def spans(text):
    return [" ".join(each.split()) for each in re.findall(r"`([^`]+)`", FENCED.sub("", text))]


def blocks(text, *languages):
    return [code for language, code in FENCED.findall(text) if language in languages]


# Python


@pytest.fixture(scope="module")
def objects(fast):
    """What the manual's variables stand for."""
    pairs = [(f"A dog runs {count} miles.", "A dog runs." + " Far." * count) for count in range(40)]
    comparison = treesim.compare("A dog runs.", "A dog does not run.", model=fast)
    index, labels = treesim.Index.build(["A dog."], model=fast), fast.score(pairs)
    return {
        "treesim": treesim,
        "scorer": fast,
        "index": index,
        "comparison": comparison,
        "e": comparison.explanation,
        "difference": comparison.explanation.differences[0],
        "phrase": comparison.explanation.phrases[0],
        "match": index.search(["A dog."])[0][0],
        "group": treesim.dedupe(["A dog."], model=fast)[0],
        "v": (verdict := treesim.check(["A dog."], ["A dog."], model=fast)[0]),
        "point": verdict.points[0],
        "adaptation": treesim.fit(pairs, labels, model=fast, positive_from=sorted(labels)[20]),
    }


def resolve(node, objects):
    """What a dotted name stands for, or None if it does not start at one of `objects`."""
    if isinstance(node, ast.Name):
        return objects.get(node.id)
    if not isinstance(node, ast.Attribute) or (owner := resolve(node.value, objects)) is None:
        return None
    if inspect.ismodule(owner) and not hasattr(owner, node.attr):
        with suppress(ModuleNotFoundError):
            return import_module(f"{owner.__name__}.{node.attr}")
    return getattr(owner, node.attr)


def check_call(call, function, is_signature):
    """A signature also promises its arguments' names and order, and their defaults."""
    signature = inspect.signature(function)
    signature.bind_partial(*call.args, **{each.arg: each.value for each in call.keywords})
    if is_signature:
        taken = signature.parameters
        assert [each.id for each in call.args] == list(taken)[: len(call.args)]
        assert all(taken[each.arg].default == each.value.value for each in call.keywords)


def missing_in_python(text, objects):
    inline = [each for each in spans(text) if re.match(r"(treesim|scorer|index)\.", each)]
    signatures = inline if text.startswith("# Python API") else []
    for code in [*blocks(text, "python"), *(each for each in inline if not FILE.fullmatch(each))]:
        for node in ast.walk(ast.parse(code)):
            try:
                resolve(node, objects)
                if isinstance(node, ast.Call) and (function := resolve(node.func, objects)):
                    check_call(node, function, code in signatures)
            except (AttributeError, TypeError, AssertionError):
                yield ast.unparse(node)


def python_names(objects):
    classes = [each for name in treesim.__all__ if inspect.isclass(each := getattr(treesim, name))]
    owners = [*objects.values(), *classes, Dataset, Pair, Sentence]
    names = {name for each in owners for name in dir(each)}
    names |= {it.name for each in owners if is_dataclass(each) for it in fields(each)}
    for function in encoding.encode, treesim.load, treesim.rank, treesim.fit:
        names |= set(inspect.signature(function).parameters)
    return names | set(objects["adaptation"].before) | set(objects["e"].contributions) | OCCASIONAL


def missing_attributes(text, objects):
    known = python_names(objects) | set(SHIPPED)
    for section in re.split(r"^#+ ", text, flags=re.M):
        if PYTHON_SECTIONS.fullmatch(section.partition("\n")[0]):
            shown = (re.fullmatch(r"([a-z]\w+)(\(.*\)| = \w+)?", each) for each in spans(section))
            yield from (each[1] for each in shown if each and each[1] not in known)


# Commands


@cache
def command_options():
    return {
        name: {"--help", *(flag for each in command.params for flag in each.opts)}
        for name, command in typer.main.get_command(app).commands.items()
    }


def missing_in_commands(text):
    options = command_options()
    lines = "\n".join(blocks(text, "sh", "console")).replace("\\\n", " ").splitlines()
    for line in [*lines, *spans(text)]:
        shown = set(re.findall(r"(?<!\S)--?[a-z][\w-]*", line))
        if found := re.match(r"(?:\$ )?treesim (\w+)", line):
            if found[1] not in options:
                yield f"treesim {found[1]}"
            elif found[1] not in ("train", "evaluate"):  # those take Hydra's options
                yield from shown - options[found[1]]
        elif line.startswith("--") and line not in lines:
            named = re.findall(r"benchmarks/\w+\.py", text)
            scripts = "".join((ROOT / each).read_text(encoding="utf-8") for each in named)
            others = " ".join(each for each in lines if each.startswith("torchrun")).split()
            others += re.findall(r'"(--[\w-]+)"', scripts)
            yield from shown.difference(*options.values(), others)


# Config keys


def paths(tree, prefix=""):
    for key, value in tree.items():
        yield f"{prefix}{key}"
        if isinstance(value, dict):
            yield from paths(value, f"{prefix}{key}.")


def arguments(function):
    hints = get_type_hints(function) if is_dataclass(function) else {}
    return {
        name: arguments(hints[name]) if is_dataclass(hints.get(name)) else None
        for name in inspect.signature(function).parameters
    }


def choices(group):
    return {path.stem for path in (CONFIG_FOLDER / group).glob("*.yaml")}


@cache
def config_keys():
    """Those that some config file sets, and those that the code takes although none does."""
    with initialize_config_dir(str(CONFIG_FOLDER), version_base="1.3"):
        configs = [compose("train", ["sweep=search", "launcher=slurm"], return_hydra_config=True)]
        configs.append(compose("train", ["model=treelstm_contextual"]))  # it mounts its settings
        trees = list(map(OmegaConf.to_container, [*configs, compose("evaluate")]))
    for path in CONFIG_FOLDER.glob("*/*.yaml"):
        tree = yaml.safe_load(text := path.read_text(encoding="utf-8")) or {}
        trees.append(tree if "@package _global_" in text else {path.parent.name: tree})
    for kind, target in family.KINDS.items():
        trees.append({"model": {"features": {kind: arguments(locate(target))}}})
    trees += [{"learner": arguments(locate(target))} for target in learner.KINDS.values()]
    trees += [{"data": arguments(load)} for load in datasets._CONFIGURABLE.values()]
    trees += [
        dict.fromkeys(settings._GUARDS),
        {"data": {"sources": {"NAME": arguments(SourceSettings)}}},
        {"trainer": arguments(lightning.Trainer), "optimizer": arguments(torch.optim.AdamW)},
    ]
    return {path for tree in trees for path in paths(tree)}


def is_key(key):
    # The user names a source, and a recipe may give any kind of family another name.
    key = re.sub(r"^data\.sources\.\w+", "data.sources.NAME", key)
    key = re.sub(
        r"^model\.features\.(<family>|count|predict|glove)", "model.features.centroid", key
    )
    own = re.search(r"^tags\.|_target_|\.mine\b", key)
    return bool(own) or key in config_keys()


def listed_names(text):
    """Each table's heading, with the names in its first column. A list counts as a table."""
    for heading, rows in re.findall(r"^\| (.*?) \|.*\n((?:\|.*\n)+)", text, re.M):
        yield heading.strip("`"), spans(" ".join(re.findall(r"^\| (.*?) \|", rows, re.M)))
    for prefix, items in re.findall(r"under `([\w.]+\.)`.*\n\n((?:[- ] .*\n)+)", text):
        yield prefix, spans(" ".join(re.findall(r"^- (`.*?`(?: and `.*?`)?)", items, re.M)))


def missing_in_config(text):
    dotted = rf"\+?((?:{'|'.join(GROUPS)}|hydra)\.[\w.<>]*[\w>]|(?<=\+)\w+(?==))"
    python = re.sub(r"`treesim\.Training`.*?\n(?=-|\n)", "", text, flags=re.S)  # its `data.scale`
    lines = [line for line in "\n".join(blocks(text, "sh")).splitlines() if "{" not in line]
    shown = [word for each in [*spans(python), *lines] for word in each.split()]
    for heading, names in listed_names(text):
        if heading.endswith(("=", ".")):
            shown += [heading + name for name in names]
        elif heading == "Family":
            yield from (name for name in names if not is_key(f"model.features.{name}"))
        elif heading == "Setting":
            ends = ("*." + name.partition("=")[0].lstrip(".") for name in names)
            keys = [f".{key}" for key in config_keys()]
            yield from (end[2:] for end in ends if not any(fnmatchcase(it, end) for it in keys))
    for word in shown:
        group, _, values = word.partition("=")
        if group in GROUPS and re.fullmatch(r"\w+(,\w+)*", values):
            yield from (f"{group}={each}" for each in set(values.split(",")) - choices(group))
        elif (found := re.match(dotted, word)) and not FILE.fullmatch(group):
            yield from [] if is_key(found[1]) else [found[1]]


def missing(text, objects):
    return {
        *missing_in_python(text, objects),
        *missing_attributes(text, objects),
        *missing_in_commands(text),
        *missing_in_config(text),
    }


@pytest.mark.parametrize("page", PAGES)
def test_the_names_that_a_page_shows_exist(page, objects):
    assert missing(PAGES[page], objects) == set()


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Call `treesim.gone`.", "treesim.gone"),
        ("Read `scorer.scale.gone`.", "scorer.scale.gone"),
        ("```python\nprint(e.gone)\n```\n", "e.gone"),
        ("```python\ntreesim.load('fast', gone=1)\n```\n", "treesim.load('fast', gone=1)"),
        ("# Python API\n`scorer.explain(second, first)`", "scorer.explain(second, first)"),
        ("# Python API\n`index.search(queries, top=6)`", "index.search(queries, top=6)"),
        ("## Explanations\n\nEach has `score` and `gone`.", "gone"),
        ("Run `treesim gone`.", "treesim gone"),
        ("```sh\ntreesim compare a b \\\n  --fuzzy\n```\n", "--fuzzy"),
        ("Add `--gone 3`.", "--gone"),
        ("Set `model.features.treelstm.network.gone=1`.", "model.features.treelstm.network.gone"),
        ("Add `+gone=false`.", "gone"),
        ("```sh\npython train.py data.gone=1\n```\n", "data.gone"),
        ("Sweep `learner=ridge,gone`.", "learner=gone"),
        ("| `model=` | Data |\n|---|---|\n| `stack`, `gone` | `sick` |\n", "model=gone"),
        ("| Setting | Default |\n|---|---|\n| `memory`, `gone` | 1 |\n", "gone"),
        ("| Family | Columns |\n|---|---|\n| `form`, `gone` | Few |\n", "gone"),
        ("These are under `model.`.\n\n- `cap` limits.\n- `gone` went.\n", "model.gone"),
    ],
)
def test_a_name_that_does_not_exist_is_found(text, name, objects):
    assert missing(text, objects) == {name}


def test_the_api_page_shows_every_exported_name():
    shown = re.findall(r"`treesim\.(\w+)", PAGES["docs/reference/api.md"])
    assert set(shown) == set(treesim.__all__)
