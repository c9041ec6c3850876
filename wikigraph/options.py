"""Every option, declared once: its default, its meaning and its check.

The library's classes inherit these fields, and the command line makes its flags of them.
"""

import datetime
import inspect
import math
import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple, TypeVar

from minispark.fs import PathLike
from wikigraph.errors import UsageError

T = TypeVar("T")
# The value of an option that can be repeated: one text, several, or none.
Texts = str | Sequence[str] | None


class ValueRule(NamedTuple):
    """A test of an option's value, and the words for what passes it."""

    passes: Callable[[Any], bool]
    wanted: str


@dataclass(frozen=True, kw_only=True)
class Option:
    """`kind` is the type of a value on the command line, where `list` means that the flag can be repeated."""

    default: Any
    help: str
    kind: type = str
    metavar: str | None = None
    choices: tuple[str, ...] = ()
    valid: ValueRule | None = None

    def check(self, name: str, value: Any) -> None:
        """Raise UsageError if the value is not allowed. None always is."""
        if value is None:
            return
        if self.choices and value not in self.choices:
            raise UsageError(f"`{name}=` must be {' or '.join(self.choices)}, not {value!r}")
        if self.valid and not self.valid.passes(value):
            raise UsageError(f"`{name}=` must be {self.valid.wanted}, not {value!r}")

    def describe(self) -> str:
        """The help, with the default if that is worth naming."""
        if self.default is None or self.kind in (bool, list):
            return self.help
        return f"{self.help} (default: {self.default})"


def option(
    default: Any,
    help: str,
    kind: type = str,
    metavar: str | None = None,
    *,
    choices: tuple[str, ...] = (),
    valid: tuple[Callable[[Any], bool], str] | None = None,
) -> Any:
    """A field of a dataclass that declares an option. `valid` has the two parts of a ValueRule."""
    rule = ValueRule(*valid) if valid else None
    declaration = Option(default=default, help=help, kind=kind, metavar=metavar, choices=choices, valid=rule)
    return field(default=default, metadata={"option": declaration})


def switch(help: str) -> Any:
    """An option that is off unless it is given."""
    return option(default=False, help=help, kind=bool)


def count(default: int | None, help: str, least: int = 0) -> Any:
    """An option that takes a whole number."""
    return option(default, help, int, "N", valid=(lambda n: n % 1 == 0 and n >= least, f"a whole number from {least}"))


def _like(options: type, name: str) -> Any:
    """A field that declares the same option as another class does."""
    declaration = declared(options)[name]
    return field(default=declaration.default, metadata={"option": declaration})


def each_of(texts: Texts) -> list[str]:
    if texts is None:
        return []
    return [texts] if isinstance(texts, str) else list(texts)


def listed_names(given: str | Sequence[str | int] | None) -> list[str]:
    """The names in a list, or in one text that has commas between them."""
    if given is None:
        return []
    names = given.split(",") if isinstance(given, str) else given
    return [str(name).strip() for name in names]


def _check_encoding(encoding: str | None) -> None:
    try:
        b"a".decode(encoding or "utf-8", "ignore")
    except LookupError as error:
        raise UsageError(f"there is no text encoding named {encoding!r}") from error


def _is_a_day(text: str) -> bool:
    try:
        return bool(datetime.date.fromisoformat(text))
    except ValueError:
        return False


def end_of_day(day: object) -> str | None:
    """The last second of a day, written as a dump writes times."""
    return None if day is None else f"{datetime.date.fromisoformat(str(day))}T23:59:59Z"


def declared(options: Any) -> dict[str, Option]:
    """The options of a class or an instance, by name."""
    return {each.name: each.metadata["option"] for each in fields(options) if "option" in each.metadata}


def documented(cls: type[T]) -> type[T]:
    """Put the options' meanings in place of `{options}` in a class's docstring."""
    entries = (f"{name}: {each.describe()}." for name, each in declared(cls).items())
    text = "\n    ".join(textwrap.fill(entry, 100, subsequent_indent=8 * " ") for entry in entries)
    cls.__doc__ = inspect.cleandoc(cls.__doc__ or "").replace("{options}", text)
    return cls


class Options:
    """The base of every dataclass of options. It checks their values when one is made."""

    def __post_init__(self) -> None:
        for name, each in declared(self).items():
            each.check(name, getattr(self, name))


@documented
@dataclass(frozen=True)
class TextOptions(Options):
    """How to read a graph or rank file where the file does not make it plain.

    Args:
        {options}
    """

    header: bool | None = option(
        None, "whether the first row names the columns; by default, if it has the usual names", bool
    )
    sep: str | None = option(
        None,
        "the character between fields; by default a tab, or in a file without tabs the one that fits",
        metavar="CHAR",
        valid=(lambda sep: len(sep) == 1 and sep not in '"\r\n', "one character, and no quote or line end"),
    )
    quoted: bool = switch("undo CSV quoting in a tab-separated file")
    encoding: str | None = option(
        None, "such as cp1252; by default UTF-8, or UTF-16 in a file that starts so", metavar="NAME"
    )

    columns: str | Sequence[str | int] | None = option(
        None,
        "the two columns to read, by name or by number from 1; by default the first two, or those with the usual names",
        metavar="A,B",
    )
    adjacency: bool = switch("each line is a page, and then all the pages that it links to")

    def attribute_columns(self) -> list[str]:
        """The columns that are read beside the two ends of a link. Only `GraphText` has any."""
        return []

    def chosen_columns(self) -> list[str]:
        return listed_names(self.columns)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.columns is not None and (self.adjacency or not self._has_two_columns()):
            raise UsageError(
                "`columns=` takes two columns, by name or by number from 1, and does not go with `adjacency=True`"
            )
        _check_encoding(self.encoding)

    def _has_two_columns(self) -> bool:
        chosen = self.chosen_columns()
        return len(chosen) == 2 and chosen[0] != chosen[1] and "" not in chosen and "0" not in chosen


class RowCondition(NamedTuple):
    """One value of `where=`, cut at its first equals sign."""

    column: str
    equals: str
    value: str


@dataclass(frozen=True, kw_only=True)
class WeightOptions(Options):
    weights: str | int | None = option(
        None,
        "the column of the links' weights, by name or by number from 1. Those of a repeated row add up",
        metavar="COLUMN",
    )
    where: str | Sequence[str] = option(
        (), "keep only the rows that have this value in this column", list, "COLUMN=VALUE"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not all(condition.column and condition.equals for condition in self.where_conditions()):
            raise UsageError("`where=` takes COLUMN=VALUE, as in 3=link")

    def where_conditions(self) -> list[RowCondition]:
        return [RowCondition(*each.partition("=")) for each in each_of(self.where)]


@dataclass(frozen=True, kw_only=True)
class DirectionOptions(WeightOptions):
    undirected: bool = switch("each row is a link both ways")
    reverse: bool = switch("each row is a link the other way")


@dataclass(frozen=True)
class GraphText(TextOptions):
    """How to read a graph whose rows have further columns that matter."""

    attributes: WeightOptions = field(default_factory=WeightOptions)

    def attribute_columns(self) -> list[str]:
        """The columns that `where` tests, and then the column of the weights."""
        columns = [condition.column.strip() for condition in self.attributes.where_conditions()]
        if self.attributes.weights is not None:
            columns.append(str(self.attributes.weights))
        return columns


@dataclass(frozen=True, kw_only=True)
class HitsOptions(DirectionOptions):
    tolerance: float = option(
        1e-12, "run until a round's L1 change is below this", float, "T", valid=(lambda t: 0 < t < math.inf, "above 0")
    )
    iterations: int = count(10_000, "the most rounds; to need more is an error", least=1)


@dataclass(frozen=True, kw_only=True)
class LinkOptions(Options):
    rules: Literal["simple", "mediawiki"] | None = option(
        None,
        "simple, the default for XML, takes every innermost pair of double brackets, in lower case; mediawiki takes "
        "the links that MediaWiki sees, under their true titles, each once a page. SQL tables always have "
        "those, and the next four need them",
        choices=("simple", "mediawiki"),
    )
    namespaces: int | str | Sequence[int | str] | None = option(
        None,
        "those of both ends, by number or name, as in 0,Category; or all. "
        "By default the content namespaces that a siteinfo file names, or else 0",
        metavar="LIST",
    )
    redirects: Literal["resolve", "keep"] | None = option(
        None,
        "resolve, the default, leads a link to the end of the chain and leaves redirect pages out",
        choices=("resolve", "keep"),
    )
    red_links: Literal["drop", "keep"] | None = option(
        None, "drop, the default, leaves out links to titles that the dump lacks", choices=("drop", "keep")
    )
    ids: Literal["title", "page", "wikidata"] = option(
        "title",
        "name the ends of links by their titles, their pages' ids, or their Wikidata items, which page_props has",
        choices=("title", "page", "wikidata"),
    )
    as_of: str | None = option(
        None,
        "from a dump with history, each page as it was at the end of this day (UTC)",
        metavar="YYYY-MM-DD",
        valid=(lambda day: _is_a_day(str(day)), "a day, such as 2010-12-31"),
    )
    labels: bool = switch("a third column has each link's text as written, and every occurrence is a row")
    distinct: bool = switch("keep only the first of each row")
    allow_truncated: bool = switch("keep the whole pages of a dump that ends early, with a warning")
    skip_damaged: bool = switch("leave out pages that break off or are not well-formed, and count them")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.rules == "simple":
            self.refuse_mediawiki_options()

    def refuse_mediawiki_options(self) -> None:
        """Raise if an option is given that only the MediaWiki rules have."""
        is_any_given = any(value is not None for value in (self.namespaces, self.redirects, self.red_links))
        if is_any_given or self.ids != "title":
            raise UsageError('`namespaces=`, `redirects=`, `red_links=` and `ids=` need `rules="mediawiki"`')


@dataclass(frozen=True, kw_only=True)
class RankOptions(DirectionOptions):
    iterations: int | None = count(
        None, "rounds, by default 10. With `tolerance=`, the most, by default 1000; to reach that is an error"
    )
    damping: float = option(
        0.85, "the part of a rank that travels along links", float, "D", valid=(lambda d: 0 <= d <= 1, "from 0 to 1")
    )
    tolerance: float | None = option(
        None,
        "run until a round's L1 change, over the sum of ranks, is below this",
        float,
        "T",
        valid=(lambda t: 0 < t < math.inf, "above 0"),
    )
    dangling: Literal["drop", "spread"] = option(
        "drop", "the rank of a page without links is lost, or shared evenly", choices=("drop", "spread")
    )
    unlinked: Literal["keep", "drop"] = option(
        "keep",
        "with drop, only sources start at 1, and a page that gets nothing has no rank, as in Spark's example",
        choices=("keep", "drop"),
    )
    count_repeats: bool = switch("a repeated row counts each time")
    normalize: bool = switch(
        'scale the ranks to sum to 1. With `dangling="spread"`, that is the PageRank of igraph and NetworkX'
    )
    from_titles: str | Sequence[str] = option(
        (), "personalise: only these pages start at 1, and get the 0.15 and any spread rank", list, "TITLE"
    )
    dynamic: bool = switch("with `tolerance=`, update only the pages whose input has changed")
    checkpoint: PathLike | None = option(
        None, "a directory in which each step is saved, and from which the same run resumes", metavar="DIR"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.tolerance and self.iterations == 0:
            raise UsageError("with `tolerance=`, `iterations=` must be 1 or more")
        if self.from_titles and self.unlinked == "drop":
            raise UsageError('`from_titles=` cannot be combined with `unlinked="drop"`')
        if self.dynamic and (self.tolerance is None or self.damping == 1):
            raise UsageError("`dynamic=True` needs `tolerance=`, and a damping below 1")
        if self.dynamic and self.unlinked == "drop" and self.dangling == "spread":
            raise UsageError('`dynamic=True` takes `unlinked="drop"` or `dangling="spread"`, but not both')


@dataclass(frozen=True, kw_only=True)
class IndexOptions(WeightOptions):
    namespaces: int | str | Sequence[int | str] | None = _like(LinkOptions, "namespaces")
    allow_truncated: bool = _like(LinkOptions, "allow_truncated")
    skip_damaged: bool = _like(LinkOptions, "skip_damaged")
    as_of: str | None = _like(LinkOptions, "as_of")
    damping: float = _like(RankOptions, "damping")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.damping > 0.999:
            raise UsageError("an index's ranks must converge, so `damping=` can be at most 0.999")

    @property
    def most_rounds(self) -> int:
        """Each round shrinks the change by the damping, so this leaves less than e^-25 of it."""
        return math.ceil(25 / (1 - self.damping))


@dataclass(frozen=True, kw_only=True)
class PageOptions(Options):
    """A page must pass every filter, and every value of a filter that has several."""

    match: Texts = option((), "whose title holds this, in any case and with any accents", list, "TEXT")
    category: Texts = option((), "in this category", list, "NAME")
    depth: int = count(0, "or in its subcategories, so many levels down")
    links_to: Texts = option((), "that link to this page", list, "TITLE")
    links_from: Texts = option((), "that this page links to", list, "TITLE")
    orphans: bool = switch("that no page of the index links to. From XML, links that templates make are not seen")
    dead_ends: bool = switch("that link to no page of the index. They may have red links")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.depth and not each_of(self.category):
            raise UsageError("`depth=` needs `category=`")


@dataclass(frozen=True, kw_only=True)
class KeyedTableOptions(Options):
    """How to read a user's table, one of whose columns has a key to a page in each row."""

    column: str | None = option(None, "the column that has the keys; by default the first", metavar="NAME")
    key: Literal["title", "id", "item"] | None = option(
        None,
        "what the keys are: titles or URLs, page ids, or Wikidata items. By default they show it themselves",
        choices=("title", "id", "item"),
    )
    header: bool = switch("the first line names the columns, although it looks like a row")
    sep: str | None = _like(TextOptions, "sep")
    quoted: bool = _like(TextOptions, "quoted")
    encoding: str | None = _like(TextOptions, "encoding")

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_encoding(self.encoding)
        if self.sep and not self.sep.isascii():
            raise UsageError(f"`sep=` must be an ASCII character here, not {self.sep!r}")


@dataclass(frozen=True, kw_only=True)
class ColumnOptions(Options):
    """Which columns `attach` adds to an index, and which it takes off."""

    columns: Texts = option(None, "attach only these; by default all but the key", metavar="A,B")
    rename: Texts | Mapping[str, str] = option((), "attach a column under another name", list, "OLD=NEW")
    sum: bool = switch("add up the rows of a page that has several, such as those of its redirects")
    remove: Texts = option((), "take this added column off", list, "NAME")

    def __post_init__(self) -> None:
        super().__post_init__()
        self.new_names()  # This refuses a malformed `rename`.

    def chosen_columns(self) -> list[str]:
        return listed_names(self.columns)

    def new_names(self) -> dict[str, str]:
        """The new name of each column that is renamed, by its old name."""
        if isinstance(self.rename, Mapping):
            return dict(self.rename)
        names: dict[str, str] = {}
        for each in each_of(self.rename):
            old, equals, new = each.rpartition("=")
            if not equals or not new.strip() or names.setdefault(old, new) != new:
                raise UsageError("`rename=` takes OLD=NEW, as in rank=my_rank, once for each column")
        return names


@dataclass(frozen=True, kw_only=True)
class AttachOptions(ColumnOptions, KeyedTableOptions):
    """All the options of `attach`."""


@dataclass(frozen=True, kw_only=True)
class PublishOptions(Options):
    every_round: bool = switch("publish the ranks after each round, for a watcher")
    top: int = count(10, "pages to show in the summary")


@dataclass(frozen=True, kw_only=True)
class ListOptions(Options):
    threshold: float = option(
        0.5, "the rank to exceed", float, "RANK", valid=(lambda rank: not math.isnan(rank), "a number")
    )


@dataclass(frozen=True, kw_only=True)
class ReplayOptions(Options):
    rows: int = count(1000, "a batch's rows", least=1)
    interval: float = option(
        0.1, "between batches", float, "SECONDS", valid=(lambda seconds: 0 <= seconds <= 1e6, "from 0 to a million")
    )


@dataclass(frozen=True, kw_only=True)
class FormatOptions(Options):
    format: Literal["tsv", "csv", "jsonl", "graphml"] | None = option(
        None,
        "of text: csv is RFC 4180 with a header, and jsonl has an object a line. "
        "By default tsv, or what the output's name says",
        choices=("tsv", "csv", "jsonl", "graphml"),
    )


@dataclass(frozen=True, kw_only=True)
class DownloadOptions(Options):
    kind: Literal["xml", "sql"] = option(
        "xml",
        "xml is the articles' text, and sql the link tables, which also have the links that templates make",
        choices=("xml", "sql"),
    )
    date: str | None = option(
        None,
        "of the run; by default the newest that has all the files",
        metavar="YYYYMMDD",
        valid=(lambda date: bool(re.fullmatch("[0-9]{4}-?[0-9]{2}-?[0-9]{2}", date)), "a day, such as 20261201"),
    )
    mirror: str | None = option(
        None,
        "a base other than https://dumps.wikimedia.org",
        metavar="URL",
        valid=(
            lambda url: bool(re.fullmatch(r"https?://[^\s/]+\S*", url)),
            "a URL that starts with https:// or http://",
        ),
    )
    contact: str | None = option(
        None,
        "your e-mail address or URL for the User-Agent, as Wikimedia asks; by default that in WIKIGRAPH_CONTACT",
        metavar="TEXT",
    )
    connections: int = option(
        2,
        "files at a time",
        int,
        "N",
        valid=(lambda n: n in (1, 2, 3), "1, 2 or 3, which is the most that Wikimedia allows"),
    )
    update: bool = switch("replace an older run in the directory, once the newer run's files are whole")
