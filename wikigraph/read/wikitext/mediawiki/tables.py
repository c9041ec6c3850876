"""Lays out a wiki's namespaces, prefixes and capitals in arrays for the kernels. `kernels.titles.Tables` lists them."""

from functools import cache

import numpy as np

from wikigraph.columns.strings import Strings
from wikigraph.native.arrays import Bytes, Ids, Ints
from wikigraph.read.wikitext.lowercase import case_table
from wikigraph.read.wikitext.mediawiki import markup
from wikigraph.read.wikitext.mediawiki.kernels import markup as fast_markup
from wikigraph.read.wikitext.mediawiki.kernels import titles as fast
from wikigraph.read.wikitext.mediawiki.kernels.links import MEMBER, UNWANTED, WANTED
from wikigraph.read.wikitext.mediawiki.rules import SCHEMES, SCHEMES_WITH_SLASHES
from wikigraph.read.wikitext.mediawiki.titles import DIRECTION_MARKS, MAX_NAME_BYTES, ODD_SPACES
from wikigraph.wiki.conventions import CATEGORY, FILE, MAIN, MEDIA, SPECIAL, Conventions

_TAG_KINDS = {
    fast_markup.WITH_WIKITEXT: markup.WITH_WIKITEXT,
    fast_markup.WITHOUT_LINKS: markup.WITHOUT_LINKS,
    fast_markup.WITH_LINES: [name for name in markup.WITH_LINES if name != "gallery"],
    fast_markup.GALLERY: ["gallery"],
    fast_markup.WITH_CONTENT_REMOVED: markup.WITH_CONTENT_REMOVED,
    fast_markup.REMOVED: markup.REMOVED,
}
# A target in any other namespace is a title.
_NAMESPACE_VERDICTS = {FILE: fast.FILE, SPECIAL: fast.SPECIAL, MEDIA: fast.MEDIA}
# Two entries of `Tables.capitals` that are no code points.
_NO_SINGLE_CAPITAL = 0
_NEEDS_PYTHON = 1


def kernel_tables(
    wiki: Conventions,
    wanted: frozenset[int] | None,
    *,
    reads_categories: bool,
    reads_labels: bool,
    reads_templates: bool,
) -> fast.Tables:
    # Row 0 of the prefixes is for the main namespace, and so for all targets without a known prefix.
    prefix_verdicts = _prefix_verdicts(wiki)
    keys = ["", *prefix_verdicts]
    verdicts = [fast.TITLE, *prefix_verdicts.values()]
    namespaces = [wiki.numbers.get(key, MAIN) for key in keys]
    names = ["" if namespace == MAIN else f"{wiki.names[namespace]}:" for namespace in namespaces]
    marks = [WANTED if wanted is None or namespace in wanted else UNWANTED for namespace in namespaces]

    spellings = Strings.of(text.encode() for text in keys + names + sorted(wiki.link_words))
    key_places, name_places, link_word_places = np.split(_starts_and_lengths(spellings), [len(keys), 2 * len(keys)])

    prefixes = np.empty((len(keys), len(fast.PREFIX_COLUMNS)), np.int64)
    prefixes[:, fast.VERDICT] = verdicts
    prefixes[:, fast.NUMBER] = namespaces
    prefixes[:, fast.CAPITALISES] = [namespace not in wiki.case_sensitive for namespace in namespaces]
    prefixes[:, [fast.KEY, fast.KEY_LENGTH]] = key_places
    prefixes[:, [fast.NAME, fast.NAME_LENGTH]] = name_places
    prefixes[:, fast.MARK] = marks
    prefixes[:, fast.LINK_MARK] = marks
    if reads_categories:
        prefixes[np.equal(namespaces, CATEGORY), fast.LINK_MARK] = MEMBER

    return fast.Tables(
        slots=_hash_slots(spellings[: len(keys)]),
        prefixes=prefixes,
        spellings=spellings.data,
        link_words=link_word_places.copy(),
        capitals=_capitals_on(wiki),
        case=case_table(),
        tags=_tag_table(),
        ending_letters=wiki.ending_letters.as_flags(),
        wanted=np.array(sorted(wanted or ()), np.int64),
        reads_categories=reads_categories,
        reads_labels=reads_labels,
        reads_templates=reads_templates,
        is_semantic=wiki.is_semantic,
    )


def prefix_of_row(tables: fast.Tables, row: int) -> str:
    """The prefix, in lower case and without its colon, that a row of `tables.prefixes` stands for."""
    start = tables.prefixes[row, fast.KEY]
    end = start + tables.prefixes[row, fast.KEY_LENGTH]
    return tables.spellings[start:end].tobytes().decode()


def _prefix_verdicts(wiki: Conventions) -> dict[str, int]:
    """What each prefix makes of a target. Where a prefix has two meanings, the later line here wins."""
    verdicts = dict.fromkeys(sorted(wiki.likely_prefixes), fast.LIKELY_OTHER_WIKI)
    verdicts |= dict.fromkeys(sorted(wiki.certain_prefixes), fast.OTHER_WIKI)
    verdicts |= dict.fromkeys(wiki.own_prefixes, fast.HARD)
    for name, namespace in wiki.numbers.items():
        is_too_long = len(wiki.names[namespace].encode()) > MAX_NAME_BYTES
        verdicts[name] = fast.HARD if is_too_long else _NAMESPACE_VERDICTS.get(namespace, fast.TITLE)
    verdicts |= dict.fromkeys(SCHEMES + SCHEMES_WITH_SLASHES, fast.HARD)
    return verdicts


def _starts_and_lengths(strings: Strings) -> Ints:
    return np.column_stack([strings.offsets[:-1], np.diff(strings.offsets)]).astype(np.int64)


def _hash_slots(keys: Strings) -> Ids:
    """An open-addressing hash table of the keys' rows, at most a quarter full. An empty slot holds 0."""
    slots = np.zeros(4 << len(keys).bit_length(), np.uint32)
    for row, slot in enumerate(keys.spans().hashes().tolist()):
        while slots[slot % len(slots)]:
            slot += 1
        slots[slot % len(slots)] = row
    return slots


def _capitals_on(wiki: Conventions) -> Ids:
    capitals = _unicode_capitals().copy()
    for letter in "iß":  # On these two, a wiki can differ from Unicode.
        capitals[ord(letter)] = ord(wiki.capital(letter))
    return capitals


@cache
def _unicode_capitals() -> Ids:
    """The capital of each of the first 65,536 code points."""
    first_visible = ord("!")
    capitals = np.full(1 << 16, _NO_SINGLE_CAPITAL, np.uint32)
    # Each character is made a word, so that one call of `title` converts them all.
    titled = " ".join(map(chr, range(first_visible, len(capitals)))).title().split(" ")
    capitals[first_visible:] = [ord(text) if len(text) == 1 else _NO_SINGLE_CAPITAL for text in titled]
    for character in ODD_SPACES + DIRECTION_MARKS + "\ufffd":
        capitals[ord(character)] = _NEEDS_PYTHON
    return capitals


def _tag_table() -> Bytes:
    """A row for each tag: its kind, the length of its name, and the name, padded with spaces."""
    rows = [bytes([kind, len(name)]) + name.encode() for kind, names in _TAG_KINDS.items() for name in names]
    width = max(len(row) for row in rows)
    return np.array([list(row.ljust(width)) for row in rows], np.uint8)
