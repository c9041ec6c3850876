"""What a wiki says of itself."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Namespace(NamedTuple):
    number: int
    name: str
    case: str | None


@dataclass
class Site:
    """What a dump's header, or a siteinfo file, says of its wiki. Any of it may be missing."""

    version: str = ""
    language: str = ""
    database: str = ""
    base: str = ""
    case: str = ""
    namespaces: list[Namespace] = field(default_factory=list)
    name: str = ""
    # Only a siteinfo file has the rest. The words are as MediaWiki states them: `#REDIRECT` and `link=$1`.
    aliases: dict[str, int] = field(default_factory=dict)
    content_namespaces: frozenset[int] = frozenset()
    redirect_words: list[str] = field(default_factory=list)
    link_words: list[str] = field(default_factory=list)
    interwiki_prefixes: frozenset[str] | None = None
