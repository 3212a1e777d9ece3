"""Time the Tree-LSTM's fused engine against DGL messages and against plain matrix products.

python benchmarks/treelstm_speed.py [--device cuda] [--threads 2] [--trees sick.npz]
"""

import argparse
import os
from pathlib import Path
from statistics import median


def ratio(own: list[float], other: list[float]) -> float:
    return median(a / b for a, b in zip(own, other, strict=True))


def over_dgl(measure: str, speeds: dict[str, list[float]]) -> str:
    peer = "DGL does not run here | "
    if dgl := speeds.get("dgl"):
        peer = f"DGL {median(dgl):,.0f} pairs/s | {ratio(speeds['fused'], dgl):.1f}x"
    return f"| {measure} | {median(speeds['fused']):,.0f} pairs/s | {peer} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--device", default="cpu", help="cpu, cuda or cuda:N")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--trees", type=Path, help="read the trees from this file")
    parser.add_argument("--save-trees", type=Path, help="only write the trees, to this file")
    arguments = parser.parse_args()
    if arguments.threads < 1:
        parser.error("--threads must be at least 1.")
    if arguments.trees and not arguments.trees.is_file():
        parser.error(f"{arguments.trees} is not a file. Write it with --save-trees.")
    # NumPy reads its number of threads once, on import.
    for library in "OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "VECLIB_MAXIMUM":
        os.environ[f"{library}_THREADS"] = str(arguments.threads)
    import torch
    from treelstm_timings import contenders, epoch_speeds, product_rates, step_speeds
    from treelstm_trees import find_pairs, store_pairs

    gpus = torch.cuda.device_count()
    devices = ["cpu", *["cuda"][:gpus], *(f"cuda:{index}" for index in range(gpus))]
    if arguments.device not in devices:
        parser.error(f"torch finds no {arguments.device} here. Use {' or '.join(devices)}.")
    device = torch.device(arguments.device)
    source, pairs = find_pairs(arguments.trees)
    if arguments.save_trees:
        store_pairs(pairs, arguments.save_trees)
        return

    found = contenders(pairs, device)
    print(
        f"Trees: {source}, {len(pairs):,} pairs, {sum(map(len, pairs.first)) / len(pairs):.1f} "
        f"nodes on average. {device}, {torch.get_num_threads()} thread(s), torch "
        f"{torch.__version__}. Medians over rounds; ratios are taken within a round.\n"
    )
    print("| Measure | Fused | Against | Ratio |\n|---|---|---|---|", flush=True)
    steps = step_speeds(pairs, found)
    print(over_dgl("Batching, forward and backward, batch 25", steps), flush=True)
    epochs = epoch_speeds(pairs, [name for name in found if name != "recursive"], device)
    print(over_dgl("Whole Lightning epochs", epochs), flush=True)
    engine, fastest, plain = product_rates(pairs, found["fused"])
    print(
        f"| Share of the matrix-product rate, batch 256 | {median(engine) / 1e9:,.1f} GFLOPS | "
        f"{median(plain) / 1e9:,.1f} GFLOPS ({fastest}) | {ratio(engine, plain):.0%} |\n"
    )
    print(
        f"Plain recursion does {median(steps['recursive']):,.0f} pairs/s at batch 25; "
        f"fused is {ratio(steps['fused'], steps['recursive']):.0f}x as fast."
    )


if __name__ == "__main__":
    main()
