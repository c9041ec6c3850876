"""Whether two indexes are of the same wiki."""

import re
from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Origin:
    """What an index says of its wiki. A file of ranks says none of this."""

    database: str | None = None
    address: str | None = None
    name: str | None = None
    language: str | None = None

    @staticmethod
    def of(about: Mapping[str, str | None]) -> "Origin":
        """From an index's manifest, or from the part of it that an attached column keeps."""
        return Origin(about["wiki"], about["address"], about.get("name"), about["language"])

    @property
    def identity(self) -> str | None:
        """What the wiki is best known by. None for a plain graph."""
        return self.database or self.address or self.language

    def is_same_wiki(self, other: "Origin") -> bool:
        """Whether the two are known to be one wiki."""
        if agreements := self._agreements(other):
            return all(agreements)
        return self.name is not None and self == other

    def is_other_wiki(self, other: "Origin") -> bool:
        """Whether the two are known to be different wikis."""
        if agreements := self._agreements(other):
            return not all(agreements)
        return self.is_other_language(other)

    def is_other_language(self, other: "Origin") -> bool:
        if not self.language or not other.language or self.is_same_wiki(other):
            return False
        return _main_language(self.language) != _main_language(other.language)

    @property
    def is_dictionary(self) -> bool:
        """A Wiktionary's entry has the same title in every language, and no Wikidata item."""
        return (self.database or "").endswith("wiktionary")

    def _agreements(self, other: "Origin") -> list[bool]:
        """For the database and for the address, as far as both wikis state them, whether they agree.

        Neither is enough alone, since many sites keep the installer's name for their database.
        """
        marks = [(self.database, other.database), (self._site(), other._site())]
        return [ours == theirs for ours, theirs in marks if ours and theirs]

    def _site(self) -> str | None:
        """The main page's address without what can change while the wiki stays: the scheme, and that page's name."""
        if not self.address:
            return None
        site = re.sub(r"^(\w+:)?//(www\.)?", "", self.address.lower())
        before_page = r"(?:/w|/wiki)?/index\.php" if "/index.php" in site else r"/wiki/|/[^/]*$"
        return re.split(before_page, site, maxsplit=1)[0]


def _main_language(code: str) -> str:
    """`en` for `en-GB`, and for the Simple English Wikipedia."""
    return "en" if code == "simple" else code.lower().partition("-")[0]
