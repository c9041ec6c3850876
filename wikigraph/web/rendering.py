"""Fills the templates. Every value is escaped, so titles stay text."""

import math
import re
from functools import cache
from importlib import resources
from typing import Any
from urllib.parse import quote, urlencode

import jinja2

from wikigraph.store.manifest import Manifest
from wikigraph.web import charts
from wikigraph.web.rules import Rules


def render(template: str, manifest: Manifest, **values: Any) -> str:
    common = {"about": manifest, "live": LiveWiki(manifest), "rules": Rules(manifest)}
    return _environment().get_template(template).render(**common, **values)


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
        self._are_tables = manifest["rules"].get("links") == "sql"
        self._namespaces = manifest["rules"].get("namespaces", [0])

    def __bool__(self) -> bool:
        return bool(self.host)

    def page(self, title: str, namespace: int | None = None) -> str:
        """Its address, or nothing if that is not known."""
        if not self.host or self._lacks_its_prefix(title, namespace):
            return ""
        if not self._is_exact:  # The simple rules lose the case of titles, which the wiki's search forgives.
            return self.search(title)
        return self._prefix + quote(title.replace(" ", "_"), safe=":/(),'")

    def search(self, text: str) -> str:
        return f"{self._prefix}Special:Search{'&' if '?' in self._prefix else '?'}search={quote(text, safe='')}"

    def _lacks_its_prefix(self, title: str, namespace: int | None) -> bool:
        """SQL tables do not name their namespaces, so without siteinfo a title starts with a number, as in 100:Art."""
        numbered = re.match("([1-9][0-9]{0,9}):(?! )", title)
        if not self._are_tables or not numbered:
            return False
        if namespace is not None:
            return namespace == int(numbered[1])
        return self._namespaces == "all" or int(numbered[1]) in self._namespaces


def address(path: str, *given: dict[str, Any], **more: Any) -> str:
    """One in the explorer. Parameters that are unset are left out."""
    merged = {name: value for each in (*given, more) for name, value in each.items()}
    given_values = {name: int(value) if value is True else value for name, value in merged.items() if value}
    query = urlencode(given_values, doseq=True)
    return f"{path}?{query}" if query else path


def number(value: float | None) -> str:
    """A count in full, and a rank to three digits or its whole part."""
    if isinstance(value, int):  # A count of chains can be too large for a float.
        return f"{value:,}"
    if value is None or math.isnan(value):
        return "–"
    return f"{value:,.0f}" if 99.95 <= abs(value) < 1e15 else f"{value:#.3g}"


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
