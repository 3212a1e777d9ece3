"""What each feature family adds to a finished run: python benchmarks/ablation.py RUN_FOLDER

The run's learner is fitted again without each family in turn, and measured out-of-fold on the
training pairs. To leave out other parts, such as rtm.length, name them after the folder.
"""

import sys
from pathlib import Path

import pandas as pd
from omegaconf import OmegaConf
from runs import print_table

from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.learners.learner import Examples
from treesim.metrics.summary import summarise
from treesim.scorer.augmentation import SYNTHETIC
from treesim.scorer.recipe import Recipe


def main(folder: Path, parts: list[str]) -> None:
    config = OmegaConf.to_container(OmegaConf.load(folder / "config.yaml"))
    data, table = (
        load_benchmark(config["data"]["name"]),
        pd.read_parquet(folder / "features/train.parquet"),
    )
    columns, real = [name for name in table if "." in name], table.subset != SYNTHETIC
    gold, sources = table.gold.to_numpy(), table.source.to_numpy()
    recipe = Recipe(config["model"], config["learner"])

    def pearson(kept: list[str]) -> float:
        examples = Examples(table[kept].to_numpy(float), gold, table.fold.to_numpy(), sources)
        scores = recipe.learner_for(kept).out_of_fold(examples, config["seed"])
        scores = scores[real].clip(data.scale.low, data.scale.high)
        return summarise(scores, table.gold[real], list(table.subset[real]), data.aggregation)[
            "pearson"
        ]

    whole = pearson(columns)
    rows = [["nothing", whole, ""]]
    for part in parts or dict.fromkeys(name.split(".")[0] for name in columns):
        without = pearson([name for name in columns if not name.startswith(f"{part}.")])
        rows.append([part, without, f"{whole - without:+.4f}"])
    print_table(
        f"{config['model']['name']}: out-of-fold Pearson", ["Without", "Pearson", "It adds"], rows
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
