"""Every option, declared once: its default, its meaning and its check.

The library's classes inherit these fields, and the command line makes its flags of them. `declaring` has the means,
and each other module has the options of one kind of job.
"""

from wikigraph.options.attaching import AttachOptions, ColumnOptions
from wikigraph.options.declaring import (
    Option,
    Options,
    Texts,
    count,
    declared,
    documented,
    each_of,
    listed_names,
    option,
    switch,
)
from wikigraph.options.downloading import DownloadOptions
from wikigraph.options.filters import CategoryOptions, PageOptions
from wikigraph.options.formats import AnswerFormatOptions, FormatOptions
from wikigraph.options.indexing import IndexOptions
from wikigraph.options.keyed_tables import KeyedTableOptions, LookupOptions
from wikigraph.options.mapping import MapOptions
from wikigraph.options.querying import QueryOptions
from wikigraph.options.recipe import (
    DirectionOptions,
    GraphText,
    HitsOptions,
    LinkOptions,
    ListOptions,
    PublishOptions,
    RankOptions,
    ReplayOptions,
    RowCondition,
    WeightOptions,
    end_of_day,
)
from wikigraph.options.suggesting import MentionOptions, SuggestOptions
from wikigraph.options.text import TextOptions

__all__ = [
    "AnswerFormatOptions",
    "AttachOptions",
    "CategoryOptions",
    "ColumnOptions",
    "DirectionOptions",
    "DownloadOptions",
    "FormatOptions",
    "GraphText",
    "HitsOptions",
    "IndexOptions",
    "KeyedTableOptions",
    "LinkOptions",
    "ListOptions",
    "LookupOptions",
    "MapOptions",
    "MentionOptions",
    "Option",
    "Options",
    "PageOptions",
    "PublishOptions",
    "QueryOptions",
    "RankOptions",
    "ReplayOptions",
    "RowCondition",
    "SuggestOptions",
    "TextOptions",
    "Texts",
    "WeightOptions",
    "count",
    "declared",
    "documented",
    "each_of",
    "end_of_day",
    "listed_names",
    "option",
    "switch",
]
