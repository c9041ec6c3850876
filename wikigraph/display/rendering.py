"""Fills the templates. Every value is escaped, so titles stay text."""

import math
import re
from functools import cache
from importlib import resources
from typing import Any
from urllib.parse import quote, urlencode

import jinja2

from wikigraph.display import charts
from wikigraph.store.manifest import Manifest


def render(template: str, manifest: Manifest, **values: Any) -> str:
    return _environment().get_template(template).render(about=manifest, live=LiveWiki(manifest), **values)


@cache
def static(name: str) -> str:
    return resources.files(__package__).joinpath("static", name).read_text("utf-8")


class LiveWiki:
    """Addresses on the wiki itself. The dump names that, so anything but a web address is ignored."""

    def __init__(self, manifest: Manifest) -> None:
        found = re.match(
            r"https?://([\w.:-]+)(?:/[\w./-]*?)??(?:/wiki/|/index\.php(?:/|\?title=))", manifest["address"] or ""
        )
        self.host, self._prefix = (found[1], found[0]) if found else ("", "")
        self._is_exact = manifest["rules"].get("links") != "simple"

    def __bool__(self) -> bool:
        return bool(self.host)

    def page(self, title: str) -> str:
        """The simple rules lose the case of titles, which the wiki's search forgives."""
        return self._prefix + quote(title.replace(" ", "_"), safe=":/(),'") if self._is_exact else self.search(title)

    def search(self, text: str) -> str:
        return f"{self._prefix}Special:Search{'&' if '?' in self._prefix else '?'}search={quote(text, safe='')}"


def address(path: str, *given: dict[str, Any], **more: Any) -> str:
    """One in the explorer. Parameters that are unset are left out."""
    merged = {name: value for each in (*given, more) for name, value in each.items()}
    query = urlencode({name: int(value) if value is True else value for name, value in merged.items() if value})
    return f"{path}?{query}" if query else path


def number(value: float | None) -> str:
    """A count in full, and a rank to three digits or its whole part."""
    if value is None or math.isnan(value):
        return "–"
    return f"{value:,.0f}" if isinstance(value, int) or 99.95 <= abs(value) < 1e15 else f"{value:#.3g}"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def ordinal(count: int) -> str:
    return f"{count:,}{'th' if 11 <= count % 100 <= 13 else {1: 'st', 2: 'nd', 3: 'rd'}.get(count % 10, 'th')}"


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
    environment.filters |= {"number": number, "counted": counted, "ordinal": ordinal}
    environment.globals |= {"address": address, "layout": charts}
    return environment
