"""Every reason to drop a link, for any source and any rules."""

from enum import StrEnum


class Drop(StrEnum):
    """The value is what a summary prints after a count, as in "12 to a missing page". An index stores it too."""

    # By the simple rules.
    EMPTY = "empty"
    WITH_HASH = "with '#'"
    WITH_LINE_BREAK = "with a tab or line break"
    WITH_COLON = "with ':'"

    # By MediaWiki's rules, these show in the link itself.
    INVALID_TITLE = "not a valid title"
    OTHER_SITE = "to another site"
    FILE = "showing a file"
    SPECIAL_PAGE = "to a special or media page"

    # These depend on other pages.
    OTHER_NAMESPACE = "to another namespace"
    LOOP = "into a redirect loop"
    BROKEN_REDIRECT = "to a broken redirect"
    RED_LINK = "to a missing page"
    TO_ITSELF = "to the page itself"
    REPEATED = "repeated"
    WITHOUT_A_ROW = "with an id that no row has"
    WITHOUT_ID = "with an end that has no such id"
    FROM_A_REDIRECT = "from a page with the title of a redirect"
    # The link is on a page that is not in the graph. Nobody asked for that page's links, so no summary counts them.
    FROM_ELSEWHERE = "from a page outside the graph"
