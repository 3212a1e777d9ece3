"""Table 1 of Bechara et al. (2016), ours beside theirs: python benchmarks/wolvesaar.py [FOLDER]"""

import sys
from pathlib import Path

from runs import print_table, run

DOMAINS = ("answer-answer", "headlines", "plagiarism", "postediting", "question-question")
# Pearson for each domain, then their weighted mean.
PUBLISHED = {
    "baseline": (0.48799, 0.71043, 0.80605, 0.84601, 0.61515, 0.69244),
    "boosted": (0.49415, 0.71439, 0.79655, 0.83758, 0.63509, 0.69453),
    "xgboost": (0.49947, 0.72410, 0.79076, 0.84093, 0.62055, 0.69471),
    "saarsheff": (0.50628, 0.77824, 0.82501, 0.84861, 0.70424, 0.73050),
}
BUILT_PREDICT = "model.features.predict.space=predict"
# Each further run, and its published figure.
OTHERS = {
    **{f"model={name} {BUILT_PREDICT}": "" for name in PUBLISHED},
    "model=baseline model.features.count.sparse=true": "",
    "model=baseline model.features.count.tokens=nltk model.features.predict.tokens=nltk": "",
    "model=baseline learner=boosted": "0.6924",
    "model=baseline data=sts2015": "0.747 (0.7614 pooled)",
    "model=dls2014": "",
    "model=dls2015": "",
    "model=dls2015 data=sts2015": "0.8015",
}


def main(folder: Path) -> None:
    table, others = [], []
    for name, published in PUBLISHED.items():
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
