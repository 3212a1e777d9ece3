"""The start and end of a sweep: guard its folder, then write its report and list its failures."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, ClassVar

from filelock import FileLock, Timeout
from hydra.experimental.callback import Callback
from omegaconf import DictConfig, OmegaConf

from treesim.errors import ConfigError, TreesimError
from treesim.experiments.sweep_jobs import ERROR, OVERRIDES
from treesim.experiments.sweep_plan import FULL_RECIPE, check_keys, grid_names, named_paths, settle
from treesim.reports.console import show_messages

log = logging.getLogger(__name__)


class Sweep:
    """Holds the sweep's folder, into which Hydra would write before any job could object."""

    def __init__(self, config: DictConfig) -> None:
        self.folder = settle(config)
        self.trains = config.hydra.job.config_name == "train"
        self.baseline = f"without={FULL_RECIPE}" if "without" in config else None
        if (self.folder / "config.yaml").exists():
            raise ConfigError(f"{self.folder} holds a single run. Set another output_dir.")
        check_keys(config)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.lock = FileLock(self.folder / ".lock", blocking=False)
        try:
            self.lock.acquire()
        except Timeout:
            raise ConfigError(
                f"Another run is writing to {self.folder}. Set another output_dir."
            ) from None
        try:
            self._make_way(config)
        except BaseException:
            self.lock.release()
            raise
        self.earlier = self._jobs()
        OmegaConf.save(config, self.folder / "multirun.yaml")  # which only the grid sweeper writes

    def started(self) -> list[Path]:
        return [job for job, stamp in self._jobs().items() if self.earlier.get(job) != stamp]

    def finish(self, stopped_by: Exception | None = None) -> None:
        """Write the report, and raise an error that lists the jobs that failed, if any did."""
        started = self.started()
        if left := [job.name for job in self.earlier if job not in started]:
            log.warning("These jobs are left from an earlier attempt: %s", ", ".join(left))
        faults = self._failures(started)
        # A search with no result stops with a complaint of its own, which adds nothing.
        if stopped_by and not all((job / ERROR).exists() for job in started):
            cause = str(stopped_by).strip().split("\n")[0]
            faults.append(f"The sweep stopped early. {type(stopped_by).__name__}: {cause}")
        if self.trains and any((job / "metrics.json").exists() for job in self._jobs()):
            try:
                self._report()
            except TreesimError as error:
                faults.append(f"No report was written. {error}")
        if faults:
            raise TreesimError("\n".join(faults))

    def _failures(self, jobs: list[Path]) -> list[str]:
        reasons = {job: reason for job in jobs if (reason := _reason(job))}
        if len(reasons) == len(jobs) > 1 and len(set(reasons.values())) == 1:
            return [f"All {len(jobs)} jobs in {self.folder} failed: {reasons[jobs[0]]}"]
        lines = [f"{len(reasons)} of {len(jobs)} jobs in {self.folder} failed:"] if reasons else []
        for job, reason in reasons.items():
            settings = f" ({name})" if (name := _name(job)) else ""
            lines.append(f"  job {job.name}{settings}: {reason}")
        return lines

    def _jobs(self) -> dict[Path, int]:
        """Each job's folder, and when the job last started."""
        marks = self.folder.glob(f"*/{OVERRIDES}")
        ordered = sorted(marks, key=lambda mark: (len(str(mark)), mark))
        return {mark.parent: mark.stat().st_mtime_ns for mark in ordered}

    def _make_way(self, config: DictConfig) -> None:
        jobs = self._jobs()
        if jobs and config.overwrite:
            for line, path in named_paths(config):
                if any(path.is_relative_to(job.resolve()) for job in jobs):
                    raise ConfigError(
                        f"{line} names what this sweep would replace. Set another output_dir."
                    )
            for folder in filter(Path.is_dir, [*jobs, self.folder / "report"]):
                shutil.rmtree(folder)
            (self.folder / "optimization_results.yaml").unlink(missing_ok=True)
        elif jobs and config.get("resume"):
            for number, name in enumerate(grid_names(config)):
                job = self.folder / str(number)
                if job in jobs and (job / "metrics.json").exists() and _name(job) != name:
                    raise ConfigError(
                        f"Job {number} in {self.folder} ran {_name(job)}, and would now run "
                        f"{name}. Resume with the earlier values, or set another output_dir."
                    )
        elif jobs:
            resume = "resume=true to continue it, or " if self.trains else ""
            raise ConfigError(
                f"{self.folder} already holds a sweep. "
                f"Set another output_dir, or add {resume}overwrite=true to replace it."
            )

    def _report(self) -> None:
        from treesim.reports.sweep_report import write_report

        if self.baseline:
            with suppress(TreesimError):  # the whole recipe failed, or has several rows
                return write_report(self.folder, self.baseline)
        write_report(self.folder)


def _name(job: Path) -> str:
    return (job / OVERRIDES).read_text(encoding="utf-8").strip()


def _reason(job: Path) -> str | None:
    if (job / ERROR).exists():
        return (job / ERROR).read_text(encoding="utf-8").strip()
    return None if (job / "metrics.json").exists() else "It has not finished."


class WatchSweep(Callback):
    """Hydra turns a callback's exceptions into warnings, so these go round it, to `watching`."""

    running: ClassVar[Sweep | None] = None

    def on_multirun_start(self, config: DictConfig, **kwargs: Any) -> None:
        show_messages()
        # The search's remarks on a failed trial hide the real reason, which the job gives.
        logging.getLogger("hydra_plugins").setLevel(logging.CRITICAL)
        try:
            WatchSweep.running = Sweep(config)
        except Exception as error:
            raise _Escape(error) from None

    def on_multirun_end(self, config: DictConfig, **kwargs: Any) -> None:
        assert self.running is not None
        try:
            self.running.finish()
        except Exception as error:
            raise _Escape(error) from None


class _Escape(BaseException):
    """Carries an exception past Hydra."""


@contextmanager
def watching() -> Iterator[None]:
    """Surrounds Hydra, which calls no callback when a launcher or sweeper raises an exception."""
    try:
        yield
    except _Escape as escape:
        raise escape.args[0] from None
    except Exception as error:
        if WatchSweep.running and WatchSweep.running.started():
            WatchSweep.running.finish(stopped_by=error)
        raise
    finally:
        if WatchSweep.running:
            WatchSweep.running.lock.release()
        WatchSweep.running = None
