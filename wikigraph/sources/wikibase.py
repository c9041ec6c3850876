"""Wikidata and other wikis on Wikibase, whose items are JSON. Their XML dumps have no links in double brackets."""

import logging
from urllib.parse import urlsplit

from wikigraph.errors import InputError
from wikigraph.links.xml.header import Site

log = logging.getLogger(__name__)

# Wikidata's items, properties and lexemes.
_WIKIDATA_ENTITIES = frozenset({0, 120, 146})
_ITEM_NAMESPACE = 120, "Item"


def check_for_items(site: Site, wanted: frozenset[int] | None) -> None:
    """Refuse a job that could find no link at all, and warn one that misses some. `wanted` is None for all pages."""
    is_wikidata = (
        site.database in ("wikidatawiki", "testwikidatawiki") or urlsplit(site.base).netloc == "www.wikidata.org"
    )
    if is_wikidata:
        entities = _WIKIDATA_ENTITIES
        advice = "Its links are in the SQL tables: `wikigraph download wikidatawiki --kind sql`"
    elif any((each.number, each.name) == _ITEM_NAMESPACE for each in site.namespaces):
        entities = frozenset({120, 122})
        advice = "Their links are in the wiki's SQL tables"
    else:
        return
    problem = "this wiki's items are data and no wikitext, so its XML does not show their links"
    if wanted is not None and wanted <= entities:
        raise InputError(f"{problem}. {advice}.")
    if wanted is None or wanted & entities:
        log.warning("%s. %s", problem, advice)
