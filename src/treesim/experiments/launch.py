"""Starting a job under Hydra, with one-line errors in place of tracebacks."""

import os
import sys
from collections.abc import Callable
from contextlib import nullcontext
from functools import wraps
from pathlib import Path
from typing import Any

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException, MissingConfigException, OverrideParseException
from hydra.experimental.callback import Callback
from hydra.types import RunMode
from omegaconf import DictConfig
from omegaconf.errors import OmegaConfBaseException

from treesim.errors import ConfigError
from treesim.reports.console import clean_exit

_PACKAGE = Path(__file__).parents[1]
# A wheel holds conf/ inside the package, and a checkout holds it beside src/.
CONFIG_FOLDER = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parents[1] / "conf"


def launch(job: Callable[[DictConfig], Any], config_name: str) -> None:
    """Run `job` once, or once for each point of a sweep, as the command line asks."""
    # Otherwise Hydra prints every exception itself, traceback and all.
    os.environ["HYDRA_FULL_ERROR"] = "1"

    @wraps(job)
    def guarded(config: DictConfig) -> Any:
        # In a sweep the fault goes to Hydra, which finishes the other jobs and names this one.
        with nullcontext() if in_sweep() else clean_exit():
            return job(config)

    with clean_exit():
        try:
            hydra.main(str(CONFIG_FOLDER), config_name, version_base="1.3")(guarded)()
        except OverrideParseException as error:
            raise ConfigError(
                f"Cannot read the setting {error.override!r}. Write key=value, and put a value "
                "with unusual characters in quotes, as in \"key='a=b (c)'\"."
            ) from error
        except MissingConfigException as error:
            choices = f" Choose from: {', '.join(error.options)}." if error.options else ""
            raise ConfigError(f"There is no config {error.missing_cfg_file!r}.{choices}") from error
        except (HydraException, OmegaConfBaseException) as error:
            message = str(error).split("\n    full_key")[0].replace("\n", " ").rstrip(". ")
            raise ConfigError(f"{message}. Run with --help to see the settings.") from error


def in_sweep() -> bool:
    return HydraConfig.get().mode == RunMode.MULTIRUN


def job_folder(config: DictConfig) -> Path:
    folder = HydraConfig.get().runtime.output_dir if in_sweep() else config.output_dir
    return Path(str(folder)).expanduser()


def was_given(key: str) -> bool:
    """Whether the command line sets `key` or anything under it."""
    keys = (override.lstrip("+~").split("=")[0] for override in HydraConfig.get().overrides.task)
    return any(given.split(".")[0] == key for given in keys)


class ProtectSweep(Callback):
    """Hydra writes into a sweep's folder before any job can object."""

    def on_multirun_start(self, config: DictConfig, **kwargs: Any) -> None:
        folder = Path(config.hydra.sweep.dir)
        if (folder / "multirun.yaml").exists() and not config.overwrite:
            # Hydra would turn an ordinary exception into a warning and go on.
            sys.exit(
                f"error: {folder} already holds a sweep. "
                "Set another output_dir, or add overwrite=true to replace it."
            )
