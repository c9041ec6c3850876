"""Loose spelling: which differences between two titles the readers of their script overlook.

A reader takes "Zurich" for "Zürich", but not ハンダ (solder) for パンダ (panda), although Unicode writes both
differences as a combining mark. An index is sorted by `Folding`, which drops every such mark. Titles that are loosely
equal are therefore neighbours in any index, and this module tells which of those neighbours are the same word.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

from wikigraph.titles.folding import PLAIN_LETTERS, is_invisible, taken_apart

# The scripts whose marks are accents or optional vowel points. Each is the first word of its letters' Unicode names.
_OPTIONAL_MARKS = "LATIN", "GREEK", "HEBREW", "SYRIAC", "SAMARITAN"
_GRAVE, _ACUTE, _DIAERESIS = "\u0300", "\u0301", "\u0308"
_CYRILLIC_VOWELS = "аеиоуыэюяієѣ"
_ALEF, _HAMZAS = "\u0627", "\u0654\u0655"
# Thai and Lao AM, which NFKD takes apart and NFC does not put together again.
_AM = {"\u0e4d\u0e32": "\u0e33", "\u0ecd\u0eb2": "\u0eb3"}
# Vietnamese has two habits of placing the tone in oa, oe and uy: on the first vowel, or on the second.
_TONE_ON_FIRST_VOWEL = re.compile("(o(?=.[ae])|u(?=.y))([\u0300\u0301\u0303\u0309\u0323])(.)")


def loose(text: str) -> str:
    """The form that all spellings of the same words have: without case, underscores, accents and invisible marks.

    >>> loose("São_Paulo"), loose("Ёлка"), loose("Йод"), loose("パンダ")
    ('sao paulo', 'елка', 'йод', 'パンダ')
    """
    if text.isascii():
        return text.lower().replace("_", " ")
    plain = "".join(map(_plain, taken_apart(text)))
    kept = []
    letter = ""  # The letter that the next marks stand on.
    for character in plain:
        if not unicodedata.combining(character):
            letter = character
            kept.append(character)
        elif not _is_optional(character, letter):
            kept.append(character)
    joined = unicodedata.normalize("NFC", "".join(kept))
    for apart, whole in _AM.items():
        joined = joined.replace(apart, whole)
    return joined


def fold_for(typed: str, language: str | None) -> Callable[[str], str]:
    """The function that gives the form in which titles are compared with a typed text, in a wiki of this language.

    Vietnamese is often typed without any marks, but two words with different marks are different words.
    """
    if language == "vi" and _with_vietnamese_marks(typed) != loose(typed):
        return _with_vietnamese_marks
    return loose


def is_settled_by_folding(text: str) -> bool:
    """Whether every title that holds the text when both are folded also holds it loosely, and so needs no check."""
    return all(character.isascii() or _script_of(character) in (*_OPTIONAL_MARKS, "CJK") for character in text)


def _with_vietnamese_marks(text: str) -> str:
    """Without case or underscores, but with all marks, and with each tone in one of its two usual places."""
    apart = unicodedata.normalize("NFKD", text.casefold().replace("_", " "))
    return unicodedata.normalize("NFC", _TONE_ON_FIRST_VOWEL.sub(r"\1\3\2", apart))


def _script_of(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0]


@cache
def _plain(character: str) -> str:
    if is_invisible(character):
        return ""
    return " " if character == "_" else PLAIN_LETTERS.get(character, character)


@cache
def _is_optional(mark: str, letter: str) -> bool:
    """Whether a word is the same without this mark on this letter. In a script that is not named here, it is not."""
    if letter.isascii():
        return True
    script = _script_of(letter)
    if script == "CYRILLIC":  # Stress is optional, and so are the dots of Russian YO. Other marks make other letters.
        is_stress = mark in (_GRAVE, _ACUTE) and letter in _CYRILLIC_VOWELS
        return is_stress or (letter, mark) == ("\u0435", _DIAERESIS)
    if script == "ARABIC":  # Vowel points are optional. Hamza is a consonant, which writers leave off only on alef.
        return mark not in _HAMZAS or letter == _ALEF
    return script in _OPTIONAL_MARKS
