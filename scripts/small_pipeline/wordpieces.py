"""Distil the packaged word pieces: python scripts/small_pipeline/wordpieces.py FOLDER

A piece's vector is a small network's output, from the teacher's input embedding for the piece and
its output for the piece alone, plus a correction of its own. The network serves the rare pieces,
and the corrections the common ones.
"""

import sys
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file
from torch import Tensor, nn
from torch.nn.functional import cosine_similarity, layer_norm, normalize
from transformers import AutoModel, AutoTokenizer
from vectors import quantise

from treesim.encoders.distillation import Student, batches, summed, train
from treesim.encoders.hub import find_pretrained
from treesim.encoders.student import split_words
from treesim.features.student import english_sample, teacher_vectors
from treesim.text.vectors.compact import ARRAYS
from treesim.text.vectors.wordpieces import VOCABULARY

TEACHER = "sentence-transformers/all-MiniLM-L6-v2"
SENTENCES, SIZE, HIDDEN, EPOCHS, BATCH, RATE = 100_000, 192, 64, 4, 1024, 5e-3
# The median length of a piece's vector, which is about that of a pipeline's word vectors.
LENGTH = 6.0


class Pieces(nn.Module):
    def __init__(self, inputs: Tensor) -> None:
        super().__init__()
        self.inputs, self.shared = inputs, Student(inputs.shape[1], HIDDEN, SIZE)
        self.own = nn.Parameter(torch.zeros(len(inputs), SIZE + 1))

    def forward(self, rows: Tensor) -> Tensor:
        own = self.own[rows]
        return (self.shared(self.inputs[rows]) + own[:, 1:] / 2) * own[:, :1].exp()


@torch.no_grad()
def teacher_views(folder: Path, first: int, last: int) -> Tensor:
    """Each piece as the teacher takes it, and as it reads it between the ids `first` and `last`."""
    model = AutoModel.from_pretrained(folder).eval()
    embeddings = model.get_input_embeddings().weight
    framed = torch.tensor([[first, row, last] for row in range(len(embeddings))])
    outputs = [model(input_ids=ids).last_hidden_state.mean(dim=1) for ids in framed.split(512)]
    alone = normalize(torch.cat(outputs))
    taken = normalize(layer_norm(embeddings, embeddings.shape[1:]))
    return 4 * torch.cat([taken, alone - alone.mean(dim=0)], dim=1)


def main(folder: Path) -> None:
    torch.manual_seed(0)
    teacher, texts = find_pretrained(TEACHER, None).folder, english_sample(SENTENCES)
    targets = torch.from_numpy(teacher_vectors(TEACHER, texts, SIZE, True)).float()
    tokenizer = AutoTokenizer.from_pretrained(teacher)
    spaced = [" ".join(split_words(text)) for text in texts]
    rows = list(map(np.array, tokenizer(spaced, add_special_tokens=False)["input_ids"]))
    pieces = Pieces(teacher_views(teacher, tokenizer.cls_token_id, tokenizer.sep_token_id))

    def loss(batch: np.ndarray) -> Tensor:
        sums = summed(pieces, [rows[number] for number in batch])
        return (1 - cosine_similarity(sums, targets[batch])).mean()

    train(pieces, loss, batches(len(texts), BATCH, EPOCHS, 0), RATE, 0.05)
    table = pieces(torch.arange(len(pieces.own))).detach().numpy()
    table *= LENGTH / np.median(np.linalg.norm(table, axis=1))
    folder.mkdir(parents=True, exist_ok=True)
    save_file(quantise(table), folder / ARRAYS)
    names = tokenizer.convert_ids_to_tokens(range(len(table)))
    (folder / VOCABULARY).write_text("\n".join(names) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
