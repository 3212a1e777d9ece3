"""What gives parses and word vectors: spaCy's large one, our small one, or a user's."""

import importlib.util
import json
import logging
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from treesim.errors import ResourceError, ResourceUnavailableError
from treesim.resources.cache import build_once, cache_dir
from treesim.resources.download import announce_download, download, reason, verify

log = logging.getLogger(__name__)

RANDOM_VECTORS = "random"
# spaCy's code for a pipeline that reads any language.
ANY_LANGUAGE = "xx"


@dataclass(frozen=True)
class OwnPipeline:
    """A user's choice of parser, vectors or trees. It is equal to another only if its files are."""

    name: str  # large, small, a package or a folder; "" if nothing of a pipeline is used
    folder: str = ""  # this and `identity` are a spaCy pipeline's, other than the large one's
    identity: str = ""
    language: str = "en"
    english_labels: bool = True  # the tags and relations that the English rules read
    entities: bool = True
    vectors: str | None = None  # a file or RANDOM_VECTORS, in place of the pipeline's
    vectors_sha256: str = ""
    # CoNLL-U files and their hashes, in place of the parser. A model that is given none has ().
    trees: tuple[tuple[str, str], ...] | None = None

    @property
    def package(self) -> str:
        return self.identity.partition("-")[0]


Pipeline = Literal["large", "small"] | OwnPipeline
# Saved models need these very files, so a rebuilt one must get a name and a folder of its own.
SMALL_FOLDER = Path(__file__).parents[1] / "pipelines" / "small"

NAME = "en_core_web_lg"
VERSION = "3.8.0"
FOLDER = f"{NAME}-{VERSION}"
SIZE = 400_000_000
RELEASE_URL = (
    f"https://github.com/explosion/spacy-models/releases/download/{FOLDER}/{FOLDER}.tar.gz"
)
# As conda-forge's recipe for the same release pins it.
RELEASE_SHA256 = "7a3c89f3243950000a102c5f124277bbbde2dec467d548eee28b23bd1938ed62"
_REMEDY = (
    f"Check the connection and try again, run `python -m spacy download {NAME}`, or set "
    "TREESIM_PIPELINE to a folder that holds the pipeline. The model `fast` needs no download."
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
    build_once(cached, lambda: _install(cached))
    return cached


def pipeline_identity(pipeline: Pipeline = "large") -> str:
    """The name and version by which caches and saved models refer to the pipeline."""
    if not isinstance(pipeline, OwnPipeline):
        folder = SMALL_FOLDER if pipeline == "small" else pipeline_folder()
        return _identity_in(folder / "meta.json")
    own = pipeline.identity or (pipeline.name and pipeline_identity(_built_in(pipeline)))
    parser = own if pipeline.trees is None else "CoNLL-U"
    vectors = pipeline.vectors_sha256[:12] or pipeline.vectors or own
    return parser if parser == vectors else f"{parser} with the vectors {vectors}"


def parser_source(pipeline: Pipeline) -> Pipeline:
    """`large` or `small` if that one parses for `pipeline`, and else `pipeline` itself."""
    if isinstance(pipeline, OwnPipeline) and not pipeline.folder and pipeline.trees is None:
        return _built_in(pipeline)
    return pipeline


def vectors_source(pipeline: Pipeline) -> Pipeline:
    """The same for its word vectors."""
    if isinstance(pipeline, OwnPipeline) and not (pipeline.folder or pipeline.vectors):
        return _built_in(pipeline)
    return pipeline


def pipeline_language(pipeline: Pipeline) -> str:
    return pipeline.language if isinstance(pipeline, OwnPipeline) else "en"


def has_english_labels(pipeline: Pipeline) -> bool:
    return not isinstance(pipeline, OwnPipeline) or pipeline.english_labels


def given_trees(pipeline: Pipeline) -> tuple[tuple[str, str], ...] | None:
    return pipeline.trees if isinstance(pipeline, OwnPipeline) else None


def _built_in(pipeline: OwnPipeline) -> Pipeline:
    return "small" if pipeline.name == "small" else "large"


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
            except subprocess.CalledProcessError:
                faults.append("micromamba could not get it from conda-forge")
            except OSError as error:
                faults.append(reason(error))
    raise ResourceUnavailableError(
        f"Could not install spaCy's {FOLDER} ({'; '.join(faults)}). {_REMEDY}"
    )


def _from_conda_forge(scratch: Path) -> Path:
    """micromamba retries by itself, and checks the package against the channel's SHA-256."""
    prefix = scratch / "prefix"
    command = ["micromamba", "create", "--yes", "--no-deps", "--prefix", str(prefix)]
    command += ["--override-channels", "--channel", "conda-forge", f"spacy-model-{NAME}={VERSION}"]
    progress = sys.stderr if sys.stderr.isatty() else subprocess.DEVNULL
    command += [] if sys.stderr.isatty() else ["--quiet"]
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL, stdout=progress)
    return prefix / NAME / FOLDER


def _from_release(scratch: Path) -> Path:
    download(RELEASE_URL, archive := scratch / "release.tar.gz", SIZE)
    verify(archive, RELEASE_SHA256, RELEASE_URL, _REMEDY)
    shutil.unpack_archive(archive, scratch)
    return scratch / FOLDER / NAME / FOLDER


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    try:
        log.info("Parser: %s", pipeline_identity())
    except ResourceError as fault:
        raise SystemExit(f"error: {fault}") from None
