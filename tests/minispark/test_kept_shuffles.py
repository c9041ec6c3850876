"""Shuffle output lasts as long as its RDD, as on Spark."""

import gc
import operator
import random

import pytest

from minispark import SparkContext
from tests.reference import graph_table
from wikigraph import PageRank


def scratch_files(context, directory):
    context.range(1).count()  # A job returns only once the files that were freed before it are gone.
    return list(directory.glob("*/*"))


@pytest.mark.parametrize("master", ["local[2]", "processes[2]"])
def test_two_actions_on_a_shuffled_rdd_give_one_answer(master, tmp_path):
    with SparkContext(master, scratch=tmp_path) as sc:
        sums = sc.range(100).map(lambda n: (n % 7, random.random())).reduceByKey(operator.add)
        first = sums.collect()
        assert sums.keys().distinct().count() == 7
        assert sc.range(5).sum() == 10
        assert sums.collect() == first
        assert sorted(sums.sortByKey().toLocalIterator()) == sorted(first)


def test_shuffle_output_goes_with_the_last_rdd_that_leads_to_it(tmp_path):
    with SparkContext("local[2]", memory="1K", scratch=tmp_path) as sc:
        later = sc.range(1000, numSlices=2).keyBy(int).partitionBy(3).values()
        assert later.count() == 1000
        assert len(scratch_files(sc, tmp_path)) == 2
        del later
        gc.collect()
        assert not scratch_files(sc, tmp_path)


def test_a_job_frees_its_own_shuffles_and_not_those_of_its_caller(tmp_path):
    with SparkContext("local[2]", memory="1K", scratch=tmp_path) as sc:
        own = sc.range(1000, numSlices=2).map(lambda n: (n, random.random())).partitionBy(3)
        first = own.collect()
        kept = scratch_files(sc, tmp_path)
        PageRank(graph_table([(k, k // 2) for k in range(500)]), iterations=1).to_table(sc)
        assert sorted(scratch_files(sc, tmp_path)) == sorted(kept)
        assert own.collect() == first
