"""Says in words by which rules an index's numbers were made, and so what they count."""

from typing import Any, NamedTuple

from wikigraph.query.about import source_name
from wikigraph.wiki.drops import Drop
from wikigraph.wiki.partial import looks_partial

# What `Index.manifest` gives. The templates know it as `about`.
About = dict[str, Any]

_LINKS = {
    "mediawiki": "Links are those written in the pages’ text, as MediaWiki reads them; "
    "those that templates make are not in it.",
    "sql": "Links come from the wiki’s tables: all that readers see, so those that templates make weigh heavily.",
    "simple": "Links are found by the simple rules: whatever stands in double brackets, in lower case. "
    "Redirects are not followed.",
    "graph": "Links are the rows of a graph file, which does not say how they were found.",
}
_MOST_NAMED = 10
_LONGEST_TITLE = 255


class FlagMeaning(NamedTuple):
    flag: str
    meaning: str


class Rules:
    def __init__(self, manifest: About) -> None:
        self._manifest = manifest
        self._rules = manifest["rules"]
        self._kind = self._rules.get("links", "graph")
        self._is_turned = bool(self._rules.get("reverse") or self._rules.get("undirected"))

    @property
    def source_name(self) -> str:
        return source_name(self._manifest)

    @property
    def links(self) -> str:
        return _LINKS[self._kind]

    @property
    def counts_pages(self) -> bool:
        """Whether only real pages count. Otherwise every title at an end of a link does, with a page or without."""
        return self._kind in ("mediawiki", "sql") and self._rules.get("red_links") != "keep"

    @property
    def red_links(self) -> int:
        """The count of red links. An index keeps it. The pipeline's graph has only counts of what it left out."""
        if "pages_read" not in self._manifest:
            return int(self._manifest["totals"]["red_links"])
        return sum(self._manifest["ignored"].get(reason, 0) for reason in (Drop.RED_LINK, Drop.BROKEN_REDIRECT))

    @property
    def looks_partial(self) -> bool:
        return looks_partial(links=self._manifest["totals"]["links"], red_links=self.red_links)

    @property
    def orphan_label(self) -> str:
        return "no link out, as written" if self._is_only_reversed else "no link in"

    @property
    def dead_end_label(self) -> str:
        if self._is_only_reversed:
            return "no link in, as written"
        return "no link to a page" if self.counts_pages else "no link out"

    @property
    def orphans(self) -> str:
        if self._is_turned:
            return self._turned("An orphan", "has no link of its own")
        if self._kind == "graph":
            return "An orphan is a title that is the target of no row of the graph."
        if self._kind == "sql":
            return "An orphan is a page that no page here links to. Pages of other namespaces may link to it."
        return "An orphan is a page that no text here links to; links that templates make are not seen."

    @property
    def dead_ends(self) -> str:
        if self._is_turned:
            return self._turned("A dead end", "no page links to")
        if self._kind == "graph":
            return "A dead end is a title that is the source of no row of the graph."
        if not self.counts_pages:
            return "A dead end is a title that has no link of its own, so every missing page is one."
        where = "" if self._kind == "sql" else " in its text"
        return f"A dead end links to no page here{where}. It may have red links, to missing pages."

    @property
    def choices(self) -> list[FlagMeaning]:
        """Each flag of the run that changes what the numbers mean, and how."""
        rules = self._rules
        starts = _first_titles(rules.get("from", []))
        possible = [
            (rules.get("reverse"), "--reverse", "Every link is turned around, so In and Out have changed places."),
            (rules.get("undirected"), "--undirected", "Every link counts both ways, as a link in and as a link out."),
            (starts, "--from", f"Ranks are as seen from {starts}: the reader always starts again there."),
            (
                rules.get("repeats_count"),
                "--count-repeats",
                "A repeated link gives rank each time, and is counted once.",
            ),
            (rules.get("weighted"), "--weights", "A page shares its rank by the weights of its links."),
            (rules.get("dangling") == "spread", "--dangling spread", "The rank of dead ends is shared, not lost."),
            (rules.get("unlinked") == "drop", "--unlinked drop", "A page that gets nothing along links has no rank."),
            (rules.get("normalize"), "--normalize", "The ranks are scaled to sum to 1."),
            (rules.get("redirects") == "keep", "--redirects keep", "A redirect counts as a page of its own."),
            (rules.get("red_links") == "keep", "--red-links keep", "A missing page counts as a page without links."),
            (rules.get("ids") == "page", "--ids page", "Pages go by their ids, not their titles."),
            (rules.get("ids") == "wikidata", "--ids wikidata", "Pages go by their Wikidata items, not their titles."),
        ]
        return [FlagMeaning(flag, meaning) for is_chosen, flag, meaning in possible if is_chosen]

    @property
    def _is_only_reversed(self) -> bool:
        return bool(self._rules.get("reverse") and not self._rules.get("undirected"))

    def _turned(self, noun: str, when_reversed: str) -> str:
        if self._is_only_reversed:
            return f"{noun} is here one that {when_reversed} in the wiki, since links are turned around."
        return f"{noun} cannot occur here, since every link counts both ways."


def _first_titles(titles: list[str]) -> str:
    named = ", ".join(f"“{title[:_LONGEST_TITLE]}”" for title in titles[:_MOST_NAMED])
    return f"{named} and others" if len(titles) > _MOST_NAMED else named
