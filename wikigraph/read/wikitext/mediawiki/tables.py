"""A wiki's namespaces, prefixes and capitals, laid out for the kernels."""

from functools import cache

import numpy as np

from wikigraph.columns.strings import Strings
from wikigraph.native.arrays import Bytes, Ids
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


def kernel_tables(
    wiki: Conventions, wanted: frozenset[int] | None, *, reads_categories: bool, reads_labels: bool
) -> fast.Tables:
    verdicts = dict.fromkeys(sorted(wiki.likely_prefixes), fast.LIKELY_OTHER_WIKI)
    verdicts |= dict.fromkeys(sorted(wiki.certain_prefixes), fast.OTHER_WIKI)
    by_number = {FILE: fast.FILE, SPECIAL: fast.SPECIAL, MEDIA: fast.HARD}
    verdicts |= dict.fromkeys(wiki.own_prefixes, fast.HARD)
    verdicts |= {name: by_number.get(number, fast.TITLE) for name, number in wiki.numbers.items()}
    verdicts |= dict.fromkeys(SCHEMES + SCHEMES_WITH_SLASHES, fast.HARD)
    verdicts |= {name: fast.HARD for name, n in wiki.numbers.items() if len(wiki.names[n].encode()) > MAX_NAME_BYTES}
    keys = ["", *verdicts]
    numbers = [wiki.numbers.get(key, MAIN) for key in keys]
    names = [f"{wiki.names[number]}:" if number else "" for number in numbers]
    spellings = Strings.of(text.encode() for text in keys + names + sorted(wiki.link_words))
    spans = np.column_stack([spellings.offsets[:-1], np.diff(spellings.offsets)]).astype(np.int64)
    key_spans, name_spans, link_words = np.split(spans, [len(keys), 2 * len(keys)])
    marks = [WANTED if wanted is None or number in wanted else UNWANTED for number in numbers]
    columns = {
        fast.VERDICT: [fast.TITLE, *verdicts.values()],
        fast.NUMBER: numbers,
        fast.MARK: marks,
        fast.CAPITALISES: [number not in wiki.case_sensitive for number in numbers],
        fast.KEY: key_spans[:, 0],
        fast.KEY_LENGTH: key_spans[:, 1],
        fast.NAME: name_spans[:, 0],
        fast.NAME_LENGTH: name_spans[:, 1],
        fast.LINK_MARK: np.where(reads_categories & np.equal(numbers, CATEGORY), MEMBER, marks),
    }
    prefixes = np.column_stack([np.asarray(columns[k], np.int64) for k in sorted(columns)])
    capitals = _capitals().copy()
    for letter in "iß":
        capitals[ord(letter)] = ord(wiki.capital(letter))
    selection = np.array(sorted(wanted or ()), np.int64)
    return fast.Tables(
        slots=_slots(spellings[: len(keys)]),
        prefixes=prefixes,
        spellings=spellings.data,
        link_words=link_words.copy(),
        capitals=capitals,
        case=case_table(),
        tags=_tags(),
        wanted=selection,
        reads_categories=reads_categories,
        reads_labels=reads_labels,
        is_semantic=wiki.is_semantic,
    )


def prefix_of_row(tables: fast.Tables, row: int) -> str:
    start = tables.prefixes[row, fast.KEY]
    return tables.spellings[start : start + tables.prefixes[row, fast.KEY_LENGTH]].tobytes().decode()


def _slots(keys: Strings) -> Ids:
    slots = np.zeros(4 << len(keys).bit_length(), np.uint32)
    for row, slot in enumerate(keys.spans().hashes().tolist()):
        while slots[slot % len(slots)]:
            slot += 1
        slots[slot % len(slots)] = row
    return slots


@cache
def _capitals() -> Ids:
    titled = " ".join(map(chr, range(33, 1 << 16))).title().split(" ")
    capitals = np.array([0] * 33 + [ord(text) if len(text) == 1 else 0 for text in titled], np.uint32)
    capitals[[ord(character) for character in ODD_SPACES + DIRECTION_MARKS + "\ufffd"]] = 1
    return capitals


def _tags() -> Bytes:
    rows = [bytes([kind, len(name)]) + name.encode() for kind, names in _TAG_KINDS.items() for name in names]
    return np.array([list(row.ljust(max(map(len, rows)))) for row in rows], np.uint8)
