"""The Contents of XML dumps, by the MediaWiki rules."""

import logging
from collections import Counter
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from wikigraph.columns import keys
from wikigraph.columns.arrow import offsets_of
from wikigraph.columns.exchange import Dictionary
from wikigraph.columns.strings import Spans, Strings
from wikigraph.engine.protocols import Engine
from wikigraph.graph.builder import sort_into_lists
from wikigraph.graph.edge_kernels import route_edges
from wikigraph.graph.graph import Backlinks
from wikigraph.graph.partitions import Partitions, choose_partition_count
from wikigraph.index.contents import FACTS, MEMBER, OWN_PAGE, SUBCATEGORY, Contents, Memberships, Titled
from wikigraph.index.wiki import wiki_contents, with_items
from wikigraph.native.arrays import Flags, Ids, Ints
from wikigraph.options import IndexOptions, end_of_day
from wikigraph.read.describing import described
from wikigraph.read.finding import WikiFiles
from wikigraph.read.siteinfo import site_of_dumps
from wikigraph.read.source import Source
from wikigraph.read.wikibase import check_for_items
from wikigraph.read.wikitext.mediawiki.kernels import links as scanned
from wikigraph.read.wikitext.mediawiki.scanner import MediaWikiScanner, Settings
from wikigraph.read.xml.header import open_dump
from wikigraph.read.xml.reading import DumpReading
from wikigraph.read.xml_wiki.numbering import NumberedPages, number_pages
from wikigraph.read.xml_wiki.redirects import REASONS, Directory, make_directory
from wikigraph.read.xml_wiki.variant_targets import warn_if_not_covered
from wikigraph.wiki.conventions import CATEGORY, Conventions
from wikigraph.wiki.tally import OTHER_NAMESPACE, REPEATED, TO_ITSELF

log = logging.getLogger(__name__)

_SENT = "sent"
# A link ends at a page's id in the graph, at the code of one of the REASONS, or for the missing title m at this less m.
_MISSING = -1 - len(REASONS)
# About what a link takes as text, by which a graph's partitions are counted.
_BYTES_A_LINK = 20


def read_dumps(engine: Engine, files: WikiFiles, options: IndexOptions) -> Contents:
    parts = files.dumps
    dumps = [
        open_dump(Source.input_of(engine, part), skip_damaged=options.skip_damaged, as_of=options.as_of)
        for part in parts
    ]
    site = site_of_dumps(engine, dumps, files.site_info)
    wiki = Conventions.of(site)
    warn_if_not_covered(wiki)
    wanted = wiki.selection(options.namespaces)
    check_for_items(site, wanted)
    settings = Settings(wiki, wanted, resolves=True, drops_red_links=False, reads_categories=True)
    reading = DumpReading(engine, dumps, partial(MediaWikiScanner, settings), allow_truncated=options.allow_truncated)
    dump = number_pages(engine, reading, settings)
    directory, dictionary = make_directory(engine, dump, settings), dump.dictionary
    sizes, links, are_wanted = zip(*dump.blocks.values().map(_measure).collect(), strict=True)
    is_wanted, stands = np.concatenate(are_wanted), _are_first_and_no_redirects(directory)
    is_page = is_wanted & stands
    if others := np.count_nonzero(stands & ~is_wanted):
        log.info("pages of other namespaces, which `namespaces=` can add: %s", f"{others:,}")
    count = choose_partition_count([_BYTES_A_LINK * sum(links)], engine)
    partitions = Partitions.dealt(int(is_page.sum()), count)
    # The missing titles' partitions are the dictionary's shards.
    shards = Partitions(*[np.arange(dictionary.count + 1) * (dictionary.bound // dictionary.count)] * 2)
    shared = _Shared(
        starts=offsets_of(sizes),
        ends=engine.context.broadcast(_ends(directory, is_page, partitions, shards)),
        is_page=engine.context.broadcast(is_page),
        is_redirect=engine.context.broadcast(directory.is_redirect[directory.titles]),
        category_prefix=wiki.names[CATEGORY],
    )
    filed = dump.blocks.mapValues(partial(_with_categories, engine.context.broadcast(_sorted(*directory.spellings))))
    del directory

    named = dictionary.titles_of(filed.mapValues(attrgetter("categories")), filed, dump.count)
    numbered = engine.cache(named.map(partial(_number, shared)))
    counts = sum(numbered.map(attrgetter("counts")).collect(), reading.counts)
    dump.unpersist_blocks()
    edges = numbered.flatMap(lambda block: partitions.route(route_edges, block.links, 2, np.uint64))
    red_edges = numbered.flatMap(lambda block: shards.route(route_edges, block.red_links, 2, np.uint64))
    red_lists = sort_into_lists(red_edges, shards, engine.partition_bytes, keep_repeats=False)
    red_links = red_lists.join(dictionary.shards).values().map(_wanted)
    contents = wiki_contents(engine, partitions, numbered.map(attrgetter("pages")), edges, red_links)
    dictionary.unpersist()
    contents.redirects, contents.memberships = (numbered.map(attrgetter(name)) for name in ("redirects", "memberships"))
    counts[REPEATED] = counts.pop(_SENT, 0) - contents.graph.link_count
    gaps = reading.gaps()
    if files.tables:
        from wikigraph.read.sql.opening import items_beside

        items, more = items_beside(engine, files, site, allow_truncated=options.allow_truncated)
        contents.facts, gaps = with_items(contents, items) if items else contents.facts, gaps + more
    contents.about = described(site, files, counts, gaps, links="mediawiki", namespaces=options.namespaces)
    if options.as_of:
        contents.about["rules"]["as_of"] = contents.about["date"] = str(end_of_day(options.as_of))[:10]
    elif not contents.about["date"]:
        contents.about["date"] = dump.last_edit
    return contents


def _measure(block: NumberedPages) -> tuple[int, int, Flags]:
    titles = block.heads.spans().select(slice(0, None, 2))
    is_wanted = (titles.first_bytes() == scanned.WANTED) & (titles.ends - titles.starts > 1)
    return len(block.facts), len(block.targets), is_wanted


def _are_first_and_no_redirects(directory: Directory) -> Flags:
    titles = directory.titles
    return (directory.firsts[titles] == np.arange(len(titles), dtype=np.int32)) & ~directory.is_redirect[titles]


def _ends(directory: Directory, is_page: Flags, partitions: Partitions, shards: Partitions) -> Any:
    """Where the links to each title end. A missing title's number now counts through the shards in turn."""
    ids = np.arange(_MISSING, _MISSING - len(directory.ends), -1, dtype=np.int32).reshape(len(shards), -1).T.ravel()
    ids[directory.titles[is_page]] = partitions.ids_of_dealt(np.arange(partitions.pages))
    codes = np.arange(-len(REASONS), 0, dtype=np.int32)  # As an index, each finds itself.
    return np.concatenate([ids, codes])[directory.ends]


def _sorted(keys: Ids, values: Ids) -> tuple[Ids, Ids]:
    order = np.argsort(keys)
    return keys[order], values[order]


class _Filed(NamedTuple):
    """`categories` has the distinct titles of the categories that the block's pages are put in, each in the spelling
    that its page has. `places` has, for each membership, the place of its category among those."""

    block: NumberedPages
    categories: Ids
    places: Ids


def _with_categories(spellings: Any, block: NumberedPages) -> _Filed:
    titles, (missing, found) = block.targets[block.memberships], spellings.value
    places = np.searchsorted(missing, titles)
    is_respelt = np.searchsorted(missing, titles, "right") > places
    titles[is_respelt] = found[places[is_respelt]]
    distinct, among_distinct = np.unique(titles, return_inverse=True)
    return _Filed(block, distinct, among_distinct.astype(np.uint32))


class _Shared(NamedTuple):
    """`starts` counts the pages before each block. The broadcasts go by title, by page, and by page."""

    starts: Ints
    ends: Any
    is_page: Any
    is_redirect: Any
    category_prefix: str


@dataclass(frozen=True)
class _Numbered:
    """One block's share of the Contents. `links` and `red_links` have source, target, source and so on."""

    pages: tuple[Ids, Strings]
    redirects: Titled
    links: Ids
    red_links: Ids
    memberships: Memberships
    counts: Counter[str]


def _number(shared: _Shared, keyed: tuple[int, tuple[_Filed, Spans]]) -> _Numbered:
    number, (filed, category_titles) = keyed
    block = filed.block
    titles, ids, pages = block.names(), shared.ends.value[block.titles], slice(*shared.starts[number : number + 2])
    is_page, is_redirect = shared.is_page.value[pages], shared.is_redirect.value[pages]
    facts = np.zeros(len(ids), FACTS)
    for name, column in {
        "page_id": scanned.PAGE_ID,
        "namespace": scanned.PAGE_NAMESPACE,
        "bytes": scanned.PAGE_BYTES,
    }.items():
        facts[name] = block.facts[:, column]
    is_name = is_redirect & (ids >= 0)
    owners = _owners(block.link_counts)
    sources = np.where(is_redirect, -1, ids)[owners]
    links, red_links, counts = _links(sources, shared.ends.value.take(block.targets), block.memberships)
    is_category = (facts["namespace"] == CATEGORY) & ~is_redirect
    members, children = sources[block.memberships], owners[block.memberships]
    is_member, is_child = members >= 0, is_category[children]
    categories = category_titles.without_first_byte().select(filed.places)
    kinds = {
        OWN_PAGE: (titles.select(is_category), block.titles[is_category]),
        MEMBER: (categories.select(is_member), members[is_member]),
        SUBCATEGORY: (categories.select(is_child), block.titles[children[is_child]]),
    }
    return _Numbered(
        (ids[is_page].astype(np.uint32), keys.joined(titles.select(is_page), facts[is_page])),
        Titled(titles.select(is_name).packed(), ids[is_name].astype(np.uint32)),
        links,
        red_links,
        Memberships.of(
            Spans.concatenate([_bare(names, shared.category_prefix) for names, _ in kinds.values()]),
            np.concatenate([np.full(len(numbers), kind, np.uint8) for kind, (_, numbers) in kinds.items()]),
            np.concatenate([numbers for _, numbers in kinds.values()]).astype(np.uint32),
        ),
        counts,
    )


def _bare(titles: Spans, prefix: str) -> Spans:
    return Spans(titles.data, np.minimum(titles.starts + len(prefix.encode()) + 1, titles.ends), titles.ends)


def _owners(link_counts: Ints) -> Ints:
    """The page of each link. Not by np.repeat, which would hold the GIL."""
    ends = link_counts.cumsum()
    return np.bincount(ends, minlength=1)[:-1].cumsum()


def _links(sources: Any, ends: Any, memberships: Ids) -> tuple[Ids, Ids, Counter[str]]:
    stays = sources >= 0
    stays[memberships] &= ends[memberships] != -1 - REASONS.index(OTHER_NAMESPACE)
    counts = Counter({reason: np.count_nonzero(stays & (ends == -1 - k)) for k, reason in enumerate(REASONS)})
    is_link, is_red = stays & (ends >= 0) & (ends != sources), stays & (ends <= _MISSING)
    counts.update({TO_ITSELF: np.count_nonzero(stays & (ends == sources)), _SENT: np.count_nonzero(is_link)})
    links, red_links = (
        np.column_stack([sources[chosen], targets[chosen]]).view(np.uint32).ravel()
        for chosen, targets in ((np.flatnonzero(is_link), ends), (np.flatnonzero(is_red), _MISSING - ends))
    )
    return links, red_links, Counter({reason: int(count) for reason, count in counts.items()})


def _wanted(joined: tuple[Backlinks, Dictionary]) -> tuple[Titled, Ids]:
    lists, titles = joined
    counts = np.diff(lists.offsets).astype(np.uint32)
    wanted = np.flatnonzero(counts)
    return Titled(titles.spans().select(wanted).without_first_byte().packed(), counts[wanted]), lists.sources
