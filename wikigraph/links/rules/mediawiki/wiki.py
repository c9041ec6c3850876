"""What decides titles on one wiki: its namespaces, its prefixes and its letter case."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib import resources
from urllib.parse import unquote, urlsplit

from wikigraph.errors import UsageError
from wikigraph.links.xml.header import Site

MEDIA, SPECIAL, MAIN, TALK, USER, USER_TALK, FILE, CATEGORY = -2, -1, 0, 1, 2, 3, 6, 14

_CANONICAL = {
    -2: "Media", -1: "Special", 0: "", 1: "Talk", 2: "User", 3: "User talk", 4: "Project", 5: "Project talk",
    6: "File", 7: "File talk", 8: "MediaWiki", 9: "MediaWiki talk", 10: "Template", 11: "Template talk",
    12: "Help", 13: "Help talk", 14: "Category", 15: "Category talk",
}  # fmt: skip
# Names that hold only where the header has the number.
_ALIASES = {"image": 6, "image talk": 7, "timedtext": 710, "timedtext talk": 711, "module": 828, "module talk": 829}
_ENGLISH_WIKIPEDIA_ALIASES = {"wp": 4, "wt": 5, "tm": 10}
_PROJECTS = "wikipedia|wiktionary|wikibooks|wikinews|wikiquote|wikisource|wikiversity|wikivoyage"
_PROJECTS_WITH_SUBPAGES = ("wikibooks", "wikisource", "wikiversity", "wikivoyage")
_DOTTED_I_LANGUAGES = ("az", "kaa", "tr")
_MAIN_NAMES = ("main", "(main)", "article", "articles")


@dataclass(frozen=True)
class Wiki:
    """`numbers` maps every lower-case name of a namespace to its number; `names` gives the one that titles use."""

    names: dict[int, str]
    numbers: dict[str, int]
    case_sensitive: frozenset[int]
    own_prefixes: frozenset[str]
    main_page: str
    has_article_subpages: bool
    has_dotted_i: bool
    # In a dump that does not flag redirects, a wiki's own word for one cannot be known.
    has_unknown_redirect_word: bool
    is_english_edition: bool
    # The namespaces whose names are the header's own.
    named: frozenset[int]
    language: str

    @staticmethod
    def of(site: Site) -> "Wiki":
        names = _CANONICAL | {each.number: each.name for each in site.namespaces}
        cases = dict.fromkeys(names, site.case) | {each.number: each.case for each in site.namespaces if each.case}
        language, project = _edition(site)
        is_english_wikipedia = (language, project) == ("en", "wikipedia")
        aliases = _ALIASES | (_ENGLISH_WIKIPEDIA_ALIASES if is_english_wikipedia else {})
        if project == "wikipedia":
            aliases = aliases | {"wikipedia": 4}
        numbers = {name: number for name, number in aliases.items() if number in names}
        numbers |= {name.lower(): number for table in (_CANONICAL, names) for number, name in table.items() if name}
        main_page = re.search(r"(?:/wiki/|index\.php/|title=)(.+)", site.base)
        return Wiki(
            names,
            numbers,
            case_sensitive=frozenset(number for number, case in cases.items() if case == "case-sensitive"),
            own_prefixes=frozenset({language, "w"} if is_english_wikipedia else {language} & interwiki_prefixes()),
            main_page=unquote(main_page[1]).replace("_", " ") if main_page else "Main Page",
            has_article_subpages=project in _PROJECTS_WITH_SUBPAGES,
            has_dotted_i=(site.language or language) in _DOTTED_I_LANGUAGES,
            has_unknown_redirect_word=site.version in ("0.1", "0.2", "0.3") and (site.language or language) != "en",
            is_english_edition=language == "en" and bool(site.base or site.database),
            named=frozenset(each.number for each in site.namespaces if each.name),
            language=language or site.language.lower(),
        )

    def true_title(self, title: str, namespace: int) -> str:
        """A page's title as links spell it. Some exports give it another name of its namespace, or none."""
        if namespace == MAIN or namespace not in self.named:
            return title
        _, colon, name = title.partition(":")
        return f"{self.names[namespace]}:{name.lstrip(' ') if colon else title}"

    def namespace_of(self, title: str) -> int:
        """The namespace of a title that is in its true form."""
        prefix, colon, _ = title.partition(":")
        return self.numbers.get(prefix.lower(), MAIN) if colon else MAIN

    def has_subpages(self, namespace: int) -> bool:
        return self.has_article_subpages if namespace == MAIN else namespace not in (FILE, CATEGORY)

    def capital(self, letter: str) -> str:
        """A title's first character as it is written in a `first-letter` namespace."""
        if letter == "i" and self.has_dotted_i:
            return "İ"
        return letter if letter == "ß" else letter.title()

    def selection(self, given: int | str | Sequence[int | str] | None) -> frozenset[int] | None:
        """The namespaces that a user named, by default that of articles; None for all."""
        names = str(given).split(",") if isinstance(given, int | str) else [MAIN] if given is None else given
        if not names:
            raise UsageError("no namespace was given")
        return None if [str(name).lower() for name in names] == ["all"] else frozenset(map(self._number_of, names))

    def _number_of(self, given: int | str) -> int:
        name = str(given).strip().lower().replace("_", " ")
        if re.fullmatch("[0-9]+", name):
            return int(name)
        if name in self.numbers or name in _MAIN_NAMES:
            return self.numbers.get(name, MAIN)
        known = ", ".join(f"{number} {name or 'main'}" for number, name in sorted(self.names.items()) if number >= 0)
        raise UsageError(f"this wiki has no namespace {given!r}; it has {known}")


@cache
def interwiki_prefixes() -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in _words("interwiki.txt"))


@cache
def redirect_words() -> frozenset[str]:
    """In the form that `folded_word` gives."""
    return frozenset(map(folded_word, _words("redirect_words.txt")))


def folded_word(word: str) -> str:
    return word.replace("İ", "i").upper().casefold()


def _words(name: str) -> list[str]:
    return re.sub("#.*", "", resources.files(__package__).joinpath(name).read_text("utf-8")).split()


def _edition(site: Site) -> tuple[str, str]:
    """The language prefix and the project of a Wikimedia wiki; else empty strings."""
    if site.base:
        match = re.fullmatch(rf"([a-z-]+)\.({_PROJECTS})\.org", urlsplit(site.base).netloc)
    elif site.database:
        match = re.fullmatch(rf"([a-z_]{{2,3}}(?:_[a-z_]+)?|simple)(wiki|{_PROJECTS})", site.database)
    else:
        return site.language, "wikipedia" if site.language else ""
    return (match[1].replace("_", "-"), "wikipedia" if match[2] == "wiki" else match[2]) if match else ("", "")
