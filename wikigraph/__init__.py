"""From a Wikipedia dump to its link graph, its PageRank and the list of the pages that matter.

>>> import wikigraph
>>> links = wikigraph.LinkGraph(wikigraph.sample_dump()).to_table()
>>> ranks = wikigraph.PageRank(links).to_table()
>>> wikigraph.RankList(ranks).to_table()["title"][0].as_py()
'sun'

Warnings go to the `wikigraph` logger. Only the names in `__all__` are public.
"""

import importlib
from typing import TYPE_CHECKING, Any

from wikigraph.errors import (
    InputError,
    NoMapError,
    NoMentionsError,
    OldIndexError,
    OutputError,
    TruncatedInputError,
    UnknownTitleError,
    UsageError,
    WikigraphError,
)
from wikigraph.options import TextOptions
from wikigraph.progress import Progress
from wikigraph.sample import sample_dump

if TYPE_CHECKING:
    from wikigraph.api.hits import Hits
    from wikigraph.api.index import Index
    from wikigraph.api.linkgraph import LinkGraph
    from wikigraph.api.pagerank import PageRank
    from wikigraph.api.ranking_job import RankSummary
    from wikigraph.api.ranklist import RankList
    from wikigraph.api.vertex_program import VertexProgram
    from wikigraph.compute.vertex.program import Pages
    from wikigraph.live.listing import ListChange
    from wikigraph.query.explain import Contribution, Explanation
    from wikigraph.query.subgraph import Subgraph
    from wikigraph.read.extraction import LinkSummary
    from wikigraph.write.answers import write_table

__all__ = [
    "Contribution",
    "Explanation",
    "Hits",
    "Index",
    "InputError",
    "LinkGraph",
    "LinkSummary",
    "ListChange",
    "NoMapError",
    "NoMentionsError",
    "OldIndexError",
    "OutputError",
    "PageRank",
    "Pages",
    "Progress",
    "RankList",
    "RankSummary",
    "Subgraph",
    "TextOptions",
    "TruncatedInputError",
    "UnknownTitleError",
    "UsageError",
    "VertexProgram",
    "WikigraphError",
    "sample_dump",
    "write_table",
]

# These load on first use, so that a program waits only for what it uses. Numba and Arrow take most of a second.
_MODULES = {
    "Contribution": "query.explain",
    "Explanation": "query.explain",
    "Hits": "api.hits",
    "Index": "api.index",
    "LinkGraph": "api.linkgraph",
    "LinkSummary": "read.extraction",
    "ListChange": "live.listing",
    "PageRank": "api.pagerank",
    "Pages": "compute.vertex.program",
    "RankList": "api.ranklist",
    "RankSummary": "api.ranking_job",
    "Subgraph": "query.subgraph",
    "VertexProgram": "api.vertex_program",
    "write_table": "write.answers",
}


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return getattr(importlib.import_module(f"wikigraph.{_MODULES[name]}"), name)
    raise AttributeError(f"module 'wikigraph' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
