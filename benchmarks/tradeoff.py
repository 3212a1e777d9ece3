"""Accuracy against speed, for the shipped models and their peers, as a table and a picture.

    python benchmarks/tradeoff.py [--rounds 3] [--rescore] [--output FOLDER [--every N] SYSTEM ...]

The systems take turns, as in scoring_speed.py. The slow ones are timed on a quarter of the pairs,
and their accuracy comes from tradeoff.json unless it is missing there or `--rescore` is given.
"""

import argparse
import json
import sys
from pathlib import Path
from statistics import median

from matplotlib.ticker import NullFormatter
from quick_peers import INT8_MINILM, WORDLLAMA
from runs import print_table
from scoring_speed import MPNET, Trial, best_batch_size, in_new_process

from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.data.pairs import gold_scores
from treesim.metrics.summary import summarise
from treesim.reports.plots.style import COLOURS, GREY, add_legend, new_figure, save
from treesim.resources.model_folder import SHIPPED
from treesim.runtime.parallel import cores

RESULTS, PICTURES = Path(__file__).with_suffix(".json"), Path(__file__).parents[1] / "docs" / "img"
LABELS = {"best": "best", "fast": "fast", MPNET: "all-mpnet-base-v2"}
LABELS |= {INT8_MINILM: "MiniLM in int8", WORDLLAMA: "WordLlama"}
SLOW, SLOW_STEP = ("best", MPNET), 4

Results = dict[str, dict[str, float]]


def measure(names: list[str], known: Results, rounds: int, every: int) -> Results:
    data = load_benchmark("sts2016")
    test, trials, results = data.test[::every], {}, {}
    for name in names:
        slow = SLOW_STEP if name in SLOW else 1
        warm_up = [pair.typed for pair in data.train[:: 45 * slow * every]]
        size = 0 if name in SHIPPED else best_batch_size(name, "cpu", warm_up, (4, 8, 32, 128))
        reused = name in SLOW and name in known
        pairs = [pair.typed for pair in test[:: slow if reused else 1]]
        trials[name] = warm_up, Trial(pairs, size)
        results[name] = {"pearson": known[name]["pearson"]} if reused else {}
    speeds: dict[str, list[float]] = {name: [] for name in names}
    for number in range(rounds):
        for name in names[:: -1 if number % 2 else 1]:
            ((seconds, scores),) = in_new_process(name, "cpu", *trials[name])
            speeds[name].append(len(scores) / seconds)
            print(f"Round {number + 1}, {name}: {speeds[name][-1]:,.0f} pairs/s", file=sys.stderr)
            if not results[name]:
                labels = gold_scores(test), [pair.subset for pair in test], data.aggregation
                results[name]["pearson"] = round(summarise(scores, *labels)["pearson"], 4)
    return {name: results[name] | {"speed": round(median(speeds[name]), 1)} for name in names}


def draw(results: Results, path: Path) -> None:
    figure, (axes,) = new_figure(3.8)
    ours = {"color": COLOURS[0], "marker": "o", "markersize": 8, "linestyle": ""}
    theirs = ours | {"color": GREY, "marker": "s", "markersize": 6.5}
    for name, each in results.items():
        point, style = (each["speed"], each["pearson"]), ours if name in SHIPPED else theirs
        axes.plot(*point, **style)
        # Ours are named above and the peers below, so that near neighbours stay legible.
        offset = (0, 8) if name in SHIPPED else (0, -15)
        text = {"textcoords": "offset points", "ha": "center", "fontsize": 9}
        axes.annotate(LABELS[name], point, offset, color=style["color"], **text)
    axes.set_xscale("log")
    axes.margins(0.12, 0.14)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.set_xlabel(f"Pairs a second, on {cores()} core{'s' * (cores() > 1)} (log scale)")
    axes.set_ylabel("Pearson's r on STS 2016")
    add_legend(figure, [("treesim", ours), ("Other tools", theirs)], 2)
    save(figure, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("systems", nargs="*", help=f"default: {' '.join(LABELS)}")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--rescore", action="store_true")
    parser.add_argument("--every", type=int, default=1, help="a trial, on every such pair")
    parser.add_argument("--output", type=Path, help="a folder, for a trial's picture")
    options = parser.parse_args()
    if unknown := set(options.systems) - LABELS.keys():
        parser.error(f"There is no system {unknown.pop()}. Choose from: {', '.join(LABELS)}.")
    if (options.systems or options.every > 1) and not options.output:
        parser.error("A trial must not replace the published picture. Add --output FOLDER.")
    known = {} if options.rescore else json.loads(RESULTS.read_text(encoding="utf-8"))
    results = measure(options.systems or list(LABELS), known, options.rounds, options.every)
    rows = [[LABELS[name], it["pearson"], f"{it['speed']:,.0f}"] for name, it in results.items()]
    print_table(f"Medians of {options.rounds} rounds", ["System", "Pearson", "Pairs/s"], rows)
    if not options.output:
        RESULTS.write_text(json.dumps(results, indent=2) + "\n", encoding="utf-8")
    (folder := options.output or PICTURES).mkdir(parents=True, exist_ok=True)
    draw(results, folder / "tradeoff.png")


if __name__ == "__main__":
    main()
