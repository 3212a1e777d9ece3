"""The manual's examples run, and print what it shows.

A command that trains, measures or needs a file of the reader's own is only checked: its options
against the real command, and its overrides against the real config.
"""

import csv
import io
import json
import re
import runpy
import shlex
import shutil
from collections import Counter
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from pathlib import Path

import pytest
import typer
from hydra import compose, initialize_config_dir
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.types import RunMode
from omegaconf import open_dict

import treesim
from treesim.cli.app import app
from treesim.training.job import CONFIG_FOLDER
from treesim.training.settings import check_evaluation, settle_training

ROOT = Path(__file__).parents[2]
PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text(encoding="utf-8")
    for page in [
        ROOT / "README.md",
        ROOT / "CONTRIBUTING.md",
        *sorted((ROOT / "docs").rglob("*.md")),
    ]
}
# A fenced block, and the table or the block of text that directly follows it.
BLOCK = re.compile(
    r"^```(\w*)\n(.*?)^```\n(?:\n((?:\|[^\n]*\n)+)|\n```text\n(.*?)^```\n)?", re.M | re.S
)
READERS_OWN = re.compile(r"outputs/.*|(?!examples/)\S+\.(csv|xlsx|jsonl|txt)")
NEEDS_PPDB = "docs/methods/alignment.md"
OTHER_PROGRAMS = {"chromium", "pip"}


@dataclass
class Block:
    language: str
    code: str
    table: str
    output: str

    @property
    def commands(self):
        return split(self.code) if self.language in ("sh", "console") else []


def blocks(page):
    for language, code, table, output in BLOCK.findall(PAGES[page]):
        if language == "console":
            code, output = code.removeprefix("$ ").split("\n", 1)
        yield Block(language, code, table, output)


def split(script):
    """Each command's words, with the shell's variables and {a,b} expanded."""
    for name, value in re.findall(r"^([A-Z]+)=(\S+)$", script, re.M):
        script = script.replace(f"${name}", value)
    script = re.sub(
        r"([\w.]+)\{([\w,]+)\}(\S+)",
        lambda found: " ".join(found[1] + each + found[3] for each in found[2].split(",")),
        script,
    )
    lines = script.replace("\\\n", " ").splitlines()
    bare = (re.sub(r"^([A-Z_]+=\S+ ?)+", "", line) for line in lines)
    return [words for line in bare if (words := shlex.split(line, comments=True))]


def can_run(words):
    if words[0] != "treesim" or words[1] in ("train", "evaluate"):
        return False
    inputs = [word for before, word in pairwise(words) if before != "-o"]
    return not any(map(READERS_OWN.fullmatch, inputs))


def pages_with(wanted):
    pages = [
        pytest.param(page, marks=[pytest.mark.real_data] * (page == NEEDS_PPDB))
        for page in PAGES
        if any(map(wanted, blocks(page)))
    ]
    return pytest.mark.parametrize("page", pages)


@pytest.fixture
def clone(request, tmp_path, monkeypatch):
    if not request.node.get_closest_marker("real_data"):
        request.getfixturevalue("no_data")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)


def test_every_block_names_a_language_that_is_handled_here():
    languages = {block.language for page in PAGES for block in blocks(page)}
    assert languages <= {"sh", "console", "python", "bash", "yaml", "text"}


def test_every_job_has_an_example_that_runs():
    commands = [words for page in PAGES for block in blocks(page) for words in block.commands]
    jobs = {"compare", "score", "check", "rank", "dedupe", "index", "fit", "align"}
    assert {words[1] for words in commands if can_run(words)} == jobs


@pages_with(lambda block: any(map(can_run, block.commands)))
def test_commands_run_and_print_what_the_page_shows(page, command, clone, capsys):
    for block in blocks(page):
        if not (runnable := list(filter(can_run, block.commands))):
            continue
        for _, *words in runnable:
            chosen = "--model" in words or any(Path(word).is_dir() for word in words)
            capsys.readouterr()
            command(*words, *[] if chosen or block.table or block.output else ["--model", "fast"])
        if block.table:
            assert_same_table(capsys.readouterr().out, block.table)
        if block.output:
            assert_same_text(capsys.readouterr().out, block.output)


def assert_same_table(printed, shown):
    if printed.startswith("{"):
        rows = map(json.loads, printed.splitlines())
    else:
        rows = csv.DictReader(io.StringIO(printed), delimiter="\t" if "\t" in printed else ",")
    names, _, *body = (
        [cell.strip() for cell in row.split("|")[1:-1]] for row in shown.splitlines()
    )
    for row, cells in zip(rows, body, strict=True):
        for name, cell in zip(names, cells, strict=True):
            if name in ("similarity", "mark") and cell:
                assert float(row[name]) == pytest.approx(float(cell), abs=0.1)
            else:
                assert row[name] == cell


def assert_same_text(printed, shown):
    """Another processor rounds int8 differently, which can reorder lines and resize bars."""
    margins = {r"[-+]?\d+\.\d+": 0.15, r"\d+(?=%)": 3}
    texts = printed, shown
    words = [Counter(re.findall(r"\w+", re.sub("|".join(margins), "", text))) for text in texts]
    assert words[0] == words[1]
    for number, margin in margins.items():
        figures = [sorted(map(float, re.findall(number, text))) for text in texts]
        assert figures[0] == pytest.approx(figures[1], abs=margin)


@pages_with(lambda block: block.language == "python")
def test_python_examples_run(page, clone):
    for code in (block.code for block in blocks(page) if block.language == "python"):
        if "outputs/" in code:  # it opens a training run
            compile(code, page, "exec")
            for name in re.findall(r"treesim\.([\w.]+)", code):
                reduce(getattr, name.split("."), treesim)
        else:
            Path("example.py").write_text(code, encoding="utf-8")
            runpy.run_path("example.py")


def test_the_pytest_example_is_the_one_shown_and_passes(no_data):
    example = ROOT / "examples" / "test_replies.py"
    (shown,) = (it.code for it in blocks("docs/jobs/gating.md") if it.language == "python")
    assert shown in example.read_text(encoding="utf-8")
    runpy.run_path(str(example))["test_most_answers_are_right"]()


def test_the_dask_example_is_the_one_shown():
    shown = list(blocks("docs/jobs/scoring.md"))[-1].code
    assert shown in (ROOT / "examples" / "on_dask.py").read_text(encoding="utf-8")


def all_commands(page):
    """Those in blocks, and those within a sentence."""
    inline = re.findall(r"`((?:treesim|python|make) [^`]+)`", BLOCK.sub("", PAGES[page]))
    fenced = [words for block in blocks(page) for words in block.commands]
    return fenced + [shlex.split(each) for each in inline]


@pytest.mark.parametrize("page", list(filter(all_commands, PAGES)))
def test_commands_name_real_options_settings_and_scripts(page, clone, monkeypatch):
    monkeypatch.setattr(HydraConfig.instance(), "cfg", None)
    for block in blocks(page):
        if module := re.match(r"# (\w+\.py)\n", block.code):
            Path(module[1]).write_text(block.code, encoding="utf-8")
    for words in all_commands(page):
        print(shlex.join(words))  # so that a failure shows its command
        check_command(words)


def check_command(words):
    match words:
        case ["torchrun", *rest]:
            start = next(at for at, word in enumerate(rest) if word in ("-m", "train.py"))
            check_command(["python", *rest[start:]])
        case ["python", "-m", "treesim", *rest]:
            check_command(["treesim", *rest])
        case ["python", "train.py" | "evaluate.py" as script, *rest]:
            check_overrides(Path(script).stem, rest)
        case ["treesim", "train" | "evaluate" as name, *rest]:
            check_overrides(name, rest)
        case ["treesim", name, *rest]:
            parameters = typer.main.get_command(app).commands[name].params
            known = {option for parameter in parameters for option in parameter.opts}
            assert {word for word in rest if word.startswith("-")} <= known
        case ["python", "-m", module, *_]:
            path = ROOT / "src" / module.replace(".", "/")
            assert path.with_suffix(".py").exists() or (path / "__main__.py").exists()
        case ["python", script, *rest]:
            source = (ROOT / script).read_text(encoding="utf-8")
            options = re.findall(r"--[\w-]+", " ".join(rest))
            assert [option for option in options if f'"{option}"' not in source] == []
        case ["make", target, *rest]:
            makefile = (ROOT / "Makefile").read_text(encoding="utf-8")
            assert f"\n{target}:" in makefile
            assert [each for each in rest if f"$({each.split('=')[0]})" not in makefile] == []
        case [program, *_]:
            assert program in OTHER_PROGRAMS


def check_overrides(name, words):
    """Compose and settle the config, for a sweep once with each of its values."""
    overrides = OverridesParser.create().parse_overrides([it for it in words if it != "-m"])
    is_sweep = any(word == "-m" or word.startswith(("sweep=", "launcher=")) for word in words)
    choices = []
    for override in overrides:
        assert is_sweep or not override.is_sweep_override()
        if override.is_interval_sweep():
            values = [override.value().start]
        elif override.is_sweep_override():
            values = list(override.sweep_string_iterator())
        else:
            values = [override.get_value_element_as_str()]
        choices.append([f"{override.get_key_element()}={value}" for value in values])
    for turn in range(max(map(len, choices), default=1)):
        with initialize_config_dir(str(CONFIG_FOLDER), version_base="1.3"):
            chosen = [each[turn % len(each)] for each in choices]
            config = compose(name, chosen, return_hydra_config=True)
        config.hydra.mode = RunMode.MULTIRUN if is_sweep else RunMode.RUN
        HydraConfig.instance().set_config(config)
        with open_dict(config):
            del config["hydra"]
        (settle_training if name == "train" else check_evaluation)(config)
