import json
import struct

import pytest
from wandb.proto.wandb_internal_pb2 import Record

BLOCK, HEADER = 32768, 7


def read_wandb_records(path):
    """An offline run is a LevelDB log: blocks of chunks, which join into protobuf records."""
    data, position, pending = path.read_bytes(), HEADER, b""
    while position + HEADER <= len(data):
        if (left := BLOCK - position % BLOCK) < HEADER:
            position += left
            continue
        _checksum, size, kind = struct.unpack_from("<IHB", data, position)
        pending += data[position + HEADER : position + HEADER + size]
        position += HEADER + size
        if kind in (1, 4):  # a whole record, or its last chunk
            yield Record.FromString(pending)
            pending = b""


def values(items):
    return {item.key or ".".join(item.nested_key): json.loads(item.value_json) for item in items}


def test_a_sweep_gives_each_job_a_folder_and_an_offline_wandb_run(command, tmp_path):
    sweep = ["train", "-m", "model=treelstm", "data=sample", "seed=0,1", "logger=wandb"]
    sweep += [f"output_dir={tmp_path}", "model.features.treelstm.network.max_epochs=2"]
    command(*sweep)
    for seed in 0, 1:
        (path,) = (tmp_path / str(seed)).glob("wandb/offline-run-*/*.wandb")
        records = list(read_wandb_records(path))
        config = values(item for record in records for item in record.run.config.update)
        summary = values(item for record in records for item in record.summary.update)
        history = [values(record.history.item) for record in records]
        metrics = json.loads((tmp_path / str(seed) / "metrics.json").read_text())
        assert config["seed"] == seed
        assert summary["test/pearson"] == metrics["test"]["pearson"]
        assert summary["test/captions/n"] == 20
        assert sum("treelstm/val_pearson" in step for step in history) == 2
        assert any(record.HasField("exit") for record in records)
    with pytest.raises(SystemExit, match="already holds a sweep"):
        command(*sweep)
