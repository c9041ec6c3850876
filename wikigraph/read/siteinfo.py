"""A siteinfo file: the JSON in which MediaWiki's API describes a wiki.

It has what no table has, the names of the namespaces, and what an XML header lacks: aliases, keywords, and which
namespaces hold articles.
"""

import json
import logging
from dataclasses import replace
from typing import Any

from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError
from wikigraph.read.source import Source
from wikigraph.read.xml.header import Dump, common_site
from wikigraph.wiki.conventions import local_names
from wikigraph.wiki.projects import edition_of_database
from wikigraph.wiki.site import Namespace, Site

log = logging.getLogger(__name__)

_MOST_BYTES = 1 << 24


def read_site(source: Source | None, database: str | None) -> Site:
    """The wiki of SQL tables. Without a siteinfo file, that is only what the database's name tells."""
    site = _site_of_database(database or "")
    if not source:
        return site
    info = _read(source, site.database, "namespaces get their English names")
    if not info:
        return site
    return replace(
        info,
        database=info.database or site.database,
        name=info.name or site.name,
        base=info.base or site.base,
        language=info.language or site.language,
    )


def _site_of_database(database: str) -> Site:
    edition = edition_of_database(database)
    if not edition:
        return Site(database=database)
    main_page = f"https://{edition.language}.{edition.project}.org/wiki/Main_Page"
    return Site(database=database, language=edition.language, name=edition.project.title(), base=main_page)


def site_of_dumps(engine: Engine, dumps: list[Dump], site_info: list[str]) -> Site:
    """The wiki of XML dumps. The header has the last word, then the siteinfo file, then the wiki's language."""
    header = common_site(dumps)
    info = None
    if site_info:
        source = Source.input_of(engine, site_info[0])
        info = _read(source, header.database, "the wiki's own aliases and content namespaces are not known")
    info = info or Site()
    site = replace(
        info,
        version=header.version,
        case=header.case,
        database=header.database or info.database,
        name=header.name or info.name,
        base=header.base or info.base,
        language=header.language or info.language,
    )
    usual = [Namespace(number, name, None) for number, name in local_names(site).items()]
    by_number = {each.number: each for each in usual + info.namespaces + header.namespaces}  # The last one holds.
    site.namespaces = list(by_number.values())
    return site


def _read(source: Source, database: str, loss: str) -> Site | None:
    """None if the file is no siteinfo: Wikimedia has published error pages under that name.

    `loss` says in the warning what the job must then do without.
    """
    try:
        info = _site_in(json.loads(source.head(_MOST_BYTES))["query"])
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        log.warning("%s is not the JSON that it should be, so %s", source.name, loss)
        return None
    # A wiki's id is its database's name, and then the prefix of its tables if they have one.
    if database and info.database and not f"{info.database}-".startswith(f"{database}-"):
        raise InputError(
            f"the files are of different wikis: {source.name} is of {info.database}, the others of {database}."
        )
    return info


def _site_in(query: dict[str, Any]) -> Site:
    """From either format of the API's answer. The first has `*` for a name, and an empty string for true."""
    general = {key: str(value) for key, value in query.get("general", {}).items()}
    words = {each["name"]: list(map(str, each["aliases"])) for each in query.get("magicwords", [])}
    site = Site(
        database=general.get("wikiid", ""),
        name=general.get("sitename", ""),
        base=general.get("base", ""),
        language=general.get("lang", ""),
        redirect_words=words.get("redirect", []),
        link_words=words.get("img_link", []),
    )
    for each in query["namespaces"].values():
        number = int(each["id"])
        name = str(each.get("*", each.get("name")))
        site.namespaces.append(Namespace(number, name, each.get("case")))
        site.aliases |= {name: number, str(each.get("canonical", name)): number}
        if each.get("content", False) is not False:
            site.content_namespaces |= {number}
    for each in query.get("namespacealiases", []):
        alias = each.get("*", each.get("alias"))
        site.aliases[alias.replace("_", " ")] = int(each["id"])
    if "interwikimap" in query:
        site.interwiki_prefixes = frozenset(each["prefix"].lower().replace("_", " ") for each in query["interwikimap"])
    return site
