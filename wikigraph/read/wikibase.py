"""Wikidata and other wikis on Wikibase, whose items are JSON. Their XML dumps have no links in double brackets."""

import logging
from urllib.parse import urlsplit

from wikigraph.errors import InputError
from wikigraph.wiki.site import Site

log = logging.getLogger(__name__)

# Wikidata's items, properties and lexemes.
_WIKIDATA_ENTITIES = frozenset({0, 120, 146})


def check_for_items(site: Site, wanted: frozenset[int] | None) -> None:
    """Refuse a job that could find no link at all, and warn one that misses some. `wanted` is None for all pages."""
    is_wikidata = (
        site.database in ("wikidatawiki", "testwikidatawiki") or urlsplit(site.base).netloc == "www.wikidata.org"
    )
    names = {each.number: each.name for each in site.namespaces}
    if is_wikidata:
        entities = _WIKIDATA_ENTITIES
        advice = "Its links are in the SQL tables: `wikigraph download wikidatawiki --kind sql`"
    elif names.get(120) in ("Item", "Property"):
        # Wikibase has items in 120 and properties in 122, or else items in 0 and properties in 120.
        entities = frozenset({120, 122} if names[120] == "Item" else {0, 120})
        advice = "Their links are in the wiki's SQL tables"
    else:
        return
    problem = "this wiki's items are data and no wikitext, so its XML does not show their links"
    if wanted is not None and wanted <= entities:
        raise InputError(f"{problem}. {advice}.")
    if wanted is None or wanted & entities:
        log.warning("%s. %s", problem, advice)
