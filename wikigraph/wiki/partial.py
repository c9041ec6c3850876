"""Tells from its links that a dump is probably only a part of its wiki."""

# On a small wiki that is whole, half the links may be red.
_MOST_RED_LINKS_A_LINK = 3


def looks_partial(*, links: int, red_links: int) -> bool:
    return red_links > _MOST_RED_LINKS_A_LINK * links
