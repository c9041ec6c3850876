"""The steps from XML dumps to a resolved wiki, by the MediaWiki rules."""

import logging
from functools import partial
from operator import attrgetter

from minispark import RDD
from wikigraph.columns.strings import Spans
from wikigraph.engine.protocols import Engine
from wikigraph.graph.builder import sort_into_lists
from wikigraph.graph.partitions import Partitions
from wikigraph.read.finding import WikiFiles
from wikigraph.read.plan import ReadingPlan
from wikigraph.read.siteinfo import site_of_dumps
from wikigraph.read.source import Source
from wikigraph.read.wikibase import check_for_items
from wikigraph.read.wikitext.mediawiki.scanner import MediaWikiScanner, Settings
from wikigraph.read.wikitext.mediawiki.templates import typed_template
from wikigraph.read.xml.header import Dump, open_dump
from wikigraph.read.xml.reading import DumpReading
from wikigraph.read.xml_wiki.categories import read_memberships
from wikigraph.read.xml_wiki.lookup import make_lookup
from wikigraph.read.xml_wiki.numbering import number_pages
from wikigraph.read.xml_wiki.resolving import ResolvedBlock, resolve_block
from wikigraph.read.xml_wiki.templates import find_template_users
from wikigraph.read.xml_wiki.variant_targets import warn_if_not_covered
from wikigraph.wiki.conventions import CATEGORY, Conventions
from wikigraph.wiki.drops import Drop
from wikigraph.wiki.resolved import ResolvedWiki, TextOrder
from wikigraph.wiki.site import Site
from wikigraph.wiki.tally import LINKS, Tally
from wikigraph.wiki.templates import with_disambiguation_pages
from wikigraph.wiki.titles import WikiTitles

log = logging.getLogger(__name__)


def read_xml_wiki(engine: Engine, files: WikiFiles, plan: ReadingPlan) -> ResolvedWiki:
    dumps = [
        open_dump(Source.input_of(engine, part), skip_damaged=plan.skip_damaged, as_of=plan.as_of)
        for part in files.dumps
    ]
    site = site_of_dumps(engine, dumps, files.site_info)
    settings = _settings(site, plan)
    wants_page_props = plan.needs_items or (plan.reads_items and bool(files.tables))
    if not wants_page_props:
        return _resolve(engine, dumps, site, settings, plan)

    from wikigraph.read.sql_wiki.page_props import page_props_beside, with_page_props  # SQL takes a while to import.

    page_props = page_props_beside(engine, files, site, plan)  # First, as a wrong file should not cost the long work.
    wiki = _resolve(engine, dumps, site, settings, plan)
    return with_page_props(engine, wiki, page_props, plan) if page_props else wiki


def _settings(site: Site, plan: ReadingPlan) -> Settings:
    conventions = Conventions.of(site)
    wanted = conventions.selection(plan.namespaces)
    check_for_items(site, wanted)
    warn_if_not_covered(conventions)
    return Settings(
        conventions,
        wanted,
        resolves=plan.follows_redirects,
        drops_red_links=not plan.keeps_red_links,
        reads_categories=plan.reads_details,
        reads_labels=plan.reads_labels,
        reads_templates=bool(plan.disambiguation),
    )


def _resolve(engine: Engine, dumps: list[Dump], site: Site, settings: Settings, plan: ReadingPlan) -> ResolvedWiki:
    templates = [typed_template(typed, settings.wiki) for typed in plan.disambiguation]
    reading = DumpReading(engine, dumps, partial(MediaWikiScanner, settings), allow_truncated=plan.allow_truncated)
    dump = number_pages(engine, reading, settings)
    titles = WikiTitles(dump.dictionary, spell=Spans.without_first_byte)
    lookup = make_lookup(engine, dump, titles, settings)

    memberships = None
    if plan.reads_details:
        memberships = read_memberships(engine, dump, lookup, settings.wiki.names[CATEGORY])
    keyed = engine.cache(dump.blocks.map(partial(resolve_block, lookup, plan), preservesPartitioning=True))
    blocks = keyed.values()
    tally, link_count = _count(blocks)
    if not plan.keeps_red_links:
        _warn_if_partial(tally)

    wiki = ResolvedWiki(
        site=site,
        date=dump.last_edit,
        gaps=reading.gaps(),
        tally=tally + reading.counts,
        titles=titles,
        partitions=lookup.partitions,
        pages=blocks.map(ResolvedBlock.pages),
        redirects=blocks.map(attrgetter("redirects")),
        links=_lists(engine, blocks.map(ResolvedBlock.link_pairs), lookup.partitions),
        red_links=_lists(engine, blocks.map(ResolvedBlock.red_link_pairs), titles.missing_order.partitions()),
        memberships=memberships,
        text_order=TextOrder(keyed.mapValues(attrgetter("links")), dump.block_count, link_count, lookup.page_titles),
        caches=[keyed],
    )
    if templates:
        sought, users = find_template_users(dump, lookup, templates, settings.wiki)
        wiki = with_disambiguation_pages(engine, wiki, sought, users)
    dump.unpersist_blocks()
    return wiki


def _count(blocks: RDD) -> tuple[Tally, int]:
    """The tally of all blocks, and how many links they hold."""
    tally = Tally()
    link_count = 0
    for block_tally, count in blocks.map(lambda block: (block.tally, len(block.links.sources))).collect():
        tally += block_tally
        link_count += count
    return tally, link_count


def _lists(engine: Engine, pairs: RDD, partitions: Partitions) -> RDD:
    edges = pairs.flatMap(partitions.route_links)
    return sort_into_lists(edges, partitions, engine.partition_bytes, keep_repeats=False)


def _warn_if_partial(tally: Tally) -> None:
    missing = tally[Drop.RED_LINK] + tally[Drop.BROKEN_REDIRECT]
    if missing > tally[LINKS]:
        log.warning(
            "most targets (%s links) are not in the dump, so it looks partial. Give all its parts, or keep these "
            'links with `red_links="keep"`',
            f"{missing:,}",
        )
