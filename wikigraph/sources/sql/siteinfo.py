"""The names of a wiki's namespaces, which no table has."""

import json
import logging
import re

from wikigraph.errors import InputError
from wikigraph.io.source import Source
from wikigraph.links.xml.header import Namespace, Site

log = logging.getLogger(__name__)

_MOST_BYTES = 1 << 24
_PROJECTS = "wiktionary|wikibooks|wikinews|wikiquote|wikisource|wikiversity|wikivoyage"


def read_site(source: Source | None, database: str | None) -> Site:
    """From either format of siteinfo-namespaces; without that, only what the database's name tells."""
    site = Site(database=database or "")
    if named := re.fullmatch(rf"([a-z]{{2,3}}(?:_[a-z_]+)?|simple)(wiki|{_PROJECTS})", site.database):
        site.language = named[1].replace("_", "-")
        project = "wikipedia" if named[2] == "wiki" else named[2]
        site.name, site.base = project.title(), f"https://{site.language}.{project}.org/wiki/Main_Page"
    if not source:
        return site
    try:
        query = json.loads(source.head(_MOST_BYTES))["query"]
        namespaces = [
            Namespace(int(each["id"]), str(each.get("*", each.get("name"))), each.get("case"))
            for each in query["namespaces"].values()
        ]
        general = {key: str(value) for key, value in query.get("general", {}).items()}
    except (ValueError, KeyError, TypeError, AttributeError):
        log.warning("%s is not the JSON that it should be, so namespaces get their English names", source.name)
        return site
    if database and general.get("wikiid", database) != database:
        raise InputError(
            f"the files are of different wikis: {source.name} is of {general['wikiid']}, the tables of {database}."
        )
    site.namespaces, site.database = namespaces, general.get("wikiid", site.database)
    site.name, site.base = general.get("sitename", site.name), general.get("base", site.base)
    site.language = general.get("lang", site.language)
    return site
