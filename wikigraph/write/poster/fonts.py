"""Finds fonts for a wiki's script. Matplotlib brings one for Latin, Greek, Cyrillic, Arabic, Hebrew and some more."""

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from matplotlib import font_manager

_BUNDLED = "DejaVu Sans"
# These languages draw some of their common characters differently. The name of a font says which forms it has.
_FORMS_BY_LANGUAGE = {"ja": "JP", "ko": "KR", "zh": "SC"}


class FontChoice(NamedTuple):
    """The `families` to try in order, and the letters that none of this machine's fonts has."""

    families: list[str]
    lacking: set[str]


def fonts_for(texts: Iterable[str], language: str | None) -> FontChoice:
    # Joiners and other marks of format have no shape of their own.
    letters = {letter for text in texts for letter in text if unicodedata.category(letter) != "Cf"}
    choice = FontChoice([], letters)
    for family in [_BUNDLED, *_installed_families(language)]:
        font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties(family=[family])))
        found = {letter for letter in choice.lacking if font.get_char_index(ord(letter))}
        if found or family == _BUNDLED:
            choice.families.append(family)
            choice.lacking.difference_update(found)
        if not choice.lacking:
            break
    return choice


def _installed_families(language: str | None) -> list[str]:
    """Those for the language first, and then those without serifs."""
    # A font of last resort has only a box for each letter.
    fonts = font_manager.fontManager.ttflist
    families = {
        font.name for font in fonts if font.weight == 400 and "lastresort" not in font.name.replace(" ", "").lower()
    }
    forms = _FORMS_BY_LANGUAGE.get(language or "")
    return sorted(families, key=lambda name: (forms not in name.split(), "Sans" not in name, "Mono" in name, name))
