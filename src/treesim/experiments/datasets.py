"""From the `data` config to a data set."""

import logging

from omegaconf import DictConfig, OmegaConf, open_dict

from treesim.data.benchmarks import load_benchmark
from treesim.data.files import load_files
from treesim.data.pairs import Dataset
from treesim.errors import ResourceUnavailableError
from treesim.experiments.launch import CONFIG_FOLDER, in_sweep, was_given

log = logging.getLogger(__name__)


def load_data(config: DictConfig) -> Dataset:
    if config.name != "file":
        return load_benchmark(config.name)
    columns = OmegaConf.to_container(config, resolve=True)["columns"]  # type: ignore
    return load_files(
        config.train,
        config.val,
        config.test,
        config.low,
        config.high,
        columns,
        config.domain_column,
    )


def load_or_fall_back(config: DictConfig) -> tuple[Dataset, str | None]:
    """The data set, and the name of the benchmark that the sample replaces, if it does.

    A fall-back changes `config.data`, so that the recipe and the saved config follow it.
    """
    try:
        return load_data(config.data), None
    except ResourceUnavailableError as error:
        if was_given("data") or in_sweep() or not config.model.get("sample_fallback"):
            raise
        wanted = config.data.name
        log.warning("%s\n%s", fallback_note(wanted), error)
        with open_dict(config):
            config.data = OmegaConf.load(CONFIG_FOLDER / "data" / "sample.yaml")
        return load_data(config.data), wanted


def fallback_note(wanted: str) -> str:
    return f"USING THE BUILT-IN SAMPLE, because {wanted} could not be fetched."


def data_notes(data: Dataset) -> list[str]:
    """What a reader of the results should know about the data."""
    notes = []
    if data.name == "sample":
        notes.append(
            "The sample is small and model-labelled: these figures do not measure quality."
        )
    if data.overlap_removed:
        notes.append(f"{data.overlap_removed:,} training pairs were held-out pairs, and removed.")
    if data.overlap_kept:
        notes.append(
            f"{data.overlap_kept:,} training pairs are also test pairs, and stay in: "
            "this is the published split."
        )
    return notes
