"""The formats in which rows are written."""

from dataclasses import dataclass
from typing import Literal

from wikigraph.options.declaring import Options, option


@dataclass(frozen=True, kw_only=True)
class FormatOptions(Options):
    """The formats of a job's result."""

    format: Literal["tsv", "csv", "jsonl", "graphml"] | None = option(
        None,
        "csv is RFC 4180 with a header, and jsonl has one JSON object a line. By default the output's name "
        "decides, or else it is tsv. But `linkgraph`, `pagerank` and `watch` write tsv under a name in .csv too",
        choices=("tsv", "csv", "jsonl", "graphml"),
    )


@dataclass(frozen=True, kw_only=True)
class AnswerFormatOptions(Options):
    """The formats of the answer to a question."""

    format: Literal["tsv", "csv", "jsonl", "wikitext", "xlsx", "graphml"] | None = option(
        None,
        "csv is RFC 4180, jsonl has one JSON object a line, wikitext is a table to paste into a wiki, and xlsx "
        "is a spreadsheet. By default the output's name decides, or else it is tsv",
        choices=("tsv", "csv", "jsonl", "wikitext", "xlsx", "graphml"),
    )
