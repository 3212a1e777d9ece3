"""One self-contained file: a job's rows as data, and the script that shows them."""

import base64
import hashlib
import logging
from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from treesim.errors import DataError
from treesim.reports.pages import render_page
from treesim.reports.review.identity import identified
from treesim.runtime.atomic import atomic_file
from treesim.tables.write.writing import check_writable

log = logging.getLogger(__name__)

_SHARED = ["dom", "storage", "jobs", "decisions", "summary", "toolbar", "list", "download", "keys"]
_SHARED += ["notices"]


def check_page(path: Path, others: Iterable[str | Path | None]) -> None:
    """Refuse a page that cannot be written, before any work is done."""
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise DataError(f"The page cannot be named {path}. Name a file that ends in .html.")
    if any(Path(each).expanduser().resolve() == path.resolve() for each in others if each):
        raise DataError(f"{path} is also an input. Choose another name for the page.")
    check_writable(path)


def write_page(
    path: Path, kind: str, scripts: Sequence[str], data: Mapping[str, Any], **headings: object
) -> None:
    """The browser runs nothing but `scripts` and the shared ones. Each may have a style sheet."""
    folder, names = files("treesim.reports") / "templates" / "review", [*_SHARED, *scripts]
    script = "".join((folder / f"{name}.js").read_text("utf-8") for name in names)
    sheets = [f"review/{name}.css" for name in names if (folder / f"{name}.css").is_file()]
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    rows, job = identified(data["rows"], data["others"])
    job |= {"kind": kind, "title": headings["title"]}
    data = {**data, "rows": rows, "job": job, "stem": path.stem}
    page = render_page(
        "review/page.html", data=data, script=script, script_hash=digest, sheets=sheets, **headings
    )
    with atomic_file(path) as draft:
        draft.write_bytes(page.encode())
    log.info("Wrote the page %s.", path)
