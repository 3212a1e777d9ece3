import contextlib
import errno
import os
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from lightning import Callback
from lightning.pytorch.callbacks import ModelCheckpoint
from lightning.pytorch.plugins import TorchCheckpointIO

import treesim
from treesim.errors import DataError, ModelError
from treesim.training.network import fitting
from treesim.training.network.checkpoints import AtomicCheckpointIO
from treesim.training.network.export import checked_copy
from treesim.treelstm.settings import Settings
from treesim.treelstm.trained import TrainedNetwork

SMALL = Settings(memory=12, hidden=8, learning_rate=0.2, batch_size=10, max_epochs=5, patience=2)


def train_network(*arguments, **options):
    return fitting.train_network(*arguments, **options).network


def predict(network, pairs):
    return TrainedNetwork.of(network).predict(pairs)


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
def test_training_learns(engine, precision, random_pairs, trainers):
    train, val = random_pairs(120, 0, 3), random_pairs(40, 1, 3)
    make = trainers(precision=precision, gradient_clip_val=5)
    network = train_network(train, val, replace(SMALL, engine=engine), 0, 5, 0, make, "net")
    assert pearson(network, val) > 0.8
    assert not network.training


def test_training_stops_early_and_returns_its_best_epoch(random_pairs, trainers, tmp_path):
    train, history = random_pairs(60), History()
    val, settings = replace(train, gold=5 - train.gold), replace(SMALL, max_epochs=20)
    network = train_network(train, val, settings, 0, 5, 0, trainers(history), "net")
    assert len(history.epochs) == np.argmax(history.epochs) + 1 + SMALL.patience
    assert pearson(network, val) == pytest.approx(max(history.epochs), abs=1e-4)
    assert history.names >= {"net/train_loss", "net/val_loss", "net/val_pearson", "val_pearson"}
    opened = treesim.SimilarityModule.load_from_checkpoint(tmp_path / "checkpoints" / "net.ckpt")
    np.testing.assert_array_equal(predict(opened.network, val), predict(network, val))


def test_a_checkpoint_of_efb6644_opens_and_scores_as_it_did(random_pairs):
    path = Path(__file__).with_name("efb6644.ckpt")
    network = treesim.SimilarityModule.load_from_checkpoint(path).network
    np.testing.assert_allclose(
        predict(network, random_pairs(3)), [1.308809174, 1.321687768, 1.397988611], atol=1e-8
    )


def test_a_hook_on_the_cell_sees_every_step(random_pairs, trainers):
    class Watch(Callback):
        def on_fit_start(self, trainer, module):
            module.network.encoder.cell.register_forward_hook(
                lambda cell, *_: seen.add(cell.training and trainer.global_step)
            )

    pairs, seen = random_pairs(30), set()
    network = train_network(
        pairs, pairs, replace(SMALL, max_epochs=1), 0, 5, 0, trainers(Watch()), "net"
    )
    assert seen == {0, 1, 2}
    assert checked_copy(network, pairs).probe is None


def test_a_scale_far_from_zero_still_scores_in_numpy(random_pairs, trainers):
    pairs = random_pairs(30)
    pairs = replace(pairs, gold=1000.1 + pairs.gold / 5)
    network = train_network(pairs, pairs, SMALL, 1000, 1001.3, 0, trainers(), "net")
    assert checked_copy(network, pairs).probe is None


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


COSINE = {"_target_": "torch.optim.lr_scheduler.CosineAnnealingLR", "interval": "step"}


@pytest.mark.parametrize(("learns", "scheduler"), [(True, None), (False, None), (True, COSINE)])
def test_training_continues_exactly_from_any_epoch(random_pairs, trainers, learns, scheduler):
    train = random_pairs(30 if learns else 33)
    val = train if learns else replace(train, gold=5 - train.gold)

    def fit(name, *callbacks):
        make = trainers(*callbacks)
        return fitting.train_network(train, val, SMALL, 0, 5, 0, make, name, None, scheduler)

    whole = fit("whole")
    assert (len(whole.curve) == SMALL.max_epochs) == learns
    for epoch in range(len(whole.curve) + 1):
        with pytest.raises(KeyboardInterrupt):
            fit("net", Stop(epoch))
    resumed = fit("net", history := History())
    assert not history.epochs
    torch.testing.assert_close(resumed.state_dict(), whole.state_dict(), rtol=0, atol=0)
    assert [[*row.values()] for row in resumed.curve] == [[*row.values()] for row in whole.curve]


@pytest.mark.filterwarnings("ignore:The dirpath has changed")
@pytest.mark.parametrize("ours", [True, False])
def test_a_moved_run_remembers_its_best_epoch(random_pairs, trainers, tmp_path, monkeypatch, ours):
    if not ours:
        monkeypatch.setattr(fitting, "MovableCheckpoint", ModelCheckpoint)
    train, history = random_pairs(60), History()
    val, settings = replace(train, gold=5 - train.gold), replace(SMALL, patience=4)

    def fit(folder, *callbacks):
        make = trainers(history, *callbacks, folder=tmp_path / folder)
        return train_network(train, val, settings, 0, 5, 0, make, "net")

    with pytest.raises(KeyboardInterrupt):
        fit("here", Stop(2))
    (tmp_path / "here").rename(tmp_path / "there")
    assert (pearson(fit("there"), val) == pytest.approx(max(history.epochs), abs=1e-4)) == ours


@pytest.mark.parametrize("kind", [AtomicCheckpointIO, TorchCheckpointIO])
def test_a_failed_save_leaves_the_earlier_checkpoint(tmp_path, monkeypatch, kind):
    rename = os.rename

    def within_one_disk(source, target, **options):
        if Path(source).parent != Path(target).parent:
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        rename(source, target, **options)

    def killed_halfway(source, target, **options):
        Path(target).write_bytes(Path(source).read_bytes()[:100])
        raise KeyboardInterrupt

    kind().save_checkpoint({"epoch": 0}, path := tmp_path / "last.ckpt")
    monkeypatch.setattr(os, "rename", within_one_disk)
    monkeypatch.setattr(shutil, "copyfile", killed_halfway)
    with contextlib.suppress(KeyboardInterrupt):
        kind().save_checkpoint({"epoch": 1}, path)
    assert zipfile.is_zipfile(path) == (kind is AtomicCheckpointIO)


def test_the_logged_figures_are_those_of_numpy(random_pairs, trainers):
    train, val, settings = random_pairs(23), random_pairs(150, 1), replace(SMALL, max_epochs=1)
    module = fitting.train_network(train, val, settings, 0, 5, 0, trainers(), "net")
    network, batch = module.network, module.network.make_batch(val, range(150))
    assert module.curve[0]["net/val_pearson"] == pytest.approx(pearson(network, val), abs=1e-4)
    loss = network.loss(network(batch), batch.gold).item()
    assert module.curve[0]["net/val_loss"] == pytest.approx(loss, abs=1e-5)


@pytest.mark.parametrize("damage", ["cut", "object"])
def test_a_checkpoint_of_anything_but_plain_data_is_refused(
    random_pairs, trainers, tmp_path, damage
):
    pairs = random_pairs(10)
    train_network(pairs, pairs, SMALL, 0, 5, 0, trainers(), "net")
    (path,) = tmp_path.glob(".resume/*/last.ckpt")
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
