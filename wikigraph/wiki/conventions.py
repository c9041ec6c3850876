"""What decides titles on one wiki: its namespaces, its prefixes, its keywords and its letter case.

A dump says only part of that, as a `Site`. The rest comes from what is known of MediaWiki's languages and of
Wikimedia's wikis.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from wikigraph.errors import UsageError
from wikigraph.titles.capitals import DOTTED_I_LANGUAGES, capital_of
from wikigraph.wiki.interwiki import wikimedia_prefixes
from wikigraph.wiki.languages import PROJECT_NAME, Language, all_redirect_words, english, find_language
from wikigraph.wiki.link_texts import EndingLetters
from wikigraph.wiki.projects import DATABASE_ENDINGS, ProjectEdition, edition_of_database
from wikigraph.wiki.semantic import is_semantic
from wikigraph.wiki.site import Site

MEDIA, SPECIAL, MAIN, TALK, USER, USER_TALK, PROJECT, FILE, TEMPLATE, CATEGORY = -2, -1, 0, 1, 2, 3, 4, 6, 10, 14

# The English names of MediaWiki's own namespaces, which hold on every wiki.
_CANONICAL = {
    -2: "Media", -1: "Special", 0: "", 1: "Talk", 2: "User", 3: "User talk", 4: "Project", 5: "Project talk",
    6: "File", 7: "File talk", 8: "MediaWiki", 9: "MediaWiki talk", 10: "Template", 11: "Template talk",
    12: "Help", 13: "Help talk", 14: "Category", 15: "Category talk",
}  # fmt: skip
# The English names of extensions' namespaces, which hold only where the header has the number.
_EXTENSION_NAMES = {"timedtext": 710, "timedtext talk": 711, "module": 828, "module talk": 829}
_ENGLISH_WIKIPEDIA_ALIASES = {"wp": 4, "wt": 5, "tm": 10}
_PROJECTS = "|".join(DATABASE_ENDINGS)
_ENGLISH_WIKIPEDIA = ProjectEdition("en", "wikipedia")
_NO_EDITION = ProjectEdition("", "")
_PROJECTS_WITH_SUBPAGES = ("wikibooks", "wikisource", "wikiversity", "wikivoyage")
# The versions of the export format that have no <redirect> element.
_VERSIONS_WITHOUT_REDIRECT_FLAGS = ("0.1", "0.2", "0.3")
# What a user may call the main namespace, which has no name.
_MAIN_NAMES = ("main", "(main)", "article", "articles")


@dataclass(frozen=True)
class Conventions:
    """The conventions of one wiki. Make them with `Conventions.of`."""

    # For each namespace, the name that its titles start with.
    names: dict[int, str]
    # The namespace of each name and alias, in lower case.
    numbers: dict[str, int]
    # The namespaces that the dump's header names.
    named: frozenset[int]
    # The namespaces whose pages count as articles.
    content: frozenset[int]
    # The namespaces in which a name may start with a small letter.
    case_sensitive: frozenset[int]
    # The interwiki prefixes that lead back to this wiki, as `en:` does on the English Wikipedia.
    own_prefixes: frozenset[str]
    # The prefixes that always lead to another site.
    certain_prefixes: frozenset[str]
    # The prefixes that lead to another site unless the dump has a page with the link's whole title.
    likely_prefixes: frozenset[str]
    # Some of the likely prefixes. If any page's title starts with one of these, it is no prefix at all on this wiki.
    guessed_prefixes: frozenset[str]
    # The words for #REDIRECT, without the #, in the form that `folded_word` gives.
    redirect_words: frozenset[str]
    # True for a dump that flags no redirects and is not in English, so that its own word for one cannot be known.
    has_unknown_redirect_word: bool
    # The words that stand before the = of a picture's `link=`.
    link_words: frozenset[str]
    ending_letters: EndingLetters
    main_page: str
    has_article_subpages: bool
    # Whether the capital of i is İ, as in Turkish.
    has_dotted_i: bool
    # Whether the wiki runs Semantic MediaWiki.
    is_semantic: bool
    language: str

    @staticmethod
    def of(site: Site) -> "Conventions":
        edition = _edition(site)
        is_wikimedia = bool(edition.project and (site.base or site.database))
        language = _language(site)
        language_code = site.language or edition.language
        names = _CANONICAL | {namespace.number: namespace.name for namespace in site.namespaces}
        prefixes = _interwiki_prefixes(site, edition, is_wikimedia=is_wikimedia)
        return Conventions(
            names=names,
            numbers=_numbers(site, edition, language, names),
            named=frozenset(namespace.number for namespace in site.namespaces if namespace.name),
            content=site.content_namespaces | {MAIN},
            case_sensitive=_case_sensitive(site, names),
            own_prefixes=prefixes.own,
            certain_prefixes=prefixes.certain,
            likely_prefixes=prefixes.likely,
            guessed_prefixes=prefixes.guessed,
            redirect_words=_redirect_words(site, language, is_wikimedia=is_wikimedia),
            has_unknown_redirect_word=site.version in _VERSIONS_WITHOUT_REDIRECT_FLAGS and language_code != "en",
            link_words=_link_words(site, language),
            ending_letters=EndingLetters(language.ending_letters),
            main_page=_main_page(site),
            has_article_subpages=edition.project in _PROJECTS_WITH_SUBPAGES,
            has_dotted_i=language_code in DOTTED_I_LANGUAGES,
            is_semantic=not is_wikimedia and is_semantic(site),
            language=edition.language or site.language.lower(),
        )

    def true_title(self, title: str, namespace: int) -> str:
        """A page's title as links spell it. Some exports give it another name of its namespace, or none."""
        is_name_known = namespace in self.named or self.namespace_of(title) == namespace
        if namespace == MAIN or not is_name_known:
            return title
        _, colon, after_colon = title.partition(":")
        name = after_colon.lstrip(" ") if colon else title
        return f"{self.names[namespace]}:{name}"

    def namespace_of(self, title: str) -> int:
        """The namespace of a title that is in its true form."""
        prefix, colon, _ = title.partition(":")
        return self.numbers.get(prefix.lower(), MAIN) if colon else MAIN

    def has_subpages(self, namespace: int) -> bool:
        return self.has_article_subpages if namespace == MAIN else namespace not in (FILE, CATEGORY)

    def capital(self, letter: str) -> str:
        """A title's first character as it is written in a `first-letter` namespace."""
        return capital_of(letter, has_dotted_i=self.has_dotted_i)

    def selection(self, given: int | str | Sequence[int | str] | None) -> frozenset[int] | None:
        """The namespaces that a user has named by number or name, or by default those of articles. None means all."""
        if given is None:
            return self.content
        names = str(given).split(",") if isinstance(given, int | str) else given
        if not names:
            raise UsageError("no namespace was given")
        if len(names) == 1 and str(names[0]).lower() == "all":
            return None
        return frozenset(self._number_of(name) for name in names)

    def _number_of(self, given: int | str) -> int:
        name = str(given).strip().lower().replace("_", " ")
        if re.fullmatch("[0-9]+", name):
            return int(name)
        if name in self.numbers:
            return self.numbers[name]
        if name in _MAIN_NAMES:
            return MAIN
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
    """A keyword in a form that is the same for all its capitalisations, the Turkish ones included."""
    return word.replace("İ", "i").upper().casefold()


def _edition(site: Site) -> ProjectEdition:
    """Which of Wikimedia's wikis a site is, by its address or else its database. Both parts are empty if it is none.

    A dump that states neither, but has a language, is read as a Wikipedia is.
    """
    if site.base:
        match = re.fullmatch(rf"(?P<language>[a-z-]+)\.(?P<project>{_PROJECTS})\.org", urlsplit(site.base).netloc)
        return ProjectEdition(match["language"], match["project"]) if match else _NO_EDITION
    if site.database:
        return edition_of_database(site.database) or _NO_EDITION
    if site.language:
        return ProjectEdition(site.language, "wikipedia")
    return _NO_EDITION


def _language(site: Site) -> Language:
    return find_language(site.language) or find_language(_edition(site).language) or english()


def _numbers(site: Site, edition: ProjectEdition, language: Language, names: dict[int, str]) -> dict[str, int]:
    """The namespace of each name and alias. Where two namespaces claim one name, the later source here wins."""
    aliases = dict(_EXTENSION_NAMES)
    for number, spellings in language.namespaces.items():
        for spelling in spellings:
            aliases[spelling.replace(PROJECT_NAME, names[PROJECT])] = number
    if edition.project:
        aliases[edition.project] = PROJECT
    if edition == _ENGLISH_WIKIPEDIA:
        aliases |= _ENGLISH_WIKIPEDIA_ALIASES
    aliases |= site.aliases

    claims = [(alias, number) for alias, number in aliases.items() if number in names]
    claims += [(name, number) for number, name in _CANONICAL.items()]
    claims += [(name, number) for number, name in names.items()]
    return {name.strip().lower(): number for name, number in claims if name.strip()}


def _case_sensitive(site: Site, names: dict[int, str]) -> frozenset[int]:
    """A namespace has the wiki's setting for case, unless it states its own."""
    stated = {namespace.number: namespace.case for namespace in site.namespaces if namespace.case}
    return frozenset(number for number in names if stated.get(number, site.case) == "case-sensitive")


class _PrefixKinds(NamedTuple):
    """A wiki's interwiki prefixes, in the four sets that `Conventions` explains."""

    own: frozenset[str]
    certain: frozenset[str]
    likely: frozenset[str]
    guessed: frozenset[str]


def _interwiki_prefixes(site: Site, edition: ProjectEdition, *, is_wikimedia: bool) -> _PrefixKinds:
    """A wiki that does not list its prefixes is taken to have Wikimedia's."""
    wikimedia = wikimedia_prefixes()
    prefixes = wikimedia.all() if site.interwiki_prefixes is None else site.interwiki_prefixes
    own = frozenset({"en", "w"}) if edition == _ENGLISH_WIKIPEDIA else prefixes & {edition.language}
    certain = guessed = frozenset[str]()
    if is_wikimedia:
        # Wikimedia has had the two-letter codes since before its oldest dump. They make most links to other sites.
        certain = frozenset(prefix for prefix in wikimedia.languages & prefixes if len(prefix) == 2)
    elif site.interwiki_prefixes is None:
        guessed = wikimedia.other_sites
    return _PrefixKinds(own=own, certain=certain, likely=prefixes - certain, guessed=guessed)


def _main_page(site: Site) -> str:
    """The `base` of a site is the address of its main page."""
    match = re.search(r"(?:/wiki/|index\.php/|title=)(?P<title>.+)", site.base)
    return unquote(match["title"]).replace("_", " ") if match else "Main Page"


def _redirect_words(site: Site, language: Language, *, is_wikimedia: bool) -> frozenset[str]:
    """The words of all languages, since an export that flags no redirect may misstate its language too.

    Only a wiki of Wikimedia's is believed when it says that it is in English.
    """
    is_english = is_wikimedia and language is english()
    of_languages = language.redirect_words if is_english else all_redirect_words()
    words = [*site.redirect_words, *of_languages]
    return frozenset(folded_word(word[1:]) for word in words if word.startswith(("#", "＃")))


def _link_words(site: Site, language: Language) -> frozenset[str]:
    """MediaWiki states each as `link=$1`. The few that have another form are left out."""
    forms = [*site.link_words, *language.link_words]
    return frozenset(form.removesuffix("=$1") for form in forms if re.fullmatch(r"[^=]{1,50}=\$1", form))
