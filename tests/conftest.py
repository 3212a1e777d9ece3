import json
import logging
import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import treesim
from treesim.errors import ResourceUnavailableError
from treesim.resources.download import fetch
from treesim.resources.pipeline import pipeline_folder

SMALL_NETWORK = [
    f"model.features.treelstm.network.{setting}" for setting in ("memory=16", "max_epochs=2")
]

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=50)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-downloads", action="store_true", help="Hide the parser and all data.")


@pytest.fixture(scope="session", autouse=True)
def isolated_environment(request, tmp_path_factory):
    """A cache of the tests' own, and no source of data but the mirror."""
    with pytest.MonkeyPatch.context() as patch:
        if request.config.getoption("--no-downloads"):
            patch.setenv("TREESIM_PIPELINE", str(tmp_path_factory.mktemp("no-parser")))
            patch.delenv("TREESIM_MIRROR", raising=False)
        else:
            patch.setenv("TREESIM_PIPELINE", str(pipeline_folder()))
        patch.setenv("TREESIM_CACHE", str(tmp_path_factory.mktemp("cache")))
        if not os.environ.get("TREESIM_MIRROR"):
            patch.setenv("TREESIM_MIRROR", str(tmp_path_factory.mktemp("empty-mirror")))
        for name in [name for name in os.environ if name.startswith("WANDB_")]:
            patch.delenv(name)
        patch.setenv("NETRC", os.devnull)
        for name in "WANDB_CACHE_DIR", "WANDB_CONFIG_DIR", "WANDB_DATA_DIR":
            patch.setenv(name, str(tmp_path_factory.mktemp("wandb")))
        yield


@pytest.fixture(autouse=True)
def skip_without_real_data(request):
    if request.node.get_closest_marker("real_data"):
        try:
            fetch("alvations/stasis/SICK-data/SICK_trial.txt")
        except ResourceUnavailableError:
            pytest.skip("TREESIM_MIRROR does not name a mirror of the public data")


@pytest.fixture(autouse=True)
def skip_without_wordnet(request):
    if request.node.get_closest_marker("wordnet"):
        from treesim.text.lexicons.wordnet import load_wordnet

        try:
            load_wordnet()
        except ResourceUnavailableError:
            pytest.skip("WordNet is not installed")


@pytest.fixture
def no_data(monkeypatch, tmp_path):
    """A machine on which no data file can be had."""
    monkeypatch.setenv("TREESIM_MIRROR", str(tmp_path / "empty-mirror"))
    monkeypatch.setenv("TREESIM_CACHE", str(tmp_path / "empty-cache"))


@pytest.fixture(scope="session")
def command():
    """Run the `treesim` command in this process. A failure raises SystemExit with its message."""
    from treesim.cli.app import main

    def run(*arguments):
        logger = logging.getLogger("treesim")
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(sys, "argv", ["treesim", *map(str, arguments)])
            patch.setattr(logger, "handlers", [])
            patch.setattr(logger, "propagate", True)
            try:
                main()
            except SystemExit as stop:
                if stop.code:
                    raise

    return run


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    """Headless Chromium, which logs its requests as "performance" and its console as "browser"."""
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("chromium and chromedriver are not both on PATH")
    from selenium import webdriver

    # With both paths given, Selenium Manager, which goes online, does not run.
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for flag in (
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-dev-shm-usage",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--window-size=1200,900",
        f"--user-data-dir={tmp_path_factory.mktemp('chromium')}",
    ):
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"performance": "ALL", "browser": "ALL"})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "localhost,127.0.0.1")
        session = webdriver.Chrome(options, webdriver.ChromeService(driver))
    with session:
        yield session


@pytest.fixture(scope="session")
def comparison_of():
    """Build a comparison by hand. By default, its tokens are the texts' words."""
    from treesim.data.pairs import STS_SCALE
    from treesim.reports.compare.comparison import Comparison
    from treesim.scorer.explanation import Explanation

    def build(first, second, scale=STS_SCALE, cutoff=None, model="mine", **fields):
        usual = {
            "score": 2.0,
            "interval": (1.0, 3.5),
            "base": 3.0,
            "contributions": {"alignment": 0.5, "calibration": 0.25, "nli": -1.75},
            "tokens": (tuple(first.split()), tuple(second.split())),
            "alignment": set(),
            "differences": [],
            "flags": [],
        }
        return Comparison(first, second, model, scale, Explanation(**usual | fields), cutoff)

    return build


@pytest.fixture(scope="session")
def train(command):
    """Train with a small Tree-LSTM into `folder`, and return its metrics."""

    def run(folder, *overrides):
        command("train", f"output_dir={folder}", *SMALL_NETWORK, *overrides)
        return json.loads((Path(folder) / "metrics.json").read_text())

    return run


@pytest.fixture(scope="session")
def stack_run(train, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stack")
    train(folder, "data=sample")
    return folder


@pytest.fixture(scope="session")
def treelstm_run(train, tmp_path_factory):
    folder = tmp_path_factory.mktemp("treelstm")
    train(folder, "model=treelstm", "data=sample")
    return folder


@pytest.fixture(scope="session")
def fast():
    return treesim.load("fast")
