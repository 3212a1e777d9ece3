"""Run the GPU tests, then time both Tree-LSTMs on a GPU beside the CPU, from pre-parsed trees.

python benchmarks/treelstm_devices.py FOLDER

If FOLDER does not exist, SICK is parsed into it first. After that, no parser or data is needed.
"""

import argparse
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from statistics import median

import torch
from omegaconf import OmegaConf
from runs import print_table
from safetensors.numpy import load_file, save_file
from treelstm_timings import epoch_speed
from treelstm_trees import sick_nodes, sick_pairs, store_pairs, stored_pairs

from treesim.runtime.atomic import atomic_folder
from treesim.runtime.console import clean_exit
from treesim.treelstm.aligned.pairs import AlignedPairs
from treesim.treelstm.settings import Settings

ROOT = Path(__file__).parents[1]
TREES, NODES = "trees.npz", "nodes.safetensors"
LARGE_BATCH, ROUNDS = 256, 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    config = OmegaConf.load(ROOT / "conf/aligned.yaml")
    aligned = Settings(**OmegaConf.merge(config.network, {"engine": "fused"}))
    if not folder.exists():
        with atomic_folder(folder) as draft:
            store_pairs(sick_pairs(), draft / TREES)
            save_file(vars(sick_nodes(aligned)), draft / NODES)
    if not all((folder / name).is_file() for name in (TREES, NODES)):
        parser.error(f"{folder} holds no parsed trees. Name a folder that does not exist yet.")

    devices, failed = {"CPU": torch.device("cpu")}, 0
    if torch.cuda.is_available():
        devices[torch.cuda.get_device_name()] = torch.device("cuda")
        tests = [sys.executable, "-m", "pytest", "--quiet", "-m", "gpu", "tests/treelstm"]
        failed = subprocess.run(tests, cwd=ROOT, check=False).returncode
    else:
        print("torch finds no GPU, so the GPU tests are not run and only the CPU is timed.")

    networks = {
        "treelstm": (Settings(), stored_pairs(folder / TREES)),
        "treelstm_aligned": (aligned, AlignedPairs(**load_file(folder / NODES))),
    }
    rows = []
    for name, (usual, pairs) in networks.items():
        for settings in usual, replace(usual, batch_size=LARGE_BATCH):
            # The first round compiles and warms up.
            rounds = [
                [epoch_speed(pairs, settings, device) for device in devices.values()]
                for _ in range(1 + ROUNDS)
            ][1:]
            speeds = [f"{median(each):,.0f}" for each in zip(*rounds, strict=True)]
            rows.append([name, settings.batch_size, *speeds])
    print_table("Training pairs a second, over whole epochs", ["Network", "Batch", *devices], rows)
    if failed:
        sys.exit("The GPU tests failed, so do not trust the GPU's figures.")


if __name__ == "__main__":
    with clean_exit():
        main()
