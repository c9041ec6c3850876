"""Links from an index's pages to the wiki itself."""

import re
from urllib.parse import quote

from wikigraph.web.rules import About

# The address of the wiki's main page, up to the title. A dump may name anything there, and only a web address counts.
_BEFORE_THE_TITLE = re.compile(r"https?://(?P<host>[\w.:-]+)(?:/[\w./-]*?)??(?:/wiki/|/index\.php(?:/|\?title=))")
_NUMBERED_NAMESPACE = re.compile("(?P<number>[1-9][0-9]{0,9}):(?! )")


class LiveWiki:
    """Makes addresses on the wiki. A LiveWiki is false if the index does not know its wiki's address."""

    def __init__(self, about: About) -> None:
        found = _BEFORE_THE_TITLE.match(about["address"] or "")
        self.host = found["host"] if found else ""
        self._prefix = found.group() if found else ""
        self._kind_of_links = about["rules"].get("links")
        self._category_prefix = about.get("category_namespace") or "Category"
        self._namespaces = about["rules"].get("namespaces", [0])

    def __bool__(self) -> bool:
        return bool(self.host)

    def page(self, title: str, namespace: int | None = None) -> str:
        """The page's address, or an empty text if that is not known."""
        if not self.host or self._lacks_its_prefix(title, namespace):
            return ""
        if self._kind_of_links == "simple":  # These rules lose the case of titles, which the wiki's search forgives.
            return self.search(title)
        return self._prefix + quote(title.replace(" ", "_"), safe=":/(),'")

    def editing(self, title: str) -> str:
        """The address at which a person edits the page's wikitext, or an empty text if that is not known."""
        page = self.page(title)
        return _with_parameter(page, "action=edit") if page else ""

    def category(self, name: str) -> str:
        """The address of the category's page, or an empty text if that is not known."""
        return self.page(f"{self._category_prefix}:{name}")

    def search(self, text: str) -> str:
        """The address of the wiki's own search for the text."""
        return _with_parameter(f"{self._prefix}Special:Search", f"search={quote(text, safe='')}")

    def _lacks_its_prefix(self, title: str, namespace: int | None) -> bool:
        """SQL tables do not name their namespaces, so without siteinfo a title starts with a number, as in 100:Art."""
        numbered = _NUMBERED_NAMESPACE.match(title)
        if self._kind_of_links != "sql" or not numbered:
            return False
        number = int(numbered["number"])
        if namespace is not None:
            return number == namespace
        return self._namespaces == "all" or number in self._namespaces


def _with_parameter(address: str, parameter: str) -> str:
    separator = "&" if "?" in address else "?"
    return f"{address}{separator}{parameter}"
