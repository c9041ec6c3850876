"""A typed title in the other scripts of a wiki's language."""

import re

from wikigraph.titles.variants import CONVERTERS, spellings

# Control characters, at which a converter would cut the text, and bytes that were not UTF-8.
_IN_NO_TITLE = re.compile("[\x00-\x1f\ud800-\udfff]")


def other_scripts(language: str, text: str) -> list[str]:
    """The text in each variant of the language, in the order in which a link would try them."""
    if language not in CONVERTERS or _IN_NO_TITLE.search(text):
        return []
    return [converted for (converted,) in spellings(language, [text])]
