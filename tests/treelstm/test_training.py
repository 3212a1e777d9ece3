from dataclasses import replace

import numpy as np
import pytest
from lightning import Callback

from treesim.errors import DataError
from treesim.treelstm.network import predict
from treesim.treelstm.settings import Settings
from treesim.treelstm.training import train_network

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
        predict(train_network(pairs, pairs, SMALL, 0, 5, seed, trainers(), "net"), pairs)
        for seed in (0, 0, 1)
    )
    np.testing.assert_array_equal(first, again)
    assert not np.allclose(first, other)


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
