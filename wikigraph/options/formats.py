"""The formats in which rows are written."""

from dataclasses import dataclass
from typing import Literal

from wikigraph.options.declaring import Options, option


@dataclass(frozen=True, kw_only=True)
class FormatOptions(Options):
    format: Literal["tsv", "csv", "jsonl", "graphml"] | None = option(
        None,
        "of text: csv is RFC 4180 with a header, and jsonl has an object a line. "
        "By default tsv, or what the output's name says",
        choices=("tsv", "csv", "jsonl", "graphml"),
    )
