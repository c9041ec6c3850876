"""The options for building an index."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from wikigraph.errors import UsageError
from wikigraph.options.declaring import Texts, like, option
from wikigraph.options.recipe import LinkOptions, RankOptions, WeightOptions


@dataclass(frozen=True, kw_only=True)
class IndexOptions(WeightOptions):
    namespaces: int | str | Sequence[int | str] | None = like(LinkOptions, "namespaces")
    allow_truncated: bool = like(LinkOptions, "allow_truncated")
    skip_damaged: bool = like(LinkOptions, "skip_damaged")
    as_of: str | None = like(LinkOptions, "as_of")
    damping: float = like(RankOptions, "damping")
    disambiguation: Texts = option(
        (),
        "mark the pages that use this template, or a redirect to it, as disambiguation pages; can be repeated. "
        "Not needed if the table page_props is among the sources",
        list,
        "TEMPLATE",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.damping > 0.999:
            raise UsageError("an index's ranks must converge, so `damping=` can be at most 0.999")

    @property
    def most_rounds(self) -> int:
        """Each round shrinks the change by the damping, so this leaves less than e^-25 of it."""
        return math.ceil(25 / (1 - self.damping))
