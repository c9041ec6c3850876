"""From a link's target, as written, to the title that it means."""

import unicodedata
from enum import IntEnum
from html.entities import html5
from ipaddress import AddressValueError, IPv6Address
from typing import NamedTuple

import regex

from wikigraph.wiki.conventions import MAIN, TALK, USER, USER_TALK, Conventions

MAX_NAME_BYTES = 255
ODD_SPACES = "\u00a0\u1680\u180e\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
DIRECTION_MARKS = "\u200e\u200f\u202a\u202b\u202c\u202d\u202e"

_ENTITY = regex.compile(r"&(?:([A-Za-z0-9]++;)|#([0-9]++);|#[xX]([0-9A-Fa-f]++);)")
_ALLOWED_CODES = [(9, 10), (0x20, 0x7E), (0xA0, 0xD7FF), (0xE000, 0xFFFD), (0x10000, 0x10FFFF)]
_SPACES = regex.compile(f"[ _{ODD_SPACES}]+")
_DIRECTION_MARK = regex.compile(f"[{DIRECTION_MARKS}]")
_INVALID_NAME = regex.compile(
    r"[\x00-\x1f\x7f\[\]{}|<>]|%[0-9A-Fa-f]{2}|&[A-Za-z0-9\x80-\U0010ffff]++;|~~~|\A:|(?:\A|/)\.\.?(?:/|\Z)"
)
_IPV4 = regex.compile(r"(?:(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|0?[0-9]?[0-9])(?:\.(?!\Z)|\Z)){4}")


class Dropped(IntEnum):
    """Why something in double brackets gives no row."""

    INVALID = 0
    OTHER_WIKI = 1
    FILE = 2
    SPECIAL = 3
    SELF = 4


class Title(NamedTuple):
    namespace: int
    name: str
    # Whether the wiki's own prefix stood before it, which acts as a leading colon.
    was_prefixed: bool = False
    # Whether the link puts its page in this category.
    is_membership: bool = False
    label: str = ""

    def text(self, wiki: Conventions) -> str:
        return f"{wiki.names[self.namespace]}:{self.name}" if self.namespace else self.name


def parse_title(target: str, wiki: Conventions) -> Title | Dropped:
    """A target with a likely interwiki prefix is a title here, since only the whole dump can tell."""
    decoded = _ENTITY.sub(_decode_entity, target)
    if decoded != target:
        decoded = unicodedata.normalize("NFC", decoded)
    text = _SPACES.sub(" ", _DIRECTION_MARK.sub("", decoded)).strip(" ").removeprefix(":").lstrip(" ")
    if not text or "\ufffd" in text:
        return Dropped.INVALID

    namespace, was_prefixed, start = MAIN, False, 0
    if_invalid = Dropped.INVALID
    while (colon := text.find(":", start)) > start:
        prefix = text[start:colon].strip(" ").lower()
        if prefix in wiki.numbers:
            namespace, start = wiki.numbers[prefix], colon + 1
            break
        if prefix not in wiki.own_prefixes:
            if prefix in wiki.certain_prefixes:
                return Dropped.OTHER_WIKI
            if prefix in wiki.likely_prefixes:
                if_invalid = Dropped.OTHER_WIKI
            break
        was_prefixed, start = True, colon + 1
        if start == len(text):
            text += wiki.main_page

    name = text[start:].partition("#")[0].strip(" ")
    if not name:
        return Dropped.INVALID if namespace else Dropped.SELF
    if len(name.encode()) > MAX_NAME_BYTES or _INVALID_NAME.search(name):
        return if_invalid
    if namespace == TALK and ":" in name:
        prefix = name.partition(":")[0].strip(" ").lower()
        if prefix in wiki.numbers or prefix in wiki.certain_prefixes:
            return Dropped.INVALID
    if namespace not in wiki.case_sensitive:
        name = wiki.capital(name[0]) + name[1:]
    return Title(namespace, _canonical_address(name) if namespace in (USER, USER_TALK) else name, was_prefixed)


def _decode_entity(match: regex.Match[str]) -> str:
    name, decimal, hexadecimal = match.groups()
    if name:
        return html5.get(name, match[0])
    digits = (decimal or hexadecimal).lstrip("0")[:9] or "0"
    code = int(digits, 10 if decimal else 16)
    return chr(code) if any(low <= code <= high for low, high in _ALLOWED_CODES) else "\ufffd"


def _canonical_address(name: str) -> str:
    """A user who is an IP address has one spelling."""
    if _IPV4.fullmatch(name):
        return ".".join(str(int(part)) for part in name.split("."))
    try:
        groups = IPv6Address(name).exploded.split(":") if regex.fullmatch("[0-9A-Fa-f:]+", name) else []
    except AddressValueError:
        groups = []
    return ":".join(f"{int(group, 16):X}" for group in groups) or name
