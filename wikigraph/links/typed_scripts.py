"""A typed title in the other scripts of a wiki's language."""

from wikigraph.links.rules.mediawiki.variants import CONVERTERS, spellings


def other_scripts(language: str, text: str) -> list[str]:
    """In the order in which a link would try them. A Store is handed this function, as it lies below `links`."""
    is_text = not any("\ud800" <= character <= "\udfff" for character in text)  # Bytes that were not UTF-8.
    if language not in CONVERTERS or not is_text:
        return []
    return [variant[0] for variant in spellings(language, [text])]
