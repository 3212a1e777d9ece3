from dataclasses import replace

import numpy as np
import pytest
import torch
from lightning import Callback

from treesim.errors import DataError, ModelError
from treesim.treelstm.network import predict
from treesim.treelstm.settings import Settings
from treesim.treelstm.training.fitting import train_network

SMALL = Settings(memory=12, hidden=8, learning_rate=0.2, batch_size=10, max_epochs=5, patience=2)


class History(Callback):
    def __init__(self):
        self.epochs = []

    def on_train_end(self, trainer, module):
        self.names = set(trainer.callback_metrics)

    def on_validation_end(self, trainer, module):
        if not trainer.sanity_checking:
            self.epochs.append(trainer.callback_metrics["net/val_pearson"].item())


def pearson(network, pairs):
    return np.corrcoef(predict(network, pairs), pairs.gold)[0, 1]


@pytest.mark.parametrize("precision", ["32-true", "bf16-mixed"])
def test_training_learns(engine, device, precision, random_pairs, trainers):
    train, val = random_pairs(120, 0, 3), random_pairs(40, 1, 3)
    make = trainers(accelerator=device.type, precision=precision)
    network = train_network(train, val, replace(SMALL, engine=engine), 0, 5, 0, make, "net")
    assert pearson(network, val) > 0.8
    assert not network.training
    assert network.classify.weight.is_cpu


def test_training_stops_early_and_returns_its_best_epoch(random_pairs, trainers, tmp_path):
    train, history = random_pairs(60), History()
    val, settings = replace(train, gold=5 - train.gold), replace(SMALL, max_epochs=20)
    network = train_network(train, val, settings, 0, 5, 0, trainers(history), "net")
    assert len(history.epochs) == np.argmax(history.epochs) + 1 + SMALL.patience
    assert pearson(network, val) == pytest.approx(max(history.epochs), abs=1e-4)
    assert history.names == {"net/train_loss", "net/val_loss", "net/val_pearson"}
    assert (tmp_path / "checkpoints" / "net.ckpt").is_file()


def test_the_seed_fixes_the_result(random_pairs, trainers):
    pairs = random_pairs(30)
    first, again, other = (
        predict(train_network(pairs, pairs, SMALL, 0, 5, seed, trainers(), name), pairs)
        for seed, name in ((0, "net"), (0, "again"), (1, "net"))
    )
    np.testing.assert_array_equal(first, again)
    assert not np.allclose(first, other)


class Stop(Callback):
    """Ends training in the middle of an epoch, or else once its last checkpoint is written."""

    def __init__(self, epoch):
        self.epoch = epoch

    def on_train_batch_end(self, trainer, module, outputs, batch, index):
        if (trainer.current_epoch, index) == (self.epoch, 1):
            raise KeyboardInterrupt

    def on_train_end(self, trainer, module):
        raise KeyboardInterrupt


@pytest.mark.parametrize("learns", [True, False])
def test_training_continues_exactly_from_any_epoch(random_pairs, trainers, tmp_path, learns):
    train = random_pairs(30 if learns else 33)
    val = train if learns else replace(train, gold=5 - train.gold)
    whole = train_network(train, val, SMALL, 0, 5, 0, trainers(), "whole")
    curve = (tmp_path / "curves/whole/metrics.csv").read_text().splitlines()[1:]
    assert (len(curve) == SMALL.max_epochs) == learns
    for epoch in range(len(curve) + 1):
        with pytest.raises(KeyboardInterrupt):
            train_network(train, val, SMALL, 0, 5, 0, trainers(Stop(epoch)), "net")
    history = History()
    resumed = train_network(train, val, SMALL, 0, 5, 0, trainers(history), "net")
    assert not history.epochs
    torch.testing.assert_close(resumed.state_dict(), whole.state_dict(), rtol=0, atol=0)
    assert (tmp_path / "curves/net/metrics.csv").read_text().splitlines()[1:] == curve


@pytest.mark.parametrize("damage", ["cut", "object"])
def test_a_checkpoint_of_anything_but_plain_data_is_refused(
    random_pairs, trainers, tmp_path, damage
):
    pairs = random_pairs(10)
    train_network(pairs, pairs, SMALL, 0, 5, 0, trainers(), "net")
    (path,) = tmp_path.glob(".resume/*.ckpt")
    if damage == "cut":
        path.write_bytes(path.read_bytes()[:100])
    else:
        torch.save(torch.load(path) | {"extra": SMALL}, path)
    with pytest.raises(ModelError, match="damaged"):
        train_network(pairs, pairs, SMALL, 0, 5, 0, trainers(), "net")


@pytest.mark.parametrize("gold", [[2.0], [2.0, 2.0], [1.0, 4.0]])
def test_an_undefined_pearson_still_gives_a_network(random_pairs, trainers, gold):
    train, history = random_pairs(20), History()
    val = replace(train.select([0] * len(gold)), gold=np.array(gold))
    network = train_network(train, val, SMALL, 0, 5, 0, trainers(history), "net")
    assert np.isnan(history.epochs).any()
    assert np.isfinite(predict(network, train)).all()


@pytest.mark.parametrize("gold", [None, np.array([5.5]), np.array([np.nan])])
def test_unusable_labels_are_refused(random_pairs, trainers, gold):
    pairs = random_pairs(1)
    with pytest.raises(DataError, match="training"):
        train_network(replace(pairs, gold=gold), pairs, SMALL, 0, 5, 0, trainers(), "net")
