"""Self-contained HTML pages, from the templates that extend `templates/base.html`."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from treesim.runtime.console import inert


def render_page(template: str, **values: object) -> str:
    """Every value is escaped. The filter `inert` also spells out control codes."""
    return _environment().get_template(template).render(**values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("treesim.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["inert"] = inert
    return environment
