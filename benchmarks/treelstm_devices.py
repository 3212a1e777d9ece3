"""Run the networks' device tests, then time their training on a GPU beside one CPU core.

python benchmarks/treelstm_devices.py [--pairs 5000] [--rounds 3]

It needs only torch, Lightning, NumPy, PyYAML, safetensors and pytest, and no data or parser.
"""

# ruff: noqa: E402
import argparse
import os
import subprocess
import sys
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from statistics import median

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "src"))  # treesim need not be installed

import numpy as np
import torch
from runs import print_table
from treelstm_timings import OWN_CELL, Operations, draw, epoch_speeds, in_turns, rate
from treelstm_trees import HIGH, LOW, NETWORKS, read_conf

from treesim.treelstm.engines import fused
from treesim.treelstm.forest import training_order
from treesim.treelstm.kinds import NetworkInputs, build_network
from treesim.treelstm.settings import Settings

LARGE_BATCH = 256


def host_work(pairs: NetworkInputs, settings: Settings, rounds: int) -> list[str]:
    """Batches made in a second, and a step's operations with the fused engine and without."""
    network = build_network(pairs.vectors.shape[1], settings, LOW, HIGH)
    make = partial(network.make_batch, pairs, order=training_order())
    drawn = draw(pairs, 10, settings.batch_size)
    figures = [median(in_turns({"": partial(rate, make, drawn)}, rounds)[""])]
    network.to(meta := torch.device("meta"))
    for network.encoder.accelerator in fused.states, None:
        with Operations() as operations:
            for rows in drawn[:3]:
                network.zero_grad()
                network.batch_loss(make(rows).to(meta)).backward()
        figures.append(operations.count / 3)
    return [f"{each:,.0f}" for each in figures]


def training(pairs: NetworkInputs, settings: Settings, rounds: int, gpu: bool) -> list[str]:
    """Pairs a second, with the recipe's optimiser and scheduler."""
    groups = ["optimizer/adamw", "scheduler/one_cycle"] if settings.aligned else []

    def timer(device: str, epochs: int, **changes: object) -> partial:
        chosen = replace(settings, max_epochs=epochs, patience=epochs, **changes)
        return partial(epoch_speeds, pairs, chosen, torch.device(device), *map(read_conf, groups))

    timers = {"cpu": timer("cpu", 1)}
    timers |= {"gpu": timer("cuda", 5), "own": timer("cuda", 2, cell=OWN_CELL)} if gpu else {}
    speeds = {name: np.array(each) for name, each in in_turns(timers, rounds).items()}
    core = np.median(speeds["cpu"])
    if not gpu:
        return [f"{core:,.0f}"]
    first, later, own = map(np.median, (*np.hsplit(speeds["gpu"], [1]), speeds["own"][:, 1]))
    return [*(f"{it:,.0f}" for it in (core, first, later)), f"{later / core:.1f}", f"{own:,.0f}"]


def run_tests(*chosen: str) -> int:
    """With the packages that this process sees."""
    paths = os.pathsep.join(filter(None, [str(ROOT / "src"), os.environ.get("PYTHONPATH")]))
    command = [sys.executable, *["-S"] * sys.flags.no_site, "-m", "pytest", "--quiet", *chosen]
    return subprocess.call(command, cwd=ROOT, env=os.environ | {"PYTHONPATH": paths})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--pairs", type=int, default=5000)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    if arguments.pairs < 10 or arguments.rounds < 1:
        parser.error("Give at least 10 pairs and 1 round.")
    torch.set_num_threads(1)
    if run_tests("--noconftest", "tests/treelstm/test_devices.py"):
        sys.exit("The device tests failed, so nothing was timed.")

    if not (gpu := torch.cuda.is_available()):
        print("torch finds no GPU, so only the CPU was tested and is timed.")
    host, epochs = [], []
    for name, (usual, make_pairs) in NETWORKS.items():
        pairs = make_pairs(arguments.pairs)
        for settings in usual, replace(usual, batch_size=LARGE_BATCH):
            print(f"Timing {name} in batches of {settings.batch_size}", file=sys.stderr)
            row = [name, settings.batch_size]
            host.append(row + host_work(pairs, settings, arguments.rounds))
            epochs.append(row + training(pairs, settings, arguments.rounds, gpu))
    headings = ["Batches a second", "Operations in a step", "The same with an own cell"]
    print_table("The host's work", ["Network", "Batch", *headings], host)
    headings, title = ["One CPU core"], "Training pairs a second, in whole epochs"
    if gpu:
        headings += ["GPU, first epoch", "GPU, later epochs", "Times the core", "With an own cell"]
        title += f", on an {torch.cuda.get_device_name()} with torch {torch.__version__}"
    print_table(title, ["Network", "Batch", *headings], epochs)
    if gpu and find_spec("hydra") and find_spec("hypothesis"):
        sys.exit(run_tests("-m", "gpu", "tests/training", "tests/encoders"))
    print("\nThe GPU tests of train.py and of the transformers need a GPU and `make setup`.")


if __name__ == "__main__":
    main()
