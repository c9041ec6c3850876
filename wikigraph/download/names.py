"""Wikimedia's names for the databases of its wikis, by which their dumps are filed.

The rules for hosts are those of Wikimedia's own configuration (MWMultiVersion.php in operations/mediawiki-config).
"""

import re

from wikigraph.wiki.projects import DATABASE_ENDINGS

_DATABASE = re.compile(rf"(?P<code>.+?)(?P<ending>{'|'.join(DATABASE_ENDINGS.values())}|wikimedia)")

# The wikis that have no editions. Each is known by this name alone, and as NAME.org if that is its address.
_SINGLE_WIKIS = {
    "mediawiki": "mediawikiwiki",
    "wikidata": "wikidatawiki",
    "wikifunctions": "wikifunctionswiki",
    "wikimediafoundation": "foundationwiki",
    "wikisource": "sourceswiki",
    "wikispecies": "specieswiki",
    "wikitech": "labswiki",
}
_IRREGULAR_HOSTS = {
    "api.wikimedia": "apiportalwiki",
    "ee.wikimedia": "etwikimedia",
    "mul.wikisource": "sourceswiki",
    "test.wikidata": "testwikidatawiki",
    "test_commons.wikimedia": "testcommonswiki",
    "wikitech.wikimedia": "labswiki",
}
# A chapter's wiki is at COUNTRY.wikimedia.org, where the country has two letters; or at one of these.
_OTHER_CHAPTERS = {"mai", "nyc", "pa_us", "punjabi", "romd"}

# A database keeps the code with which it was made. These are today's codes for those languages, and other aliases.
_DATABASE_CODES = {
    "be_tarask": "be_x_old",
    "bho": "bh",
    "cbk": "cbk_zam",
    "cz": "cs",
    "dk": "da",
    "egl": "eml",
    "gsw": "als",
    "jp": "ja",
    "lzh": "zh_classical",
    "minnan": "zh_min_nan",
    "nan": "zh_min_nan",
    "nb": "no",
    "nrf": "nrm",
    "rup": "roa_rup",
    "sgs": "bat_smg",
    "vro": "fiu_vro",
    "zh_cn": "zh",
    "zh_tw": "zh",
}
# The Cantonese Wikipedia has the old code, and the Cantonese Wiktionary the new one.
_CANTONESE = {"yuewiki": "zh_yuewiki", "zh_yuewiktionary": "yuewiktionary"}


def database_of_host(host: str) -> str | None:
    """None if it is no wiki of Wikimedia's. The host is in lower case, with `_` for `-`; its `.org` may be left out."""
    labels = [label for label in host.removesuffix(".org").split(".") if label not in ("www", "m")]
    if len(labels) == 1:
        return _SINGLE_WIKIS.get(labels[0])
    if len(labels) != 2:
        return None
    edition, project = labels
    if irregular := _IRREGULAR_HOSTS.get(f"{edition}.{project}"):
        return irregular
    if project in DATABASE_ENDINGS:
        return _database_of_edition(edition, DATABASE_ENDINGS[project])
    if project != "wikimedia" or edition == "dumps":
        return None
    is_chapter = len(edition) == 2 or edition in _OTHER_CHAPTERS
    return f"{edition}wikimedia" if is_chapter else f"{edition}wiki"


def database_of_word(word: str) -> str:
    """The word is a database's name, a wiki's name such as `commons`, or the language code of a Wikipedia."""
    if word in _SINGLE_WIKIS:
        return _SINGLE_WIKIS[word]
    named = _DATABASE.fullmatch(word)
    if not named:
        return _database_of_edition(word, "wiki")
    if named["ending"] == "wikimedia":  # A chapter's code is a country's, so it is no alias of a language.
        return word
    return _database_of_edition(named["code"], named["ending"])


def _database_of_edition(code: str, ending: str) -> str:
    name = _DATABASE_CODES.get(code, code) + ending
    return _CANTONESE.get(name, name)
