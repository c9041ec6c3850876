"""Writes a row `title<TAB>rank` for each title of a link graph, after ten rounds of PageRank."""

import argparse
from collections.abc import Iterable, Iterator
from operator import add

from minispark import RDD, SparkContext

ROUNDS = 10
PARTITIONS = 4


def parse_row(row: str) -> tuple[str, str]:
    source, target = row.split("\t")
    return source, target


def without_repeats(targets: Iterable[str]) -> list[str]:
    return sorted(set(targets))


def read_links(sc: SparkContext, graph: str) -> RDD:
    """Pairs of a title and its neighbours. They are partitioned once, and kept for all rounds."""
    rows = sc.textFile(graph, PARTITIONS).map(parse_row)
    targets = rows.partitionBy(PARTITIONS).groupByKey(PARTITIONS)
    return targets.mapValues(without_repeats).cache()


def shares_of(page: tuple[str, tuple[list[str], float]]) -> Iterator[tuple[str, float]]:
    title, (neighbours, rank) = page
    yield title, 0.0  # This keeps the page in the ranks, even if nothing links to it.
    for neighbour in neighbours:
        yield neighbour, rank / len(neighbours)


def rank_pages(links: RDD) -> RDD:
    """Pairs of a title and its rank. A title without links has nothing to give, so it needs no rank to start with."""
    ranks = links.mapValues(lambda _: 1.0)
    for _ in range(ROUNDS):
        shares = links.join(ranks, PARTITIONS).flatMap(shares_of)
        received = shares.reduceByKey(add, PARTITIONS)
        ranks = received.mapValues(lambda total: 0.15 + 0.85 * total)
    return ranks


def format_row(page: tuple[str, float]) -> str:
    title, rank = page
    return f"{title}\t{rank}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph", help="a file or a directory with rows of source<TAB>target")
    parser.add_argument("output", help="a directory that does not exist yet")
    arguments = parser.parse_args()

    with SparkContext(appName="pagerank") as sc:
        links = read_links(sc, arguments.graph)
        ranks = rank_pages(links)
        ranks.map(format_row).saveAsTextFile(arguments.output)


if __name__ == "__main__":
    main()
