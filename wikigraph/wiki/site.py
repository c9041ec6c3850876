"""What a wiki says of itself."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Namespace(NamedTuple):
    """A namespace as a wiki lists it. Its `case` is None if the wiki's general setting applies."""

    number: int
    name: str
    case: str | None


@dataclass
class Site:
    """What a dump's header, or a siteinfo file, says of its wiki. Any of it may be missing."""

    # The version of the export format, such as `0.11`.
    version: str = ""
    language: str = ""
    # The name of the wiki's database, such as `enwiki`.
    database: str = ""
    # The address of the main page.
    base: str = ""
    # `first-letter` if titles start with a capital, or else `case-sensitive`.
    case: str = ""
    namespaces: list[Namespace] = field(default_factory=list)
    name: str = ""

    # Only a siteinfo file has the rest. An alias is a further name of a namespace, such as `WP`.
    aliases: dict[str, int] = field(default_factory=dict)
    # The namespaces whose pages count as articles.
    content_namespaces: frozenset[int] = frozenset()
    # The keywords are as MediaWiki states them: `#REDIRECT` and `link=$1`.
    redirect_words: list[str] = field(default_factory=list)
    link_words: list[str] = field(default_factory=list)
    # None if the wiki does not list its interwiki prefixes.
    interwiki_prefixes: frozenset[str] | None = None
