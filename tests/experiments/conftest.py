import pytest

from treesim.experiments import run_folder


@pytest.fixture
def no_plots(monkeypatch):
    """Drawing is the slowest part of a small run."""
    monkeypatch.setattr(run_folder, "write_plots", lambda *_: None)
