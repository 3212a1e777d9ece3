"""Every network on every device. benchmarks/treelstm_devices.py runs this file by itself, on
machines that have only torch, Lightning, NumPy, PyYAML, safetensors and pytest."""

import multiprocessing
import runpy
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
import torch
from lightning import Trainer
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

import treesim
from treesim.training.network import datamodule
from treesim.training.network.export import checked_copy
from treesim.training.network.fitting import train_network
from treesim.training.network.graphs import GraphedLoss, can_record
from treesim.treelstm.engines import fused
from treesim.treelstm.kinds import build_network
from treesim.treelstm.padding import PaddedPairs

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
NETWORKS = runpy.run_path(str(BENCHMARKS / "treelstm_trees.py"))["NETWORKS"]
ADAMW = {"_target_": "torch.optim.AdamW"}
GPU = [pytest.mark.gpu, pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")]
on_each_device = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=GPU)])
on_a_gpu = pytest.mark.parametrize("device", [pytest.param("cuda", marks=GPU)])
with_and_without_fusing = pytest.mark.parametrize("accelerator", [fused.states, None])


@pytest.fixture(params=NETWORKS, scope="module")
def recipe(request):
    settings, make_pairs = NETWORKS[request.param]
    extras = {"ranking": 0.5, "learned_alignment": True} if settings.aligned else {}
    return replace(settings, memory=16, batch_size=20, **extras), make_pairs(260)


def network_and_batch(recipe):
    settings, pairs = recipe
    torch.manual_seed(0)
    network = build_network(pairs.vectors.shape[1], settings, 1, 5)
    return network, network.make_batch(pairs, range(8))


def trainers(folder, device, precision="32-true", **others):
    quiet = {"logger": False, "enable_progress_bar": False, "enable_model_summary": False}
    chosen = {"accelerator": device, "devices": 1, "precision": precision} | others
    return lambda _, epochs, callbacks: Trainer(
        default_root_dir=folder, max_epochs=epochs, callbacks=callbacks, **chosen, **quiet
    )


class OneDevice(TorchDispatchMode):
    """The meta device accepts operands on the host in several operations where CUDA does not."""

    def __torch_dispatch__(self, function, types, given=(), named=None):
        tensors = [it for it in tree_leaves([given, named]) if isinstance(it, torch.Tensor)]
        devices = {it.device.type for it in tensors if it.ndim or not it.is_cpu}
        assert len(devices) < 2, f"{function} mixes devices"
        return function(*given, **named or {})


def test_the_guard_catches_what_the_meta_device_lets_pass():
    on_device, on_host = torch.zeros(3, 2, device="meta"), torch.arange(3)
    on_device.index_select(0, on_host)
    with OneDevice(), pytest.raises(AssertionError, match="mixes devices"):
        on_device.index_select(0, on_host)


@with_and_without_fusing
def test_a_training_step_stays_on_its_device(recipe, accelerator):
    """Meta tensors hold no values, so a step that waits for one fails too."""
    (network, batch), meta = network_and_batch(recipe), torch.device("meta")
    network.to(meta).encoder.accelerator = accelerator
    optimizer = torch.optim.AdamW(network.parameters())
    with OneDevice():
        network.batch_loss(batch.to(meta)).backward()
        optimizer.step()
    assert all(weights.grad.is_meta for weights in network.parameters())


def test_the_public_module_stays_on_its_device():
    module, x = treesim.TreeLSTM(3, 4).to("meta"), torch.zeros(4, 3, device="meta")
    with OneDevice():
        module(x, torch.tensor([1, -1, 1, -1])).sum().backward()
    assert module.cell.child_forget.weight.grad.is_meta


@on_each_device
@with_and_without_fusing
def test_a_device_gives_the_gradients_of_double_precision(recipe, device, accelerator):
    def step(network, batch):
        loss = network.eval().batch_loss(batch)
        return [it.cpu().float() for it in (loss, *torch.autograd.grad(loss, network.parameters()))]

    network, batch = network_and_batch(recipe)
    expected = step(network.double(), batch)
    network.to(device, torch.float32).encoder.accelerator = accelerator
    found = step(network, batch.to(network.points.device))
    torch.testing.assert_close(found, expected, atol=1e-5, rtol=1e-3)


@pytest.mark.parametrize("structure", ["tree", "chain", "pooled"])
def test_padding_and_tables_change_no_gradient(recipe, structure):
    settings, pairs = recipe
    settings = replace(settings, structure=structure if settings.aligned else "tree")
    network = network_and_batch((settings, pairs))[0].double().eval()
    numbered, tables = datamodule._with_tables_on(cpu := torch.device("cpu"), pairs)
    # A shape from few pairs leaves some batches too deep or too large for it.
    padded = replace(PaddedPairs.of(pairs.select(range(40)), settings), pairs=numbered)
    layouts = []
    for rows in np.array_split(np.arange(len(pairs)), [*range(20, 260, 20), 257]):
        batches = network.make_batch(pairs, rows), network.make_batch(padded, rows).to(cpu, tables)
        losses = map(network.batch_loss, batches)
        torch.testing.assert_close(
            *(torch.autograd.grad(it, network.parameters()) for it in losses)
        )
        layouts.append(batches[1].layout)
    assert layouts[0] == layouts[1] != layouts[-1]


def test_a_step_that_runs_a_users_code_is_not_recorded(recipe):
    hooked, patched, stock = (network_and_batch(recipe)[0] for _ in range(3))
    hooked.head.register_forward_hook(print)
    patched.loss.target = lambda gold: gold
    assert [can_record(it) for it in (hooked, patched, stock)] == [False, False, True]


@on_a_gpu
def test_a_replay_has_its_own_batch_weights_and_dropout(recipe, device):
    (settings, pairs), network = recipe, network_and_batch(recipe)[0].to(device)
    network.encoder.accelerator = fused.states
    graphed, padded = GraphedLoss(network), PaddedPairs.of(pairs, settings)
    for frozen in True, False:
        network.head.requires_grad_(not frozen)
        weights = [it for it in network.parameters() if it.requires_grad]
        graphed.start_epoch()
        for step in range(5):
            batch = network.make_batch(padded, range(20 * step, 20 * step + 20))
            found = []
            for compute in graphed, network.batch_loss:
                torch.manual_seed(step)
                loss = compute(batch.to(weights[0].device))
                found.append([loss, *torch.autograd.grad(3 * loss, weights)])
            torch.testing.assert_close(*found, atol=1e-5, rtol=1e-3)
            weights[-1].data.mul_(1.1)
        assert len(graphed.recording.weights) == len(weights)


@on_a_gpu
def test_a_gpu_trains_the_cpus_network(recipe, device, tmp_path):
    """Without dropout, which each device draws in its own way."""

    def curve(on):
        settings, pairs = replace(recipe[0], max_epochs=3, dropout=0), recipe[1]
        make = trainers(tmp_path / on, on, accumulate_grad_batches=2, gradient_clip_val=1)
        trained = train_network(pairs, pairs, settings, 1, 5, 0, make, "net", ADAMW)
        return [list(row.values()) for row in trained.curve]

    np.testing.assert_allclose(curve(device), curve("cpu"), atol=2e-3)


@on_a_gpu
def test_a_deterministic_run_repeats_even_if_it_is_resumed(recipe, device, tmp_path):
    def weights(name, epochs=3):
        make = trainers(tmp_path, device, deterministic=True)
        settings, pairs = replace(recipe[0], max_epochs=3), recipe[1]
        limited = lambda _, __, callbacks: make(name, epochs, callbacks)  # noqa: E731
        return train_network(pairs, pairs, settings, 1, 5, 0, limited, name, ADAMW).state_dict()

    try:
        weights("resumed", epochs=1)
        torch.testing.assert_close(weights("resumed"), weights("whole"), rtol=0, atol=0)
    finally:
        torch.use_deterministic_algorithms(False)


@on_each_device
def test_the_public_module_gives_the_cpus_states(device):
    module, x, heads = treesim.TreeLSTM(3, 4), torch.randn(5, 3), torch.tensor([1, -1, 1, 2, -1])
    expected = module(x, heads)
    torch.testing.assert_close(module.to(device)(x.to(device), heads.to(device)).cpu(), expected)


@pytest.mark.parametrize(
    ("device", "precision"),
    [
        ("cpu", "32-true"),
        *(pytest.param("cuda", it, marks=GPU) for it in ("32-true", "bf16-mixed", "16-mixed")),
    ],
)
def test_training_learns_with_an_accelerator(recipe, device, precision, tmp_path):
    settings, pairs = recipe
    train, val = pairs.select(range(200)), pairs.select(range(200, 260))
    make = trainers(tmp_path, device, precision)
    module = train_network(train, val, replace(settings, max_epochs=4), 1, 5, 0, make, "net")
    trained = checked_copy(module.network, val)
    assert module.network.encoder.accelerator
    assert trained.probe is None
    pearson = np.corrcoef(trained.predict(val), val.gold)[0, 1]
    assert pearson > 0.5
    assert pearson == pytest.approx(max(it["net/val_pearson"] for it in module.curve), abs=0.01)


@pytest.mark.filterwarnings("ignore:.*worker processes")
def test_batches_that_are_made_ahead_train_the_same_network(recipe, tmp_path, monkeypatch):
    def weights(name):
        short, some = replace(recipe[0], max_epochs=2), recipe[1].select(range(50))
        return train_network(
            some, some, short, 1, 5, 0, trainers(tmp_path, "cpu"), name
        ).state_dict()

    expected = weights("in-turn")
    monkeypatch.setitem(datamodule.WORKERS, "cpu", 1)
    if find_spec("joblib"):  # as in a job of launcher=parallel
        loky = import_module("joblib.externals.loky.backend.context").get_context("loky")
        monkeypatch.setattr(multiprocessing.context._default_context, "_actual_context", loky)
    torch.testing.assert_close(weights("ahead"), expected, rtol=0, atol=0)


@on_a_gpu
@with_and_without_fusing
def test_a_step_never_waits_for_the_gpu(recipe, device, accelerator):
    network, batch = network_and_batch(recipe)
    network.to(device).encoder.accelerator = accelerator
    torch.cuda.set_sync_debug_mode("error")
    try:
        network.batch_loss(batch.to(network.points.device)).backward()
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert network.encoder.cell.child_forget.weight.grad.any()
