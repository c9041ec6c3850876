"""The Contents of XML dumps, by the MediaWiki rules.

A page's *position* counts all pages of the dumps before it. The directory of `links.redirects` leads each title to a
position, so a link's target is hashed once, and is a number from then on.
"""

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from wikigraph.columns import keys
from wikigraph.columns.arrow import offsets_of
from wikigraph.columns.lookup import build_shards, look_up
from wikigraph.columns.strings import Spans, Strings
from wikigraph.engine.protocols import Engine
from wikigraph.graph.edge_kernels import route_edges
from wikigraph.graph.partitions import Partitions, choose_partition_count
from wikigraph.indexing.contents import FACTS, MEMBER, OWN_PAGE, SUBCATEGORY, Contents, Memberships, Titled
from wikigraph.indexing.wiki import count_red_links, wiki_contents, with_items
from wikigraph.io.source import Source
from wikigraph.links import BROKEN_REDIRECT, LOOP, OTHER_NAMESPACE, REPEATED, TO_ITSELF, redirects
from wikigraph.links.rules.mediawiki.block import NOWHERE, PageLinks
from wikigraph.links.rules.mediawiki.kernels import links as scanned
from wikigraph.links.rules.mediawiki.scanner import MediaWikiScanner, Settings
from wikigraph.links.rules.mediawiki.wiki import CATEGORY, Wiki
from wikigraph.links.variant_targets import warn_if_not_covered, with_variants
from wikigraph.links.xml.header import common_site, open_dump
from wikigraph.links.xml.reading import DumpReading
from wikigraph.native.arrays import Flags, Ids, Ints
from wikigraph.options import IndexOptions, end_of_day
from wikigraph.sources.describing import described
from wikigraph.sources.finding import WikiFiles

_SENT = "sent"


def read_dumps(engine: Engine, files: WikiFiles, options: IndexOptions) -> Contents:
    parts = files.dumps
    dumps = [
        open_dump(Source.input_of(engine, part), skip_damaged=options.skip_damaged, as_of=options.as_of)
        for part in parts
    ]
    wiki = Wiki.of(site := common_site(dumps))
    warn_if_not_covered(wiki)
    wanted = wiki.selection(options.namespaces)
    settings = Settings(wiki, wanted, resolves=True, drops_red_links=True, reads_categories=True)
    reading = DumpReading(engine, dumps, partial(MediaWikiScanner, settings), allow_truncated=options.allow_truncated)
    blocks = reading.gathered(PageLinks.concatenate)

    sizes, times, bytes_held = zip(*blocks.values().map(_measure).collect(), strict=True)
    starts = offsets_of(sizes)
    directory = engine.cache(build_shards(blocks.map(partial(_entries, starts), preservesPartitioning=True)))
    marked = blocks.mapValues(partial(_without_memberships, settings))
    respelt = with_variants(engine, marked, directory, wiki)
    directory = redirects.follow_chains(engine, directory)
    redirects.warn_of_repeats(directory)

    own = engine.cache(blocks.join(look_up(directory, blocks.mapValues(_titles))).mapValues(_Own.of))
    is_page = np.concatenate(own.map(partial(_are_pages, starts)).collect())
    count = choose_partition_count([sum(bytes_held)], engine.block_bytes, engine.workers)
    partitions = Partitions.dealt(int(is_page.sum()), count)
    ids = np.where(is_page, partitions.ids_of_dealt(is_page.cumsum() - 1), -1).astype(np.int32)
    number = partial(_number, _Shared(starts, engine.context.broadcast(ids), wiki.names[CATEGORY]))
    answers = look_up(directory, respelt.mapValues(attrgetter("targets")))
    numbered = engine.cache(respelt.join(answers).join(own.join(blocks.mapValues(_memberships))).map(number))
    counts = sum(numbered.map(attrgetter("counts")).collect(), reading.counts)
    for rdd in (blocks, respelt, directory, own):
        rdd.unpersist()

    edges = numbered.flatMap(lambda block: partitions.route(route_edges, block.links, 2, np.uint64))
    red_links = count_red_links(numbered.map(attrgetter("red_links")), len(sizes))
    contents = wiki_contents(engine, partitions, numbered.map(attrgetter("pages")), edges, red_links)
    contents.redirects, contents.memberships = (numbered.map(attrgetter(name)) for name in ("redirects", "memberships"))
    counts[REPEATED] = counts.pop(_SENT, 0) - contents.graph.link_count
    gaps, newest = reading.gaps(), str(max(times))
    if files.tables:
        from wikigraph.sources.sql.opening import items_beside

        items, more = items_beside(engine, files, site, allow_truncated=options.allow_truncated)
        contents.facts, gaps = with_items(contents, items) if items else contents.facts, gaps + more
    contents.about = described(site, files, counts, gaps, links="mediawiki", namespaces=options.namespaces)
    if options.as_of:
        contents.about["rules"]["as_of"] = contents.about["date"] = str(end_of_day(options.as_of))[:10]
    elif not contents.about["date"] and len(newest) == 14:
        contents.about["date"] = f"{newest[:4]}-{newest[4:6]}-{newest[6:8]}"
    return contents


def _measure(block: PageLinks) -> tuple[int, int, int]:
    return len(block.facts), int(block.facts[:, scanned.PAGE_TIME].max(initial=0)), block.size


def _titles(block: PageLinks) -> Strings:
    return block.titles().packed()


def _entries(starts: Ints, keyed: tuple[int, PageLinks]) -> tuple[int, tuple[Spans, Strings]]:
    """A redirect's entry has its target, and a page's has its mark and its position."""
    number, block = keyed
    titles, targets = block.titles(), block.redirects()
    pages = keys.joined(titles.first_bytes(), np.arange(starts[number], starts[number + 1], dtype=np.uint32))
    is_redirect, rows = targets.ends > targets.starts, np.arange(len(pages))
    values = Spans.concatenate([pages.spans(), targets]).select(rows + len(rows) * is_redirect)
    return number, (titles, redirects.with_states(np.where(is_redirect, redirects.PENDING, redirects.PAGE), values))


def _memberships(block: PageLinks) -> Flags:
    return block.targets.spans().first_bytes() == scanned.MEMBER


def _without_memberships(settings: Settings, block: PageLinks) -> PageLinks:
    """To be looked up, a category's title needs the mark that its page has."""
    data = block.targets.data.copy()
    data[block.targets.offsets[:-1][_memberships(block)]] = settings.marked(CATEGORY, "")[0]
    return replace(block, targets=Strings(data, block.targets.offsets))


def _positions(states: Any, targets: Spans) -> Ints:
    """Where each title leads; -1 if to no page."""
    exists, positions = (states == redirects.PAGE) | (states == redirects.REDIRECT), np.full(len(states), -1)
    positions[exists] = keys.tail(targets.select(exists), np.uint32)[1]
    return positions


class _Own(NamedTuple):
    """Where the titles of a block's own pages lead. Of two pages with one title, both lead to the first."""

    is_redirect: Flags
    is_wanted: Flags
    positions: Ints

    @staticmethod
    def of(joined: tuple[PageLinks, Strings]) -> "_Own":
        titles = _titles(joined[0])
        states, targets = redirects.destinations(titles, joined[1])
        is_wanted = (titles.spans().first_bytes() == scanned.WANTED) & (np.diff(titles.offsets) > 1)
        return _Own(states != redirects.PAGE, is_wanted, _positions(states, targets))


def _are_pages(starts: Ints, keyed: tuple[int, _Own]) -> Flags:
    number, own = keyed
    return own.is_wanted & ~own.is_redirect & (own.positions == np.arange(starts[number], starts[number + 1]))


class _Shared(NamedTuple):
    """The broadcast `ids` has each position's id in the graph, or -1."""

    starts: Ints
    ids: Any
    category_prefix: str

    def ids_at(self, positions: Ints) -> Ints:
        ids = np.full(len(positions), -1)
        ids[positions >= 0] = self.ids.value[positions[positions >= 0]]
        return ids


@dataclass(frozen=True)
class _Numbered:
    """One block's share of the Contents. `links` has source, target, source and so on."""

    pages: tuple[Ids, Strings]
    redirects: Titled
    links: Ids
    red_links: Titled
    memberships: Memberships
    counts: Counter[str]


def _number(shared: _Shared, keyed: tuple[int, Any]) -> _Numbered:
    number, ((block, answers), (own, is_membership)) = keyed
    titles, ids, is_page = (
        block.titles().without_first_byte(),
        shared.ids_at(own.positions),
        _are_pages(shared.starts, (number, own)),
    )
    facts = np.zeros(len(ids), FACTS)
    for name, column in {
        "page_id": scanned.PAGE_ID,
        "namespace": scanned.PAGE_NAMESPACE,
        "bytes": scanned.PAGE_BYTES,
    }.items():
        facts[name] = block.facts[:, column]
    is_name = own.is_redirect & (ids >= 0)
    owners = np.searchsorted(np.cumsum(block.link_counts), np.arange(len(block.targets)), "right")
    sources = np.where(own.is_redirect, -1, ids)[owners]
    links, red_links, counts = _links(shared, sources, is_membership, block.targets, answers)
    is_category = (facts["namespace"] == CATEGORY) & ~own.is_redirect
    is_member, is_child = is_membership & (sources >= 0), is_membership & is_category[owners]
    targets = block.targets.spans().without_first_byte()
    kinds = {
        OWN_PAGE: (titles.select(is_category), own.positions[is_category]),
        MEMBER: (targets.select(is_member), sources[is_member]),
        SUBCATEGORY: (targets.select(is_child), own.positions[owners[is_child]]),
    }
    return _Numbered(
        (ids[is_page].astype(np.uint32), keys.joined(titles.select(is_page), facts[is_page])),
        Titled(titles.select(is_name).packed(), ids[is_name].astype(np.uint32)),
        links,
        red_links,
        Memberships(
            Strings.concatenate([_bare(names, shared.category_prefix) for names, _ in kinds.values()]),
            np.concatenate([np.full(len(numbers), kind, np.uint8) for kind, (_, numbers) in kinds.items()]),
            np.concatenate([numbers for _, numbers in kinds.values()]).astype(np.uint32),
        ),
        counts,
    )


def _bare(titles: Spans, prefix: str) -> Strings:
    return Spans(titles.data, np.minimum(titles.starts + len(prefix.encode()) + 1, titles.ends), titles.ends).packed()


def _links(
    shared: _Shared, sources: Ints, is_membership: Flags, asked: Strings, answers: Strings
) -> tuple[Ids, Titled, Counter[str]]:
    states, targets = redirects.destinations(asked, answers)
    ids, marks = shared.ids_at(_positions(states, targets)), targets.first_bytes()
    counts, stays = Counter[str](), (sources >= 0) & ~(is_membership & (marks == scanned.UNWANTED))
    for reason, applies in {
        OTHER_NAMESPACE: marks == scanned.UNWANTED,
        LOOP: states == redirects.PENDING,
        BROKEN_REDIRECT: marks == NOWHERE[0],
        TO_ITSELF: ids == sources,
    }.items():
        counts[reason] = int(np.count_nonzero(stays & applies))
        stays &= ~applies
    is_link, is_red = stays & (ids >= 0), stays & ((states == redirects.ABSENT) | (states == redirects.BROKEN))
    counts[_SENT] = int(np.count_nonzero(is_link))
    red_links = Titled(targets.select(is_red).without_first_byte().packed(), sources[is_red].astype(np.uint32))
    return np.column_stack([sources[is_link], ids[is_link]]).astype(np.uint32).ravel(), red_links, counts
