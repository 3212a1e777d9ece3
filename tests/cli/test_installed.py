import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_command_starts_without_the_heavy_libraries():
    code = "import sys, treesim.cli.app; print({'torch', 'spacy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_wheel_trains_outside_the_checkout_with_no_data(tmp_path, no_data):
    site = tmp_path / "site"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", site]
    subprocess.run([*pip, ROOT], check=True, capture_output=True)
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}, "text": True}
    code = "from treesim.experiments.launch import CONFIG_FOLDER; print(CONFIG_FOLDER)"
    assert subprocess.check_output([sys.executable, "-c", code], **options).startswith(str(site))
    arguments = ["data=sample", "output_dir=run", "model.features.treelstm.network.max_epochs=1"]
    subprocess.run([site / "bin" / "treesim", "train", *arguments], check=True, **options)
    assert json.loads((tmp_path / "run" / "metrics.json").read_text())["test"]["pearson"] > 0.6
