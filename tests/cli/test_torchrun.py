"""Two real processes under torchrun, on loopback."""

import csv
import os
import runpy
import socket
import subprocess
import sys

import pytest

import treesim
from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.runtime import ranks
from treesim.tasks.score import rows


def torchrun(*arguments):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    launcher = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    meeting = ["--master-addr=127.0.0.1", f"--master-port={port}", "--local-addr=127.0.0.1"]
    command = [*launcher, *meeting, "-m", "treesim", *map(str, arguments)]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"}
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=600)


def test_two_ranks_finish_one_process_s_job_with_the_same_output(tmp_path, fast, monkeypatch):
    # Four batches, the last short. The first is done already, so rank 1 sits out one turn.
    pairs, table = load_benchmark("sample").train[:41], tmp_path / "pairs.csv"
    lines = [[n, pairs[n % 41].first, "" if n % 8 else pairs[n % 37].second] for n in range(6033)]
    with table.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["id", "first", "second"], *lines])
    whole, output = tmp_path / "whole.csv", tmp_path / "out.csv"
    treesim.score_file(table, whole, model=fast)
    compute = rows.score_batch

    def only_the_first(scorer, batch):
        monkeypatch.setattr(rows, "score_batch", None)
        return compute(scorer, batch)

    monkeypatch.setattr(rows, "score_batch", only_the_first)
    with pytest.raises(TypeError):
        treesim.score_file(table, output, model=fast)

    done = torchrun("score", table, "-o", output, "--model", "fast")
    assert done.returncode == 0, done.stderr
    assert output.read_bytes() == whole.read_bytes()
    for message in "Resuming", "5,278 of the rows have no score", "Wrote 6,033 rows":
        assert done.stderr.count(message) == 1
    assert set(tmp_path.iterdir()) == {table, whole, output}


@pytest.fixture
def second_rank(monkeypatch):
    monkeypatch.setenv("RANK", "1")
    monkeypatch.setenv("WORLD_SIZE", "2")
    monkeypatch.delenv("MASTER_ADDR", raising=False)
    monkeypatch.setattr(ranks, "_launched", ranks.Ranks())


def test_other_commands_refuse_to_run_once_on_each_rank(second_rank, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["treesim", "dedupe", "texts.csv"])
    with pytest.raises(SystemExit, match="Only score and train"):
        runpy.run_module("treesim", run_name="__main__")


def test_the_library_leaves_a_caller_s_ranks_alone(second_rank, tmp_path, fast):
    (tmp_path / "own.csv").write_text("first,second\nA dog runs.,A dog is running.\n")
    treesim.score_file(tmp_path / "own.csv", tmp_path / "out.csv", model=fast)
    assert "similarity" in (tmp_path / "out.csv").read_text()
