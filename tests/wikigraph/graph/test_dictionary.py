"""The title dictionary, against plain Python."""

from contextlib import ExitStack

import numpy as np
import pytest

from tests.reference import as_list, small_blocks
from wikigraph.columns.blocks import WEIGHT, Links
from wikigraph.columns.exchange_kernels import ABSENT
from wikigraph.columns.strings import Strings
from wikigraph.engine.local import LocalEngine
from wikigraph.graph.dictionary import TitleDictionary

TITLES = [b"%c title %d" % (65 + k % 26, k) for k in range(200)]
# Some blocks share a partition, one is empty, and titles come again within and across blocks.
FIRST = {0: TITLES[:60] + TITLES[:5], 3: TITLES[40:90], 7: [], 900: TITLES[85:100]}
SECOND = {1: TITLES[95:150], 2: TITLES[:3]}
PARTITIONS = 3


@pytest.fixture(params=["1G", "2K"])
def engine(request):
    with small_blocks(300, memory=request.param) as context, ExitStack() as cleanup:
        yield LocalEngine(context, cleanup, None)


def ask(engine, method, blocks):
    """The results by key, each of which must come beside its own other, in the partition of its key."""
    keyed = engine.context.parallelize(list(blocks.items()), 2)
    others = engine.context.parallelize([(key, f"other {key}") for key in blocks], 2)
    results = {}
    for partition, pairs in enumerate(method(keyed, others, PARTITIONS).glom().collect()):
        for key, (other, result) in pairs:
            assert (partition, other) == (key % PARTITIONS, f"other {key}")
            results[key] = result
    return results


def as_strings(blocks):
    return {key: Strings.of(titles) for key, titles in blocks.items()}


def shard_of(title, shards):
    return int(Strings.of([title]).spans().hashes()[0]) * shards >> 32


def in_shards(titles, shards):
    return [[title for title in dict.fromkeys(titles) if shard_of(title, shards) == shard] for shard in range(shards)]


@pytest.mark.parametrize(("shards", "partitions"), [(1, None), (4, None), (8, 2)])
def test_titles_are_added_found_and_spelled(engine, shards, partitions):
    dictionary = TitleDictionary(engine, shards, partitions)
    added = ask(engine, dictionary.add, as_strings(FIRST)) | ask(engine, dictionary.add, as_strings(SECOND))
    held = {shard: as_list(titles.strings()) for shard, titles in dictionary.shards.collect()}
    assert [sorted(held[shard]) for shard in range(shards)] == list(map(sorted, in_shards(TITLES[:150], shards)))
    number = {title: place * shards + shard for shard in held for place, title in enumerate(held[shard])}
    for key, titles in (FIRST | SECOND).items():
        assert added[key].tolist() == [number[title] for title in titles]
    assert max(number.values()) < dictionary.bound
    assert dictionary.first_bytes()[list(number.values())].tolist() == [title[0] for title in number]

    found = ask(engine, dictionary.find, as_strings({5: TITLES, 8: [b"nowhere"]}))
    assert found[5].tolist() == [number.get(title, ABSENT) for title in TITLES]
    assert found[8].tolist() == [ABSENT]
    spelled = ask(engine, dictionary.titles_of, added)
    assert {key: as_list(spans.packed()) for key, spans in spelled.items()} == FIRST | SECOND


def test_an_empty_dictionary_finds_nothing(engine):
    dictionary = TitleDictionary(engine, 2)
    assert ask(engine, dictionary.find, as_strings({0: TITLES[:2]}))[0].tolist() == [ABSENT, ABSENT]
    assert [(shard, titles.size) for shard, titles in dictionary.shards.collect()] == [(0, 0), (1, 0)]


@pytest.mark.parametrize("partitions", [1, 4])
def test_a_stream_of_links_is_numbered_by_shard_and_first_appearance(engine, partitions):
    links = [(TITLES[k % 70], TITLES[k * 7 % 200]) for k in range(300)]

    def block(start):
        rows = links[start : start + 30]
        sources = Strings.of(source for source, _ in rows).spans()
        targets = Strings.of(target for _, target in rows).spans()
        return Links(sources, targets, {WEIGHT: np.arange(start, start + len(rows), 1.0)}, passed_over=2)

    stream = engine.context.parallelize(range(0, 330, 30), 3).map(block)
    closed = TitleDictionary(engine, 8, partitions).add_links_and_close(stream)
    shards = in_shards([title for link in links for title in link], 8)
    titles = [title for shard in shards for title in shard]
    assert closed.shard_sizes == list(map(len, shards))
    assert as_list(Strings.concatenate(closed.titles.values().collect())) == titles
    assert closed.passed_over == 22

    shard_starts = np.cumsum([0, *closed.shard_sizes])
    by_weight = {}
    for answered in closed.links.collect():
        for weight, (source, target) in zip(answered.weights, answered.pairs(shard_starts).reshape(-1, 2), strict=True):
            by_weight[weight] = titles[source], titles[target]
    assert by_weight == dict(enumerate(links))
