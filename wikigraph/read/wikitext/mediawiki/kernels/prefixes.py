"""Which titles start with a prefix that likely leads to another site."""

from wikigraph.columns.strings import Spans
from wikigraph.native.arrays import Bytes, Ids
from wikigraph.native.jit import helper, kernel
from wikigraph.native.spans import find_byte
from wikigraph.native.utf8 import AMPERSAND
from wikigraph.read.wikitext.mediawiki.kernels.titles import LIKELY_OTHER_WIKI, NUMBER, VERDICT, Tables, find_prefix

# No prefix is longer. In lower case, it takes at most twice as much.
MOST_PREFIX_BYTES = 255
_TALK = 1
_COLON, _SPACE = map(ord, ": ")


@helper
def _first_prefix(data: Bytes, start: int, end: int, tables: Tables, scratch: Bytes) -> tuple[int, int]:
    """The row of the prefix that `data[start:end]` starts with, or 0; and the index after the prefix's colon."""
    colon = find_byte(data, start, end, _COLON)
    if not start < colon < min(end, start + MOST_PREFIX_BYTES) or find_byte(data, start, colon, AMPERSAND) < colon:
        return 0, end
    return find_prefix(data, start, colon - (data[colon - 1] == _SPACE), tables, scratch), colon + 1


@kernel
def find_likely_prefixes(titles: Spans, tables: Tables, scratch: Bytes, rows: Ids) -> None:
    """For each marked title, write to `rows` the row in `tables.prefixes` of its likely interwiki prefix, or 0.

    `Talk:wikt:X` counts as having the prefix `wikt`, since MediaWiki allows that title only where it allows `wikt:X`.
    `scratch` must have room for twice MOST_PREFIX_BYTES.
    """
    for k in range(len(rows)):
        row, rest = _first_prefix(titles.data, titles.starts[k] + 1, titles.ends[k], tables, scratch)
        if tables.prefixes[row, NUMBER] == _TALK:
            row, _ = _first_prefix(titles.data, rest, titles.ends[k], tables, scratch)
        rows[k] = row if tables.prefixes[row, VERDICT] == LIKELY_OTHER_WIKI else 0
