"""The files of an index. Pages are numbered by their row in the page table: highest rank first, then by title.

The files of added columns are described in `column_files`.
"""

import os
from collections.abc import Iterable
from typing import NamedTuple

from minispark.fs import INCOMING, PathLike, without_file_scheme

FORMAT = 2

MANIFEST = "manifest.json"
# How each letter of the titles was folded when they were sorted.
LETTERS = "letters.json"
# The page numbers in the order of the folded titles.
TITLE_ORDER = "titles.uint32"

# Arrow IPC files. Redirects and categories are in the order of their folded titles. A redirect is *broken* if its chain
# ends at no page of the index. Those have a table of their own, since no search for a title should find them.
PAGES = "pages.arrow"
WANTED = "wanted.arrow"
REDIRECTS = "redirects.arrow"
BROKEN_REDIRECTS = "broken_redirects.arrow"
CATEGORIES = "categories.arrow"
BATCH_ROWS = 1 << 18
TEXT = "large_string"
TEXTS = "list of large_string"
FORMAT_1_COLUMNS = {
    PAGES: {
        "title": TEXT,
        "page_id": "int64",
        "namespace": "int32",
        "bytes": "int64",
        "rank": "double",
        "place": "int32",
        "links_in": "int32",
        "links_out": "int32",
        "red_links": "int32",
        "redirects": TEXTS,
        "categories": TEXTS,
        "wikidata": TEXT,
    },
    WANTED: {"title": TEXT, "links_in": "int32"},
    REDIRECTS: {"title": TEXT, "page": "int32"},
    CATEGORIES: {"title": TEXT, "members": "int32", "subcategories": "int32"},
}
COLUMNS = FORMAT_1_COLUMNS | {
    PAGES: FORMAT_1_COLUMNS[PAGES] | {"disambiguation": "bool"},
    REDIRECTS: FORMAT_1_COLUMNS[REDIRECTS] | {"target": TEXT},
    BROKEN_REDIRECTS: {"title": TEXT, "target": TEXT},
}
COLUMNS_BY_FORMAT = {1: FORMAT_1_COLUMNS, 2: COLUMNS}


class ListLengths(NamedTuple):
    """The column of a table that has the length of each row's list."""

    table: str
    column: str


# Each row of a table has an ascending list of numbers. NAME.uint32 has the lists end to end, and NAME.int64 says where
# that of every STRIDE-th row starts.
LISTS = {
    "links_in": ListLengths(PAGES, "links_in"),
    "links_out": ListLengths(PAGES, "links_out"),
    "members": ListLengths(CATEGORIES, "members"),
    "subcategories": ListLengths(CATEGORIES, "subcategories"),
    "red_links_in": ListLengths(WANTED, "links_in"),
}
STRIDE = 32

_LIST_FILES = [f"{name}.{kind}" for name in LISTS for kind in ("uint32", "int64")]
DATA_FILES = (LETTERS, TITLE_ORDER, *COLUMNS, *_LIST_FILES)
NEW_IN_FORMAT_2 = BROKEN_REDIRECTS, "red_links_in.uint32", "red_links_in.int64"
# These exist only where links have weights. Two have a weight for each item of the list of the same name, and the
# third has the sum of the weights of each page's links out.
WEIGHT_FILES = "links_in.float64", "links_out.float64", "strengths.float64"
MOST_PAGES = (1 << 31) - 1


def is_index(names: Iterable[str]) -> bool:
    """Whether the files in a directory are those of an index, whole or not.

    Anyone may have a manifest.json or a pages.arrow, so only the arrays of numbers count.
    """
    present = set(names)
    arrays = present.intersection([TITLE_ORDER, *_LIST_FILES])
    return INCOMING in present or len(arrays) > 2


def set_aside(path: str) -> str | None:
    """Where a killed build left the earlier index and the user's files, in releases that replaced the directory."""
    parent, name = os.path.split(os.path.realpath(path))
    earlier = os.path.join(parent, f".{name}.earlier")
    return earlier if os.path.isdir(earlier) else None


def is_local_index(path: PathLike) -> bool:
    try:
        return bool(path) and is_index(os.listdir(without_file_scheme(path)))
    except OSError:
        return False
