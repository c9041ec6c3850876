"""From a link's target, as written, to the title that it means."""

import unicodedata
from functools import lru_cache
from html.entities import html5
from ipaddress import AddressValueError, IPv6Address
from typing import NamedTuple

import regex

from wikigraph.wiki.conventions import MAIN, TALK, USER, USER_TALK, Conventions
from wikigraph.wiki.drops import Drop

MAX_NAME_BYTES = 255
# In a title, each of these counts as a space, and the marks of writing direction are left out.
ODD_SPACES = "\u00a0\u1680\u180e\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
DIRECTION_MARKS = "\u200e\u200f\u202a\u202b\u202c\u202d\u202e"

_ENTITY = regex.compile(r"&(?:([A-Za-z0-9]++;)|#([0-9]++);|#[xX]([0-9A-Fa-f]++);)")
# The ranges of code points that a numeric entity may stand for.
_ALLOWED_CODES = [(9, 10), (0x20, 0x7E), (0xA0, 0xD7FF), (0xE000, 0xFFFD), (0x10000, 0x10FFFF)]
_SPACES = regex.compile(f"[ _{ODD_SPACES}]+")
_DIRECTION_MARK = regex.compile(f"[{DIRECTION_MARKS}]")
_INVALID_NAME = regex.compile(
    r"[\x00-\x1f\x7f\[\]{}|<>]"  # A forbidden character.
    r"|%[0-9A-Fa-f]{2}|&[A-Za-z0-9\x80-\U0010ffff]++;"  # A percent code or an entity that is left after decoding.
    r"|~~~"  # A signature.
    r"|\A:"
    r"|(?:\A|/)\.\.?(?:/|\Z)"  # The path step `.` or `..`.
)
_IPV4 = regex.compile(r"(?:(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|0?[0-9]?[0-9])(?:\.(?!\Z)|\Z)){4}")


class Title(NamedTuple):
    """The title that a link leads to. Its `name` is what follows the namespace's prefix."""

    namespace: int
    name: str
    # Whether the wiki's own interwiki prefix stood before it, as in `en:Category:X`. That acts as a leading colon.
    was_prefixed: bool = False
    # Whether the link puts its page in this category.
    is_membership: bool = False
    label: str = ""

    def text(self, wiki: Conventions) -> str:
        if self.namespace == MAIN:
            return self.name
        return f"{wiki.names[self.namespace]}:{self.name}"


def parse_title(target: str, wiki: Conventions) -> Title | Drop:
    """The title that a target means, or the reason why it means none on this wiki.

    A target with one of the wiki's `likely_prefixes` is a title here, since only the whole dump can tell.
    """
    text = tidied(target)
    if not text or "\ufffd" in text:
        return Drop.INVALID_TITLE

    start = 0
    prefix, after_prefix = _prefix_at(text, start)
    while prefix in wiki.own_prefixes and prefix not in wiki.numbers:
        start = after_prefix
        if start == len(text):
            text += wiki.main_page
        prefix, after_prefix = _prefix_at(text, start)
    was_prefixed = start > 0

    namespace = MAIN
    if prefix is not None and prefix in wiki.numbers:
        namespace = wiki.numbers[prefix]
        start = after_prefix
    elif prefix in wiki.certain_prefixes:
        return Drop.OTHER_SITE

    name, _, _section = text[start:].partition("#")
    name = name.strip(" ")
    if not name:
        return Drop.TO_ITSELF if namespace == MAIN else Drop.INVALID_TITLE
    if len(name.encode()) > MAX_NAME_BYTES or _INVALID_NAME.search(name):
        # No page here can have that title, so a likely interwiki prefix is one for certain.
        is_interwiki = prefix in wiki.likely_prefixes and prefix not in wiki.numbers
        return Drop.OTHER_SITE if is_interwiki else Drop.INVALID_TITLE
    if namespace == TALK and _cannot_be_an_article(name, wiki):
        return Drop.INVALID_TITLE
    if namespace not in wiki.case_sensitive:
        name = wiki.capital(name[0]) + name[1:]
    if namespace in (USER, USER_TALK):
        name = _canonical_address(name)
    return Title(namespace, name, was_prefixed)


def tidied(target: str) -> str:
    """With entities decoded and single spaces, and without direction marks or a leading colon."""
    text = _ENTITY.sub(_decode_entity, target)
    if text != target:
        text = unicodedata.normalize("NFC", text)
    text = _DIRECTION_MARK.sub("", text)
    text = _SPACES.sub(" ", text).strip(" ")
    return text.removeprefix(":").lstrip(" ")


def _prefix_at(text: str, start: int) -> tuple[str | None, int]:
    """The text from `start` to the next colon, in lower case, and the index after the colon. None if there is none."""
    colon = text.find(":", start)
    if colon <= start:
        return None, start
    return text[start:colon].strip(" ").lower(), colon + 1


def _cannot_be_an_article(name: str, wiki: Conventions) -> bool:
    """Whether a name starts with a namespace or an interwiki prefix. `Talk:` before such a name is no valid title."""
    prefix, _ = _prefix_at(name, 0)
    return prefix in wiki.numbers or prefix in wiki.certain_prefixes


def _decode_entity(match: regex.Match[str]) -> str:
    name, decimal, hexadecimal = match.groups()
    if name:
        return html5.get(name, match[0])
    # Nine digits are beyond every code point, and `int` refuses thousands of them.
    digits = (decimal or hexadecimal).lstrip("0")[:9] or "0"
    return _character(int(digits, 10 if decimal else 16))


# Old dumps spell whole titles in numeric entities, and this runs under the GIL.
@lru_cache(maxsize=1 << 12)
def _character(code: int) -> str:
    is_allowed = any(low <= code <= high for low, high in _ALLOWED_CODES)
    return chr(code) if is_allowed else "\ufffd"


def _canonical_address(name: str) -> str:
    """The one spelling that MediaWiki gives a user who is an IP address. Any other name stays as it is."""
    if _IPV4.fullmatch(name):
        return ".".join(str(int(part)) for part in name.split("."))
    if not regex.fullmatch("[0-9A-Fa-f:]+", name):
        return name
    try:
        groups = IPv6Address(name).exploded.split(":")
    except AddressValueError:
        return name
    return ":".join(f"{int(group, 16):X}" for group in groups)
