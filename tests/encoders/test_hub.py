import logging
from types import SimpleNamespace

import huggingface_hub
import pytest

from treesim.encoders.hub import KNOWN_SIZES, find_pretrained
from treesim.errors import ResourceUnavailableError
from treesim.resources.model_folder import SHIPPED, find_model, read_index


def test_a_caller_without_logging_hears_the_size_before_the_download(monkeypatch, tmp_path, capsys):
    heard = []

    def snapshot_download(name, local_files_only=False, dry_run=False, **_):
        if local_files_only:
            raise FileNotFoundError
        if dry_run:
            sizes = {90_000_000: True, 2_000_000: True, 50_000_000: False}
            return [SimpleNamespace(file_size=n, will_download=new) for n, new in sizes.items()]
        heard.append(capsys.readouterr())
        return tmp_path

    monkeypatch.setattr(huggingface_hub, "snapshot_download", snapshot_download)
    monkeypatch.setattr(logging.getLogger("treesim"), "handlers", [])
    monkeypatch.setattr(logging.getLogger("treesim"), "propagate", False)
    assert find_pretrained("someone/new", None).folder == tmp_path
    assert heard == [("", "Downloading the model someone/new from Hugging Face (92 MB), once.\n")]


def test_offline_and_uncached_names_the_remedy(monkeypatch):
    def refuse(name, **_):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "snapshot_download", refuse)
    with pytest.raises(ResourceUnavailableError, match=r"ConnectionError.*`fast`"):
        find_pretrained("someone/absent", None)
    with pytest.raises(ResourceUnavailableError, match=r"deberta-v3-base, a download of 750 MB"):
        find_pretrained("cross-encoder/nli-deberta-v3-base", "0" * 40)


def test_every_shipped_models_download_has_a_known_size():
    for name in SHIPPED:
        for family in read_index(find_model(name))["features"].values():
            if "model" in family:
                folder = find_pretrained(family["model"], family["revision"]).folder
                size = (folder / "model.safetensors").stat().st_size
                assert KNOWN_SIZES[family["model"]] == pytest.approx(size, rel=0.05)
