"""A siteinfo file: the JSON in which MediaWiki's API describes a wiki.

It has what no table has, the names of the namespaces, and what an XML header lacks: aliases, keywords, and which
namespaces hold articles.
"""

import json
import logging
import re
from dataclasses import replace
from typing import Any

from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError
from wikigraph.read.source import Source
from wikigraph.read.xml.header import Dump, common_site
from wikigraph.wiki.conventions import local_names
from wikigraph.wiki.site import Namespace, Site

log = logging.getLogger(__name__)

_MOST_BYTES = 1 << 24
_PROJECTS = "wiktionary|wikibooks|wikinews|wikiquote|wikisource|wikiversity|wikivoyage"


def read_site(source: Source | None, database: str | None) -> Site:
    """The wiki of SQL tables. Without a siteinfo file, that is only what the database's name tells."""
    site = Site(database=database or "")
    if named := re.fullmatch(rf"([a-z]{{2,3}}(?:_[a-z_]+)?|simple)(wiki|{_PROJECTS})", site.database):
        site.language = named[1].replace("_", "-")
        project = "wikipedia" if named[2] == "wiki" else named[2]
        site.name, site.base = project.title(), f"https://{site.language}.{project}.org/wiki/Main_Page"
    info = _read(source, site.database, "namespaces get their English names") if source else None
    if not info:
        return site
    return replace(
        info,
        database=info.database or site.database,
        name=info.name or site.name,
        base=info.base or site.base,
        language=info.language or site.language,
    )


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
    site.namespaces = list({each.number: each for each in usual + info.namespaces + header.namespaces}.values())
    return site


def _read(source: Source, database: str, loss: str) -> Site | None:
    """None if the file is no siteinfo: Wikimedia has published error pages under that name."""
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
        number, name = int(each["id"]), str(each.get("*", each.get("name")))
        site.namespaces.append(Namespace(number, name, each.get("case")))
        site.aliases |= {name: number, str(each.get("canonical", name)): number}
        if each.get("content", False) is not False:
            site.content_namespaces |= {number}
    for each in query.get("namespacealiases", []):
        site.aliases[each.get("*", each.get("alias")).replace("_", " ")] = int(each["id"])
    if "interwikimap" in query:
        site.interwiki_prefixes = frozenset(each["prefix"].lower().replace("_", " ") for each in query["interwikimap"])
    return site
