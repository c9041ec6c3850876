"""Opens the dumps that `mentions` is given, to be read as they were for the index."""

from dataclasses import dataclass

from minispark.fs import Paths
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError, UsageError
from wikigraph.options import MentionOptions
from wikigraph.read.finding import find_wiki
from wikigraph.read.siteinfo import site_of_dumps
from wikigraph.read.source import Source
from wikigraph.read.xml.header import Dump, open_dump
from wikigraph.store.store import Store
from wikigraph.wiki.conventions import Conventions
from wikigraph.wiki.origin import Origin
from wikigraph.wiki.tally import DAMAGED_LEFT_OUT, ENDS_EARLY


@dataclass(frozen=True)
class OpenDumps:
    dumps: list[Dump]
    conventions: Conventions
    # The namespaces of the index's pages, or None for all.
    namespaces: frozenset[int] | None
    allow_truncated: bool


def open_dumps(engine: Engine, store: Store, paths: Paths, options: MentionOptions) -> OpenDumps:
    if store.is_of_a_plain_graph:
        raise UsageError(
            f"the index {store.name} was built from a list of links, so its titles may not be the wiki's. "
            "Build an index of the dump with `wikigraph index`"
        )
    files = find_wiki(engine, paths)
    if not files.dumps:
        raise InputError(
            f"{files.names[0]} has no text of pages. Mentions are found in the XML dump, pages-articles, which "
            "`wikigraph download` fetches."
        )
    rules = store.manifest["rules"]
    gaps = store.manifest["gaps"]
    skip_damaged = options.skip_damaged or any(gap.endswith(DAMAGED_LEFT_OUT) for gap in gaps)
    allow_truncated = options.allow_truncated or any(gap.endswith(ENDS_EARLY) for gap in gaps)
    dumps = [
        open_dump(Source.input_of(engine, part), skip_damaged=skip_damaged, as_of=rules.get("as_of"))
        for part in files.dumps
    ]
    site = site_of_dumps(engine, dumps, files.site_info)
    conventions = Conventions.of(site)

    of_index = Origin.of(store.manifest)
    of_dump = Origin(site.database or None, site.base or None, site.name, site.language or conventions.language or None)
    if of_index.is_other_wiki(of_dump):
        raise InputError(
            f"{dumps[0].source.name} is a dump of another wiki than the index {store.name}: of "
            f"{of_dump.address or of_dump.identity}, and not of {of_index.address or of_index.identity}."
        )
    return OpenDumps(dumps, conventions, conventions.selection(rules.get("namespaces")), allow_truncated)
