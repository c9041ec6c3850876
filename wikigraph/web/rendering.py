"""Fills the templates. Every value is escaped, so titles stay text."""

import math
from functools import cache
from importlib import resources
from typing import Any
from urllib.parse import urlencode

import jinja2

from wikigraph.errors import counted
from wikigraph.query.alternatives import literal
from wikigraph.web import charts
from wikigraph.web.live_wiki import LiveWiki
from wikigraph.web.map_keys import swatch_of_topic
from wikigraph.web.rules import About, Rules
from wikigraph.web.table_columns import ShownColumn, added_value, left_out_on_a_phone, plain_value

_ORDINAL_ENDINGS = {1: "st", 2: "nd", 3: "rd"}


def render(template: str, about: About, **values: Any) -> str:
    return _environment().get_template(template).render(about=about, live=LiveWiki(about), rules=Rules(about), **values)


@cache
def static(name: str) -> str:
    """The text of a file in static/."""
    return resources.files(__package__).joinpath("static", name).read_text("utf-8")


@cache
def static_names() -> list[str]:
    """The files in static/ and in its folder map/."""
    folder = resources.files(__package__).joinpath("static")
    names = [file.name for file in folder.iterdir() if file.is_file()]
    return names + [f"map/{file.name}" for file in folder.joinpath("map").iterdir()]


def address(path: str, *given: dict[str, Any], **more: Any) -> str:
    """An address in the explorer. A later parameter replaces an earlier one, and one that is unset is left out."""
    merged: dict[str, Any] = {}
    for parameters in (*given, more):
        merged |= parameters
    set_values = {name: 1 if value is True else value for name, value in merged.items() if value}
    query = urlencode(set_values, doseq=True)
    return f"{path}?{query}" if query else path


def number(value: float | None) -> str:
    """A count in full, and a rank to three digits or its whole part."""
    if isinstance(value, int):  # A count of chains can be too large for a float.
        return f"{value:,}"
    if value is None or math.isnan(value):
        return "–"
    return f"{value:,.0f}" if 99.95 <= abs(value) < 1e15 else f"{value:#.3g}"


def ordinal(count: int) -> str:
    is_teen = 11 <= count % 100 <= 13
    ending = "th" if is_teen else _ORDINAL_ENDINGS.get(count % 10, "th")
    return f"{count:,}{ending}"


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {
        "number": number,
        "counted": counted,
        "ordinal": ordinal,
        "added_value": added_value,
        "plain_value": plain_value,
        "literal": literal,
    }
    environment.globals |= {
        "address": address,
        "static_names": static_names,
        "layout": charts,
        "swatch_of_topic": swatch_of_topic,
        "column": ShownColumn,
        "left_out_on_a_phone": left_out_on_a_phone,
    }
    return environment
