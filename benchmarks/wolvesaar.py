"""Table 1 of Bechara et al. (2016), ours beside theirs: python benchmarks/wolvesaar.py [FOLDER]"""

import sys
from pathlib import Path

from runs import print_table, run

from treesim.reports.plots.published import DOMAINS, PUBLISHED

SYSTEMS = ("baseline", "boosted", "xgboost", "saarsheff")
BUILT_PREDICT = "model.features.predict.space=predict"
# Each further run, and its published figure.
OTHERS = {
    **{f"model={name} {BUILT_PREDICT}": "" for name in SYSTEMS},
    "model=baseline model.features.count.sparse=true": "",
    "model=baseline model.features.count.tokens=nltk model.features.predict.tokens=nltk": "",
    "model=baseline learner=boosted": PUBLISHED["sts2016"]["baseline"].overall,
    "model=baseline data=sts2015": "0.747 (0.7614 pooled)",
    "model=dls2014": "",
    "model=dls2015": "",
    "model=dls2015 data=sts2015": PUBLISHED["sts2015"]["dls2015"].overall,
}


def main(folder: Path) -> None:
    table, others = [], []
    for name in SYSTEMS:
        paper = PUBLISHED["sts2016"][name]
        published = *paper.subsets.values(), paper.overall
        ours = run(folder / name, f"model={name}")
        subsets = [ours["test"]["subsets"][domain]["pearson"] for domain in DOMAINS]
        overall = ours["test"]["pearson"], ours["val"]["pearson"]
        table += [[name, *subsets, *overall], ["  published", *published, ""]]
    for number, (overrides, figure) in enumerate(OTHERS.items()):
        metrics = run(folder / f"other{number}", *overrides.split())
        others.append([overrides, metrics["val"]["pearson"], metrics["test"]["pearson"], figure])

    headings = ["System", *DOMAINS, "All", "Validation"]
    print_table("WOLVESAAR, Table 1: Pearson on STS 2016", headings, table)
    print("", *ours["notes"], sep="\n")
    print_table("Other runs", ["Run", "Validation", "Test", "Published"], others)


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "outputs/wolvesaar"))
