"""What decides titles on one wiki: its namespaces, its prefixes, its keywords and its letter case."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from wikigraph.errors import UsageError
from wikigraph.wiki.interwiki import wikimedia_prefixes
from wikigraph.wiki.languages import PROJECT_NAME, Language, all_redirect_words, english, find_language
from wikigraph.wiki.semantic import is_semantic
from wikigraph.wiki.site import Site

MEDIA, SPECIAL, MAIN, TALK, USER, USER_TALK, PROJECT, FILE, CATEGORY = -2, -1, 0, 1, 2, 3, 4, 6, 14

_CANONICAL = {
    -2: "Media", -1: "Special", 0: "", 1: "Talk", 2: "User", 3: "User talk", 4: "Project", 5: "Project talk",
    6: "File", 7: "File talk", 8: "MediaWiki", 9: "MediaWiki talk", 10: "Template", 11: "Template talk",
    12: "Help", 13: "Help talk", 14: "Category", 15: "Category talk",
}  # fmt: skip
# The English names of extensions' namespaces, which hold only where the header has the number.
_EXTENSION_NAMES = {"timedtext": 710, "timedtext talk": 711, "module": 828, "module talk": 829}
_ENGLISH_WIKIPEDIA_ALIASES = {"wp": 4, "wt": 5, "tm": 10}
_PROJECTS = "wikipedia|wiktionary|wikibooks|wikinews|wikiquote|wikisource|wikiversity|wikivoyage"
_PROJECTS_WITH_SUBPAGES = ("wikibooks", "wikisource", "wikiversity", "wikivoyage")
_DOTTED_I_LANGUAGES = ("az", "kaa", "tr")
_MAIN_NAMES = ("main", "(main)", "article", "articles")


@dataclass(frozen=True)
class Conventions:
    """`numbers` maps every lower-case name of a namespace to its number; `names` gives the one that titles use."""

    names: dict[int, str]
    numbers: dict[str, int]
    # The namespaces whose names are the header's own.
    named: frozenset[int]
    # The namespaces whose pages count as articles.
    content: frozenset[int]
    case_sensitive: frozenset[int]
    # Interwiki prefixes are of three kinds. The wiki's own lead back to it. Certain ones always lead to another site.
    # Likely ones do so unless the dump has a page with the link's title.
    own_prefixes: frozenset[str]
    certain_prefixes: frozenset[str]
    likely_prefixes: frozenset[str]
    # Those of the likely prefixes that are no prefixes at all on this wiki if any page's title starts so.
    guessed_prefixes: frozenset[str]
    # Without the #, in the form that `folded_word` gives.
    redirect_words: frozenset[str]
    # In a dump that does not flag redirects, a wiki's own word for one cannot be known.
    has_unknown_redirect_word: bool
    # What stands before the = of a picture's `link=`.
    link_words: frozenset[str]
    main_page: str
    has_article_subpages: bool
    has_dotted_i: bool
    is_semantic: bool
    language: str

    @staticmethod
    def of(site: Site) -> "Conventions":
        edition, project = _edition(site)
        is_wikimedia = bool(project and (site.base or site.database))
        language = _language(site)
        names = _CANONICAL | {each.number: each.name for each in site.namespaces}
        cases = dict.fromkeys(names, site.case) | {each.number: each.case for each in site.namespaces if each.case}
        main_page = re.search(r"(?:/wiki/|index\.php/|title=)(.+)", site.base)

        listed = wikimedia_prefixes()
        prefixes = listed.all() if site.interwiki_prefixes is None else site.interwiki_prefixes
        own_prefixes = {"en", "w"} if (edition, project) == ("en", "wikipedia") else {edition} & prefixes
        # Wikimedia has had these since before its oldest dump. They are most of the links to other sites.
        certain_prefixes = {prefix for prefix in listed.languages & prefixes if is_wikimedia and len(prefix) == 2}
        is_list_a_guess = not is_wikimedia and site.interwiki_prefixes is None

        return Conventions(
            names=names,
            numbers=_numbers(site, language, names),
            named=frozenset(each.number for each in site.namespaces if each.name),
            content=site.content_namespaces | {MAIN},
            case_sensitive=frozenset(number for number, case in cases.items() if case == "case-sensitive"),
            own_prefixes=frozenset(own_prefixes),
            certain_prefixes=frozenset(certain_prefixes),
            likely_prefixes=prefixes - certain_prefixes,
            guessed_prefixes=listed.other_sites if is_list_a_guess else frozenset(),
            redirect_words=_redirect_words(site, language, is_wikimedia=is_wikimedia),
            has_unknown_redirect_word=site.version in ("0.1", "0.2", "0.3") and (site.language or edition) != "en",
            link_words=_link_words(site, language),
            main_page=unquote(main_page[1]).replace("_", " ") if main_page else "Main Page",
            has_article_subpages=project in _PROJECTS_WITH_SUBPAGES,
            has_dotted_i=(site.language or edition) in _DOTTED_I_LANGUAGES,
            is_semantic=not is_wikimedia and is_semantic(site),
            language=edition or site.language.lower(),
        )

    def true_title(self, title: str, namespace: int) -> str:
        """A page's title as links spell it. Some exports give it another name of its namespace, or none."""
        is_name_known = namespace in self.named or self.namespace_of(title) == namespace
        if namespace == MAIN or not is_name_known:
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
        """The namespaces that a user named, by default those of articles; None for all."""
        if given is None:
            return self.content
        names = str(given).split(",") if isinstance(given, int | str) else given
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


def local_names(site: Site) -> dict[int, str]:
    """What the wiki's language calls MediaWiki's own namespaces, where that is not their English name."""
    return {
        number: name
        for number, (name, *_aliases) in _language(site).namespaces.items()
        if number in _CANONICAL and name != _CANONICAL[number] and PROJECT_NAME not in name
    }


def folded_word(word: str) -> str:
    return word.replace("İ", "i").upper().casefold()


def _language(site: Site) -> Language:
    edition, _ = _edition(site)
    return find_language(site.language) or find_language(edition) or english()


def _numbers(site: Site, language: Language, names: dict[int, str]) -> dict[str, int]:
    """Where two namespaces claim one name, the later source here wins."""
    edition, project = _edition(site)
    aliases = dict(_EXTENSION_NAMES)
    for number, spellings in language.namespaces.items():
        aliases |= {spelling.replace(PROJECT_NAME, names[PROJECT]): number for spelling in spellings}
    if project:
        aliases[project] = PROJECT
    if (edition, project) == ("en", "wikipedia"):
        aliases |= _ENGLISH_WIKIPEDIA_ALIASES
    pairs = [(alias, number) for alias, number in (aliases | site.aliases).items() if number in names]
    pairs += [(name, number) for number, name in [*_CANONICAL.items(), *names.items()]]
    return {name.strip().lower(): number for name, number in pairs if name.strip()}


def _redirect_words(site: Site, language: Language, *, is_wikimedia: bool) -> frozenset[str]:
    """An export that flags no redirect may misstate its language too, so only Wikimedia's English is believed."""
    is_english = is_wikimedia and language is english()
    words = [*site.redirect_words, *(language.redirect_words if is_english else all_redirect_words())]
    return frozenset(folded_word(word[1:]) for word in words if word.startswith(("#", "＃")))


def _link_words(site: Site, language: Language) -> frozenset[str]:
    forms = [*site.link_words, *language.link_words]
    return frozenset(form.removesuffix("=$1") for form in forms if re.fullmatch(r"[^=]{1,50}=\$1", form))


def _edition(site: Site) -> tuple[str, str]:
    """The language prefix and the project of a Wikimedia wiki; else empty strings."""
    if site.base:
        match = re.fullmatch(rf"([a-z-]+)\.({_PROJECTS})\.org", urlsplit(site.base).netloc)
    elif site.database:
        match = re.fullmatch(rf"([a-z_]{{2,3}}(?:_[a-z_]+)?|simple)(wiki|{_PROJECTS})", site.database)
    else:
        return site.language, "wikipedia" if site.language else ""
    return (match[1].replace("_", "-"), "wikipedia" if match[2] == "wiki" else match[2]) if match else ("", "")
