"""treesim.TreeLSTM in a training loop of your own, on SICK's entailment labels.

python examples/entailment.py [TRAIN.txt TEST.txt] [--epochs 6] [--device cuda]
"""

import argparse
import csv
from pathlib import Path

import numpy as np
import spacy
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader

import treesim
from treesim.resources.download import fetch
from treesim.resources.pipeline import pipeline_folder

LABELS = ["ENTAILMENT", "NEUTRAL", "CONTRADICTION"]
Tree = tuple[np.ndarray, np.ndarray]  # each word's vector, and its head or -1
Example = tuple[Tree, Tree, int]


class Entailment(nn.Module):
    def __init__(self, input_size: int, memory: int = 100) -> None:
        super().__init__()
        self.trees = treesim.TreeLSTM(input_size, memory)  # or add cell=YourCell
        self.classify = nn.Sequential(nn.Linear(3 * memory, 100), nn.ReLU(), nn.Linear(100, 3))

    def forward(self, x: Tensor, heads: Tensor) -> Tensor:
        h = self.trees(nn.functional.dropout(x, 0.2, self.training), heads)
        premise, hypothesis = h[heads < 0].chunk(2)
        gap = premise - hypothesis
        return self.classify(torch.cat([premise * hypothesis, gap, gap.abs()], dim=1))


def read(path: Path, nlp: spacy.Language) -> list[Example]:
    with path.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    texts, trees = sorted({row[f"sentence_{side}"] for row in rows for side in "AB"}), {}
    for text, doc in zip(texts, nlp.pipe(map(str.strip, texts)), strict=True):
        # Should the parser see several sentences, all hang from the first one's root.
        root = doc[0].sent.root.i
        heads = np.array([root if word.head == word else word.head.i for word in doc])
        heads[root] = -1
        trees[text] = np.array([word.vector for word in doc]), heads
    return [
        (trees[it["sentence_A"]], trees[it["sentence_B"]], LABELS.index(it["entailment_judgment"]))
        for it in rows
    ]


def collate(examples: list[Example]) -> tuple[Tensor, Tensor, Tensor]:
    """One forest: the premises and then the hypotheses, end to end."""
    premises, hypotheses, labels = zip(*examples, strict=True)
    vectors, heads = zip(*premises, *hypotheses, strict=True)
    starts = np.cumsum([0, *map(len, heads)])
    rows = [np.where(own < 0, -1, own + starts[tree]) for tree, own in enumerate(heads)]
    return torch.tensor(np.vstack(vectors)), torch.tensor(np.hstack(rows)), torch.tensor(labels)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", type=Path, nargs="*", help="two files in SICK's format")
    parser.add_argument("--epochs", type=int, default=6)
    parser.add_argument("--device", default="cpu")
    arguments = parser.parse_args()
    if len(arguments.files) not in (0, 2):
        parser.error("Give a file to train on and one to test on, or none for SICK's.")
    sick = (f"alvations/stasis/SICK-data/SICK_{name}.txt" for name in ("train", "test_annotated"))
    nlp, device = spacy.load(pipeline_folder(), exclude=["ner"]), arguments.device
    train, test = (read(path, nlp) for path in arguments.files or map(fetch, sick))

    torch.manual_seed(0)
    model = Entailment(nlp.vocab.vectors_length).to(device)
    optimizer = torch.optim.Adam(model.parameters(), lr=0.002)
    for epoch in range(1, arguments.epochs + 1):
        losses = []
        for x, heads, labels in DataLoader(train, 50, shuffle=True, collate_fn=collate):
            loss = nn.functional.cross_entropy(model(x.to(device), heads), labels.to(device))
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            losses.append(loss.item())
        print(f"Epoch {epoch}: loss {np.mean(losses):.3f}", flush=True)

    model.eval().requires_grad_(False)
    batches = DataLoader(test, 200, collate_fn=collate)
    right = [model(x.to(device), heads).argmax(1).cpu() == labels for x, heads, labels in batches]
    print(f"Test accuracy: {torch.cat(right).float().mean():.3f}")


if __name__ == "__main__":
    main()
