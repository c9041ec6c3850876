"""Joins the tables into a graph.

Titles are hashed only to match linktarget and redirect with page. That gives an array from a target's id to its page,
so the rows of pagelinks, which are nearly all of the work, are joined by two lookups each as they are read.
"""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

import numpy as np

from minispark import RDD
from wikigraph.columns.arrow import offsets_of
from wikigraph.columns.exchange import Dictionary, scatter, slots_and_numbers
from wikigraph.columns.exchange_kernels import ABSENT
from wikigraph.columns.strings import Strings
from wikigraph.engine.protocols import Engine
from wikigraph.errors import InputError
from wikigraph.graph.edge_kernels import route_edges
from wikigraph.graph.partitions import Partitions, choose_partition_count
from wikigraph.read.sql import blocks, ids
from wikigraph.read.sql.blocks import NODE, OTHER, REDIRECT, Keyed, NumberedLinks, PageRows, Selection, Targets
from wikigraph.read.sql.ids import BROKEN, DANGLING, IN_A_LOOP, INVALID, MISSING, UNWANTED, IdMap
from wikigraph.read.sql.statements import SqlRows
from wikigraph.read.sql.tables import Ending, SqlTable, check_endings, required
from wikigraph.read.sql.tokenizer import NUMBER, TEXT, TITLE
from wikigraph.wiki.tally import (
    BROKEN_REDIRECT,
    INVALID_TITLE,
    LINKS,
    LOOP,
    OTHER_NAMESPACE,
    PAGES,
    RED_LINK,
    REPEATED,
    TO_ITSELF,
)

log = logging.getLogger(__name__)

WITHOUT_A_ROW = "with an id that no row has"
# In the order of the kernel's tally.
_REASONS = WITHOUT_A_ROW, OTHER_NAMESPACE, LOOP, BROKEN_REDIRECT, INVALID_TITLE, TO_ITSELF
# Fewer dangling ids than this prove nothing about the files.
_FEW = 20


class SqlWiki:
    """A wiki's tables, joined.

    `records` has the blocks of all tables but pagelinks. The broadcast IdMaps go from a page's id: `nodes` to its id in
    the graph, and `ends` to that of the page at which its redirects end. The missing titles are numbered by their own
    `red_partitions`, and `missing` has their keys as `(partition, Strings)` pairs. `edges` are routed for both:
    `(partition, Words)` pairs of links and of red links.
    """

    def __init__(
        self, engine: Engine, tables: dict[str, SqlTable], selection: Selection, *, allow_truncated: bool
    ) -> None:
        self._engine, self._tables, self._selection, self._allow_truncated = engine, tables, selection, allow_truncated
        self.counts: Counter[str] = Counter()
        self.used = ["page", "pagelinks"]
        links = required(tables, "pagelinks")
        self._is_titled = "pl_title" in links.columns
        links.require("pl_from", *(("pl_namespace",) if self._is_titled else ("pl_target_id",)))
        self._size = 4 * (links.source.size or 1 << 40) if links.source.compression else links.source.size

        engine.report("reading", 0, 3, "step")
        self.records = engine.cache(engine.context.union(list(self._first_tables())))
        summaries = self.records.flatMap(_summary).collect()
        self._endings = [each for each in summaries if isinstance(each, Ending)]
        self.gaps = check_endings(self._endings, allow_truncated=allow_truncated)
        engine.report("reading", 1, 3, "step")
        targets = self._match([each for each in summaries if isinstance(each, PageRows)], summaries)
        engine.report("reading", 2, 3, "step")
        self._join(links, targets)
        engine.report("reading", 3, 3, "step")

    @property
    def date(self) -> str | None:
        return min(filter(None, (each.completed for each in self._endings)), default=None)

    def of_kind(self, kind: type) -> RDD:
        return self.records.filter(lambda record: isinstance(record, kind))

    def check(self, endings: Iterable[Ending]) -> None:
        """Call with those of the tables that are read later."""
        endings = list(endings)
        self._endings = [each._replace(is_cut=False) for each in self._endings] + endings
        self.gaps += check_endings(self._endings, allow_truncated=self._allow_truncated)

    def count_dangling(self, table: str, dangling: int, rows: int) -> None:
        """Tables are dumped hours apart, so a few ids have no row. If most have none, they do not match."""
        if dangling > max(_FEW, rows // 2) and not self.gaps:
            raise InputError(
                f"{dangling:,} of the {rows:,} rows of {self._tables[table].source.name} have ids that the other "
                "tables lack, so the files are of different wikis or dates. Take them all from one run."
            )
        if dangling and table != "pagelinks":
            log.info("rows of %s that have an id that no other table has, and are left out: %s", table, f"{dangling:,}")

    def _first_tables(self) -> Iterator[RDD]:
        engine, tables = self._engine, self._tables
        columns = {"page_id": NUMBER, "page_namespace": NUMBER, "page_title": TITLE}
        table = required(tables, "page")
        columns |= {"page_is_redirect": NUMBER} | {each: NUMBER for each in table.columns if each == "page_len"}
        yield table.read(engine, columns, partial(blocks.pages, table.source.name, self._selection))
        if self._is_titled:
            columns = {"pl_from": NUMBER, "pl_namespace": NUMBER, "pl_title": TITLE}
            yield tables["pagelinks"].read(engine, columns, blocks.titled_links)
        else:
            self.used.append("linktarget")
            yield read_link_targets(engine, tables, "pagelinks")
        if self._selection.resolves:
            self.used.append("redirect")
            table = required(tables, "redirect")
            columns = {"rd_from": NUMBER, "rd_namespace": NUMBER, "rd_title": TITLE}
            yield table.read(
                engine, columns | {each: TEXT for each in table.columns if each == "rd_interwiki"}, blocks.redirects
            )

    def _match(self, pages: list[PageRows], summaries: list[Any]) -> IdMap:
        """Number the pages, follow the redirects, and return what each target's id leads to."""
        engine = self._engine
        page_ids, roles = (
            np.concatenate([np.empty(0, kind), *map(itemgetter(k), pages)]) for k, kind in enumerate("qB")
        )
        if invalid := sum(each.invalid for each in pages):
            log.warning("%s pages have titles that are empty or not UTF-8, and are left out", f"{invalid:,}")
        if others := int((roles == OTHER).sum()) - invalid:
            log.info("pages of other namespaces, which `namespaces=` can add: %s", f"{others:,}")
        count = choose_partition_count([self._size and self._size // 3], engine)
        self.partitions = Partitions.dealt(nodes := int((roles == NODE).sum()), count)
        self.counts[PAGES] = len(roles)
        # Until its chain has been followed, a redirect has a number after those of the graph's pages.
        codes, followed = np.full(len(roles), UNWANTED, np.int32), int((roles == REDIRECT).sum())
        codes[roles == NODE] = self.partitions.ids_of_dealt(np.arange(nodes))
        codes[roles == REDIRECT] = np.arange(nodes, nodes + followed)
        by_id = IdMap.from_arrays(page_ids, codes)
        self._tables["page"].refuse_repeats(by_id.repeats)

        namespaces = {number for each in summaries if isinstance(each, set) for number in each}
        requests = self.records.flatMap(partial(_send, self._selection, sorted(namespaces), count))
        matched = engine.cache(
            requests.partitionBy(count).mapPartitionsWithIndex(_match_shard, preservesPartitioning=True)
        )
        sizes, repeats = zip(
            *matched.values().map(lambda shard: (len(shard.missing), shard.repeats)).collect(), strict=True
        )
        if sum(repeats):
            raise InputError(f"{self._tables['page'].source.name} has two pages with one title. Fetch it again.")
        starts = offsets_of(sizes)
        self.red_partitions, self.missing = Partitions(starts, starts), matched.mapValues(attrgetter("missing"))

        def leading(table: str) -> Iterator[tuple[Any, Any]]:
            for shard, rows, found in matched.flatMap(partial(_answers, table)).toLocalIterator():
                yield rows, np.where(found >= 0, by_id[found], np.where(found <= MISSING, found - starts[shard], found))

        ends = self._follow(leading("redirect"), by_id, nodes, followed)
        spans = [each for each in summaries if isinstance(each, _Span)]
        bounds = min((each.low for each in spans), default=0), max((each.high for each in spans), default=0)
        targets = IdMap.of(
            sum(each.rows for each in spans), bounds, ((rows, ends(codes)) for rows, codes in leading("linktarget"))
        )
        if not self._is_titled:
            self._tables["linktarget"].refuse_repeats(targets.repeats)
        self.nodes = engine.context.broadcast(IdMap(np.where(by_id.values < nodes, by_id.values, UNWANTED), by_id.keys))
        self.ends = engine.context.broadcast(IdMap(ends(by_id.values), by_id.keys))
        return targets

    def _follow(self, rows: Iterable[tuple[Any, Any]], by_id: IdMap, nodes: int, followed: int) -> Any:
        """A function from codes to those at which their redirects end."""
        leads = np.full(followed + 1, DANGLING, np.int32)
        has_row = np.zeros(followed, np.bool_)
        stray_blocks, count = [np.empty(0, np.int64)], 0
        for sources, targets in rows:
            is_redirect = (numbers := by_id[sources] - nodes) >= 0
            leads[numbers[is_redirect]] = np.where(targets == INVALID, BROKEN, targets)[is_redirect]
            has_row[numbers[is_redirect]] = True
            stray_blocks.append(sources[~is_redirect])
            count += len(sources)
        strays = np.concatenate(stray_blocks)
        if count:
            self._tables["redirect"].refuse_repeats(count - int(has_row.sum()) - len(np.unique(strays)))
        self.count_dangling("redirect", len(strays), count)
        if without_a_row := int((leads[:-1] == DANGLING).sum()):
            log.info("redirects that have no row in the table redirect, and so lead nowhere: %s", f"{without_a_row:,}")
        # Each round doubles the distance covered. What has not ended after these is a loop.
        pending = np.flatnonzero(leads >= nodes)
        for _ in range(followed.bit_length()):
            leads[pending] = leads[leads[pending] - nodes]
            pending = pending[leads[pending] >= nodes]
        leads[pending] = IN_A_LOOP
        return lambda codes: np.where(codes >= nodes, leads[np.maximum(codes, nodes) - nodes], codes)

    def _join(self, table: SqlTable, targets: IdMap) -> None:
        engine = self._engine
        shared = engine.context.broadcast(targets)
        join = partial(_routed, self.nodes, shared, (self.partitions, self.red_partitions), engine.block_bytes // 64)
        if self._is_titled:
            joined = self.of_kind(NumberedLinks).mapPartitions(join)
        else:
            joined = table.read(
                engine, {"pl_from": NUMBER, "pl_target_id": NUMBER}, lambda rows: join(map(_link_ids, rows))
            )
        self.joined = engine.cache(joined)
        summaries = self.joined.map(lambda each: each if isinstance(each, Ending) else each[2]).collect()
        self.check(each for each in summaries if isinstance(each, Ending))
        *tally, _, sent, red = sum(
            (each for each in summaries if not isinstance(each, Ending)), np.zeros(ids.TALLIES + 2, np.int64)
        ).tolist()
        self.counts.update(dict(zip(_REASONS, tally, strict=True)) | {LINKS: sent, RED_LINK: red})
        self.count_dangling("pagelinks", tally[0], sum(tally) + sent + red)
        self.edges = [self.joined.flatMap(partial(_edges, k)) for k in (0, 1)]

    def count_repeats(self, distinct: int) -> None:
        """Redirects make repeats, which are dropped when the edges are sorted."""
        self.counts[REPEATED], self.counts[LINKS] = self.counts[LINKS] - distinct, distinct


def read_link_targets(engine: Engine, tables: dict[str, SqlTable], needed_by: str) -> RDD:
    table = required(tables, "linktarget", f", and this {needed_by} names its targets by ids in it")
    return table.read(engine, {"lt_id": NUMBER, "lt_namespace": NUMBER, "lt_title": TITLE}, blocks.link_targets)


class _Span(NamedTuple):
    """How many ids of targets a block has, and between what bounds."""

    rows: int
    low: int
    high: int


def _summary(record: Any) -> Iterator[Any]:
    """What the driver needs of a block. Of pages, that includes the set of the namespaces that can be looked up."""
    if isinstance(record, Ending):
        yield record
    elif isinstance(record, PageRows):
        yield PageRows(record.ids, record.roles, None, None, None, record.invalid)  # type: ignore[arg-type]
        yield set(np.unique(record.kept.split()[0][record.kept_roles <= REDIRECT]).tolist())
    elif isinstance(record, Targets) and record.table == "linktarget":
        every = np.concatenate([record.named.ids, record.unnamed])
        yield _Span(len(every), int(every.min()), int(every.max()))


class _Shard(NamedTuple):
    """For each table, blocks of its rows' ids and what they name: a page's id, or a code. The first missing title
    has MISSING. `repeats` counts pages whose title had come before."""

    answers: dict[str, list[tuple[Any, Any]]]
    missing: Strings
    repeats: int


def _send(selection: Selection, namespaces: list[int], shards: int, record: Any) -> Iterator[tuple[int, Any]]:
    """Each message is a table, a request or else a code, ids, and whether a title that is not found is missing."""
    groups: list[tuple[str, Keyed, Any, bool]] = []
    if isinstance(record, PageRows):
        groups = [("page", record.kept, record.kept_roles <= REDIRECT, True)]
    elif isinstance(record, Targets):
        numbers = record.named.split()[0]
        is_wanted, has_pages = selection.wants(numbers), blocks.among(numbers, namespaces)
        groups = [
            (record.table, record.named, is_wanted, True),
            (record.table, record.named, has_pages & ~is_wanted, False),
        ]
        for code, rows in {INVALID: record.unnamed, UNWANTED: record.named.ids[~is_wanted & ~has_pages]}.items():
            if len(rows):
                yield int(rows[0]) % shards, (record.table, code, rows, False)
    for table, block, chosen, adds in groups:
        rows = block.ids[chosen]
        for request in scatter(block.keys.spans().select(chosen), (0, 0), shards):
            yield request.shard, (table, request, rows[request.own_slots()], adds)


def _match_shard(shard: int, received: Iterable[tuple[int, Any]]) -> Iterator[tuple[int, _Shard]]:
    messages, titles = [message for _, message in received], Dictionary()
    pages = [(titles.number(request), rows)[1] for table, request, rows, _ in messages if table == "page"]
    page_ids, known = np.concatenate([*pages, [0]]), titles.size
    answers: dict[str, list[tuple[Any, Any]]] = {"linktarget": [], "redirect": []}
    for table, request, rows, adds in messages:
        if isinstance(request, int):
            answers[table].append((rows, np.full(len(rows), request)))
        elif table != "page":
            numbers = slots_and_numbers(titles.number(request, add=adds))[1].astype(np.int64)
            absent = np.where(numbers == ABSENT, UNWANTED, MISSING - (numbers - known))
            answers[table].append((rows, np.where(numbers < known, page_ids[np.minimum(numbers, known)], absent)))
    yield shard, _Shard(answers, titles.strings().take(slice(known, None)), len(page_ids) - 1 - known)


def _answers(table: str, keyed: tuple[int, _Shard]) -> Iterator[tuple[int, Any, Any]]:
    if answers := keyed[1].answers[table]:
        yield keyed[0], *map(np.concatenate, zip(*answers, strict=True))  # type: ignore[misc]


def _link_ids(rows: SqlRows) -> tuple[Any, Any]:
    return rows["pl_from"], rows["pl_target_id"]


def _routed(
    nodes: Any, targets: Any, partitions: tuple[Partitions, Partitions], room: int, rows: Iterable[Any]
) -> Iterator[Any]:
    """For each block, its two lists of routed edges, and its tally with the counts of those at its end."""
    for joined in ids.join(rows, nodes.value, targets.value, room):
        both = [
            list(each.route(route_edges, pairs, 2, np.uint64))
            for each, pairs in zip(partitions, joined[:2], strict=True)
        ]
        yield *both, np.append(joined.tally, [len(joined.links) // 2, len(joined.red_links) // 2])


def _edges(kind: int, record: Any) -> Any:
    return () if isinstance(record, Ending) else record[kind]
