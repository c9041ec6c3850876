"""What a job wants of a wiki."""

from collections.abc import Sequence
from dataclasses import dataclass

from wikigraph.options import IndexOptions, LinkOptions
from wikigraph.options.declaring import each_of


@dataclass(frozen=True, kw_only=True)
class ReadingPlan:
    """A reader must honour every field that its format can. The first four are the options of the same names."""

    namespaces: int | str | Sequence[int | str] | None
    as_of: str | None
    allow_truncated: bool
    skip_damaged: bool

    follows_redirects: bool = True
    keeps_red_links: bool = True
    # Whether a link is of use even if its page has no id in the graph, as it is in a row of titles.
    keeps_pages_without_id: bool = False
    # Whether to read each link's text, and so to keep every occurrence of a link.
    reads_labels: bool = False
    # Whether the pages' lengths are needed, and their categories and Wikidata items where the source has them.
    reads_details: bool = False
    # Whether a source without Wikidata items is an error.
    needs_items: bool = False
    # The templates whose users are disambiguation pages, as the user has typed them.
    disambiguation: Sequence[str] = ()

    @staticmethod
    def for_rows(options: LinkOptions) -> "ReadingPlan":
        return ReadingPlan(
            namespaces=options.namespaces,
            as_of=options.as_of,
            allow_truncated=options.allow_truncated,
            skip_damaged=options.skip_damaged,
            follows_redirects=options.redirects != "keep",
            # A missing page has no id and no item.
            keeps_red_links=options.red_links == "keep" and options.ids == "title",
            keeps_pages_without_id=options.ids == "title",
            reads_labels=options.labels,
            needs_items=options.ids == "wikidata",
        )

    @staticmethod
    def for_index(options: IndexOptions) -> "ReadingPlan":
        return ReadingPlan(
            namespaces=options.namespaces,
            as_of=options.as_of,
            allow_truncated=options.allow_truncated,
            skip_damaged=options.skip_damaged,
            reads_details=True,
            disambiguation=each_of(options.disambiguation),
        )

    @property
    def reads_items(self) -> bool:
        return self.reads_details or self.needs_items
