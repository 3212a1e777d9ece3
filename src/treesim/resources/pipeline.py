"""The pipelines that give parses and word vectors: spaCy's large one, and our own small one."""

import importlib.util
import json
import logging
import os
import shutil
import subprocess
import tarfile
import tempfile
from functools import cache
from pathlib import Path
from typing import Literal

from filelock import FileLock

from treesim.errors import ResourceError, ResourceUnavailableError
from treesim.resources.cache import cache_dir
from treesim.resources.download import announce_download

log = logging.getLogger(__name__)

Pipeline = Literal["large", "small"]
# Saved models need these very files, so a rebuilt one must get a name and a folder of its own.
SMALL_FOLDER = Path(__file__).parents[1] / "pipelines" / "small"

NAME = "en_core_web_lg"
VERSION = "3.8.0"
FOLDER = f"{NAME}-{VERSION}"
SIZE = 400_000_000
RELEASE_URL = (
    f"https://github.com/explosion/spacy-models/releases/download/{FOLDER}/{FOLDER}.tar.gz"
)


def pipeline_folder() -> Path:
    """The large one's: TREESIM_PIPELINE, else the installed package, else the cached copy."""
    if configured := os.environ.get("TREESIM_PIPELINE"):
        if not (Path(configured) / "config.cfg").is_file():
            raise ResourceError(
                f"TREESIM_PIPELINE names {configured}, which is not a spaCy pipeline. "
                "Name the folder that holds config.cfg, or unset the variable."
            )
        return Path(configured)
    package = importlib.util.find_spec(NAME)
    if package and package.origin and (installed := Path(package.origin).parent / FOLDER).is_dir():
        return installed
    cached = cache_dir("pipelines") / FOLDER
    if not cached.is_dir():
        with FileLock(f"{cached}.lock"):
            if not cached.is_dir():
                _install(cached)
    return cached


def pipeline_identity(pipeline: Pipeline = "large") -> str:
    """The name and version by which caches and saved models refer to the pipeline."""
    return _identity_in((SMALL_FOLDER if pipeline == "small" else pipeline_folder()) / "meta.json")


@cache
def _identity_in(path: Path) -> str:
    try:
        meta = json.loads(path.read_text(encoding="utf-8"))
        return f"{meta['lang']}_{meta['name']}-{meta['version']}"
    except (OSError, ValueError, KeyError) as error:
        raise ResourceError(
            f"The spaCy pipeline in {path.parent} is damaged ({error}). Delete or reinstall it."
        ) from error


def _install(destination: Path) -> None:
    announce_download(f"the English parser, spaCy's {FOLDER}, into {destination.parent}", SIZE)
    installers = [_from_conda_forge] if shutil.which("micromamba") else []
    faults = []
    for install in [*installers, _from_release]:
        with tempfile.TemporaryDirectory(dir=destination.parent) as scratch:
            try:
                install(Path(scratch)).rename(destination)
                return
            except (OSError, EOFError, tarfile.TarError, subprocess.CalledProcessError) as error:
                faults.append(str(error))
    raise ResourceUnavailableError(
        f"Could not install spaCy's {FOLDER} ({'; '.join(faults)}). Run "
        f"`python -m spacy download {NAME}`, or set TREESIM_PIPELINE to a folder that holds it."
    )


def _from_conda_forge(scratch: Path) -> Path:
    prefix = scratch / "prefix"
    command = ["micromamba", "create", "--yes", "--quiet", "--no-deps", "--prefix", str(prefix)]
    command += ["--override-channels", "--channel", "conda-forge", f"spacy-model-{NAME}={VERSION}"]
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    return prefix / NAME / FOLDER


def _from_release(scratch: Path) -> Path:
    import pooch

    pooch.retrieve(
        RELEASE_URL, None, path=scratch, processor=pooch.Untar(extract_dir="."), progressbar=True
    )
    return scratch / FOLDER / NAME / FOLDER


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    try:
        log.info("Parser: %s", pipeline_identity())
    except ResourceError as fault:
        raise SystemExit(f"error: {fault}") from None
