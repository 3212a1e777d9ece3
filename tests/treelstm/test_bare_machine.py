"""The script for a machine with a GPU, which may have few packages and no network."""

import os
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "treelstm_devices.py"
INSTALLED = ["torch", "lightning", "numpy", "pyyaml", "safetensors", "pytest"]


def with_requirements(names):
    found, waiting = {}, list(names)
    while waiting:
        package = metadata.distribution(waiting.pop())
        if found.setdefault(package.name, package) is package:
            needs = map(Requirement, package.requires or ())
            waiting += [
                it.name for it in needs if not it.marker or it.marker.evaluate({"extra": ""})
            ]
    return found.values()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it needs symbolic links")
def test_it_tests_and_times_with_six_packages_and_no_data(tmp_path, no_data):
    for package in with_requirements(INSTALLED):
        for name in {file.parts[0] for file in package.files} - {"..", "__pycache__"}:
            if not (tmp_path / name).exists():
                (tmp_path / name).symlink_to(package.locate_file(name))

    def python(*arguments):  # -S leaves out every installed package
        alone = os.environ | {"PYTHONPATH": str(tmp_path)}
        command = [sys.executable, "-S", *arguments]
        return subprocess.run(command, env=alone, capture_output=True, text=True, check=False)

    assert "No module named 'pydantic'" in python("-c", "import pydantic").stderr
    done = python(SCRIPT, "--pairs=30", "--rounds=1")
    assert done.returncode == 0, done.stdout + done.stderr
    assert " passed" in done.stdout
    assert done.stdout.count("| treelstm_aligned ") == 4
