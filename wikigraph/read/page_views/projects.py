"""The codes by which the rows of page views name a wiki.

Daily and monthly rows have the wiki's *project code*, which is its host without `www.` and `.org`. Hourly rows have an
older, shorter code, with another for the mobile site. The rules are those of the queries that write the files
(hql/pageview in wikimedia/analytics-refinery).
"""

import re
from dataclasses import dataclass

from wikigraph.wiki.origin import Origin
from wikigraph.wiki.projects import edition_of_database

_HOURLY_SUFFIXES = {
    "wikipedia": "",
    "wikibooks": ".b",
    "wiktionary": ".d",
    "wikimediafoundation": ".f",
    "wikimedia": ".m",
    "wikinews": ".n",
    "wikiquote": ".q",
    "wikisource": ".s",
    "wikiversity": ".v",
    "wikivoyage": ".voy",
    "mediawiki": ".w",
    "wikidata": ".wd",
}
_HOST = re.compile(
    r"(?:(?:https?:)?//)?(?:(?:www|m)\.)?(?:(?P<edition>[a-z0-9-]+)\.(?:m\.)?)?"
    rf"(?P<family>{'|'.join(_HOURLY_SUFFIXES)}|wikifunctions)(?:\.org(?:/.*)?)?"
)
# The code of a project that is newer than these tables, or of a site that writes its own files in this form.
_ANY_CODE = re.compile(r"(?:(?P<edition>[a-z0-9-]{1,30})\.)?(?P<family>[a-z]{0,15}wik[a-z]{0,15})")
# The wikis that are no language's edition of a project.
_CODES_OF_DATABASES = {
    "commonswiki": "commons.wikimedia",
    "foundationwiki": "foundation.wikimedia",
    "incubatorwiki": "incubator.wikimedia",
    "labswiki": "wikitech.wikimedia",
    "mediawikiwiki": "mediawiki",
    "metawiki": "meta.wikimedia",
    "outreachwiki": "outreach.wikimedia",
    "sourceswiki": "wikisource",
    "specieswiki": "species.wikimedia",
    "wikidatawiki": "wikidata",
    "wikifunctionswiki": "wikifunctions",
}
# A row has the host that was asked for, so a wiki that has two has rows under both.
_SAME_EDITIONS = (
    ("be-tarask", "be-x-old"),
    ("zh-min-nan", "nan"),
    ("zh-yue", "yue"),
    ("zh-classical", "lzh"),
    ("bat-smg", "sgs"),
    ("fiu-vro", "vro"),
    ("roa-rup", "rup"),
)
_LONGEST_LANGUAGE_CODE = 3


@dataclass(frozen=True)
class ViewedProject:
    """The wiki at EDITION.FAMILY.org. One such as Wikidata has no `edition`."""

    edition: str | None
    family: str

    @staticmethod
    def named(typed: str) -> "ViewedProject | None":
        """By its project code, its address or its database. A language's code alone means that Wikipedia."""
        name = typed.strip().lower()
        known = _at_host(name) or _of_database(name) or _of_database(f"{name.replace('-', '_')}wiki")
        if not known and (code := _ANY_CODE.fullmatch(name)):
            return ViewedProject(code["edition"], code["family"])
        return known

    @staticmethod
    def of(origin: Origin) -> "ViewedProject | None":
        """None unless the wiki is Wikimedia's. The address decides, since any site may call its database `enwiki`."""
        if origin.address:
            return _at_host(origin.address.lower())
        return _of_database(origin.database or "")

    def __str__(self) -> str:
        return f"{self.edition}.{self.family}" if self.edition else self.family

    def codes(self) -> list[str]:
        """Every first field that a row of this wiki may have, in a file of any form."""
        editions = next((same for same in _SAME_EDITIONS if self.edition in same), [self.edition])
        hosts = [ViewedProject(edition, self.family) for edition in editions]
        return [code for host in hosts for code in (str(host), *host._hourly_codes())]

    def _hourly_codes(self) -> list[str]:
        suffix = _HOURLY_SUFFIXES.get(self.family)
        if suffix is None:
            return []
        if not self.edition:
            return [f"www{suffix}", f"m{suffix}"]
        if self.family == "wikimedia" and len(self.edition) <= _LONGEST_LANGUAGE_CODE:
            return []  # The chapter uk.wikimedia would be `uk.m`, which is also the Ukrainian Wikipedia on mobile.
        return [f"{self.edition}{site}{suffix}" for site in ("", ".m", ".zero")]


def _at_host(address: str) -> ViewedProject | None:
    host = _HOST.fullmatch(address)
    return ViewedProject(host["edition"], host["family"]) if host else None


def _of_database(database: str) -> ViewedProject | None:
    if database in _CODES_OF_DATABASES:
        return _at_host(_CODES_OF_DATABASES[database])
    edition = edition_of_database(database)
    return ViewedProject(edition.language, edition.project) if edition else None
