import doctest
import importlib

import pytest


@pytest.mark.parametrize(
    "name",
    [
        "minispark.context",
        "minispark.fs.commit",
        "minispark.sql",
        "wikigraph",
        "wikigraph.api.hits",
        "wikigraph.api.index",
        "wikigraph.api.linkgraph",
        "wikigraph.api.pagerank",
        "wikigraph.api.ranklist",
        "wikigraph.api.vertex_program",
    ],
)
def test_the_examples_in_docstrings(name):
    failed, tried = doctest.testmod(importlib.import_module(name))
    assert tried and not failed
