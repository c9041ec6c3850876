"""From rows of titles to rows of ids."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from wikigraph.blocks.exchange import Dictionary, Parcel, Sender, by_shard, scatter
from wikigraph.blocks.strings import Strings
from wikigraph.errors import InputError
from wikigraph.graph.bands import SHARDS, Bands
from wikigraph.kernels.arrays import Words
from wikigraph.kernels.dictionary import ABSENT, place_answers
from wikigraph.kernels.edges import route_edges
from wikigraph.tables.lines import Lines


@dataclass(frozen=True, slots=True)
class Reply:
    """A shard's numbers for the titles of one sender, which has two slots a row."""

    shard: int
    slots: int
    answers: Words


@dataclass(frozen=True, slots=True)
class NumberedBand:
    titles: Strings
    shard_sizes: list[int]
    replies: list[tuple[Sender, Reply]]


def send_titles(band_count: int, partition: int, blocks: Iterable[Lines]) -> Iterator[tuple[int, Parcel]]:
    for place, lines in enumerate(blocks):
        for position in lines.bad_utf8():
            raise InputError(f"{lines.describe(position)} is not UTF-8. Give its encoding, as in --encoding cp1252.")
        fields, bad_lines, _ = lines.split()
        if len(bad_lines):
            between = "a tab" if lines.dialect.separator == "\t" else repr(lines.dialect.separator)
            raise InputError(
                f"{lines.describe(bad_lines[0])} is not two titles with {between} between them. Mend or remove it."
                + " For another layout, see --sep, --quoted and --header." * (lines.unit == "line")
            )
        for parcel in scatter(fields, (partition, place), SHARDS, skip_repeated_sources=True):
            yield parcel.shard * band_count // SHARDS, parcel


def number_band(band_count: int, band: int, received: Iterable[Any]) -> Iterator[tuple[int, NumberedBand]]:
    parcels = by_shard(received)
    titles, replies = [], []
    for shard in range(band * SHARDS // band_count, (band + 1) * SHARDS // band_count):
        dictionary = Dictionary()
        for parcel in parcels.pop(shard, []):
            replies.append((parcel.sender, Reply(shard, parcel.slots, dictionary.number(parcel))))
        titles.append(dictionary.strings())
    yield band, NumberedBand(Strings.concatenate(titles), list(map(len, titles)), replies)


def send_replies(partitions: int, keyed: tuple[int, NumberedBand]) -> Iterator[tuple[int, Reply]]:
    """Keyed by a number for each sender. The factor is odd so that a stream's blocks reach every partition."""
    return ((place * (partitions | 1) + partition, reply) for (partition, place), reply in keyed[1].replies)


def send_edges(bands: Bands, keyed: tuple[int, Iterable[Reply]]) -> Iterator[tuple[int, Words]]:
    replies = list(keyed[1])
    ids = np.full(replies[0].slots, ABSENT, np.uint32)
    for reply in replies:
        place_answers(reply.answers, bands.shard_starts[reply.shard], ids)
    return bands.route(route_edges, ids, 2, np.uint64)
