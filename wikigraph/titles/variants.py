"""Language variants: where a wiki is written in several scripts, a link to a missing title leads to another spelling.

MediaWiki's own tables are under the GPL, so these are those of OpenCC, CyrTranslit and Iuliia. They differ in some
regional words and letters.
"""

import re
from collections.abc import Callable
from functools import cache

Converter = Callable[[str], str]

# The languages that have variants in MediaWiki, and no tables here.
NOT_COVERED = "ban", "crh", "iu", "kk", "ku", "mni", "shi", "tly", "zgh"
_CYRILLIC_WORD = re.compile("[\u0400-\u04ff]+")
_ROMAN_NUMERAL = re.compile(r"\b((?=[MDCLXVI])M{0,4}(?:C[DM]|D?C{0,3})(?:X[LC]|L?X{0,3})(?:I[VX]|V?I{0,3}))\b")


@cache
def _chinese() -> list[Converter]:
    """The two scripts first, and then with the words of the mainland, Hong Kong and Taiwan."""
    from opencc import OpenCC

    return [OpenCC(name).convert for name in ("t2s", "s2tw", "s2t", "tw2sp", "hk2s", "s2hk", "s2twp")]


@cache
def _serbian() -> list[Converter]:
    """To Cyrillic, first with Roman numerals left in Latin letters and then without that; and to Latin."""
    from cyrtranslit import to_cyrillic, to_latin

    def except_numerals(text: str) -> str:
        pieces = _ROMAN_NUMERAL.split(text)  # Words and numerals take turns, and words come first.
        pieces[::2] = [to_cyrillic(words, "sr") for words in pieces[::2]]
        return "".join(pieces)

    return [except_numerals, lambda text: to_cyrillic(text, "sr"), lambda text: to_latin(text, "sr")]


@cache
def _tajik() -> list[Converter]:
    """MediaWiki converts only from Cyrillic to Latin letters."""
    from cyrtranslit import to_latin

    return [lambda text: to_latin(text, "tj")]


@cache
def _uzbek() -> list[Converter]:
    """The wiki's titles are in Latin letters. Iuliia takes a word at a time, so it is given only the Cyrillic ones."""
    from iuliia import UZ

    return [lambda text: _CYRILLIC_WORD.sub(lambda word: UZ.translate(word[0]), text)]


# For each language, a function that loads its converters.
CONVERTERS = {
    "zh": _chinese,
    "gan": _chinese,
    "wuu": _chinese,
    "sr": _serbian,
    "sh": _serbian,
    "tg": _tajik,
    "uz": _uzbek,
}


def spellings(language: str, names: list[str]) -> list[list[str]]:
    """A list for each variant, in the order in which they are tried, that has every name as that variant spells it."""
    if not names:
        return []
    load_converters = CONVERTERS[language]
    # One call converts all the names, as lines.
    return [convert("\n".join(names)).split("\n") for convert in load_converters()]
