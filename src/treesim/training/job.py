"""What Hydra knows of the running job."""

import re
from pathlib import Path

from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig, ListConfig, OmegaConf

from treesim.runtime.versions import installed_versions

RELEASE = installed_versions(["treesim"]).get("treesim", "not installed")
_PACKAGE = Path(__file__).parents[1]
# A wheel holds conf/ inside the package, and a checkout holds it beside src/.
CONFIG_FOLDER = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parents[1] / "conf"

# ${lookup:KEY,{a: 1, b: 2},OTHERWISE} lets a recipe's default follow the data.
OmegaConf.register_new_resolver(
    "lookup", lambda key, table, otherwise: table.get(key, otherwise), replace=True
)


def job_name() -> str:
    """The overrides that set this job apart from the rest of its sweep, or from the defaults."""
    return HydraConfig.get().job.override_dirname


def in_sweep() -> bool:
    return HydraConfig.get().mode == RunMode.MULTIRUN


def job_folder(config: DictConfig) -> Path:
    folder = HydraConfig.get().runtime.output_dir if in_sweep() else config.output_dir
    return Path(str(folder)).expanduser()


def listed(value: object) -> list[str]:
    """A setting that takes one value, a list or null."""
    values = list(value) if isinstance(value, list | ListConfig) else [value]
    return [str(each) for each in values if each is not None]


def given_keys(sign: str = "") -> list[str]:
    """The keys that the command line sets, or only those that it marks with `sign`."""
    overrides = HydraConfig.get().overrides.task
    return [each.lstrip("+~").split("=")[0] for each in overrides if each.startswith(sign)]


def was_given(key: str) -> bool:
    """Whether the command line sets `key`, or anything under it, or a mapping that holds it."""
    for override in HydraConfig.get().overrides.task:
        given, _, value = override.lstrip("+~").partition("=")
        holds = key.startswith(f"{given}.") and re.search(rf"[{{,]\s*{key.split('.')[-1]}:", value)
        if holds or f"{given}.".startswith(f"{key}."):
            return True
    return False
