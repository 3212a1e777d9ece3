"""One wandb run for each job, when the user chose wandb."""

import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from omegaconf import DictConfig, OmegaConf
from requests.utils import get_netrc_auth

from treesim.errors import ConfigError

if TYPE_CHECKING:
    from wandb import Run

log = logging.getLogger(__name__)


@contextmanager
def tracked(config: DictConfig, folder: Path) -> Iterator["Run | None"]:
    """The job's wandb run, if any. It is closed even on failure, or the next job would join it."""
    if config.logger.name != "wandb":
        yield None
        return
    os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
    import wandb

    settings: Any = OmegaConf.to_container(config, resolve=True)
    mode: Any = config.logger.mode or os.environ.get("WANDB_MODE") or _default_mode()
    try:
        run = wandb.init(
            project=config.logger.project,
            entity=config.logger.entity,
            dir=folder,
            config=settings,
            mode=mode,
        )
    except (wandb.Error, ValueError) as error:
        raise ConfigError(f"wandb did not start ({error}). Try logger.mode=offline.") from error
    with run:
        yield run


def log_results(run: "Run | None", metrics: Mapping[str, Any]) -> None:
    if run is None:
        return
    for split in "val", "test":
        overall = dict(metrics[split] or {})
        for subset, row in {"": overall, **overall.pop("subsets", {})}.items():
            prefix = f"{split}/{subset}/" if subset else f"{split}/"
            run.summary.update({prefix + name: value for name, value in row.items()})
    run.summary.update({"data": metrics["data"], "notes": metrics["notes"]})


def _default_mode() -> str:
    host = os.environ.get("WANDB_BASE_URL", "https://api.wandb.ai")
    keys = ("WANDB_API_KEY", "WANDB_IDENTITY_TOKEN_FILE")
    if any(map(os.environ.get, keys)) or get_netrc_auth(host):
        return "online"
    log.info("Nobody is logged in to wandb, so this run is offline. `wandb sync` uploads it later.")
    return "offline"
