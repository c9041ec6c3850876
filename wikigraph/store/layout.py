"""The files of an index. Pages are numbered by their row in the page table: highest rank first, then by title."""

import os
from collections.abc import Iterable

from minispark.fs import INCOMING, PathLike, without_file_scheme

FORMAT = 1

MANIFEST = "manifest.json"
# How each letter of the titles was folded when they were sorted.
LETTERS = "letters.json"
# The page numbers in the order of the folded titles.
TITLE_ORDER = "titles.uint32"

# Arrow IPC files. The last two are in the order of their folded titles.
PAGES, WANTED, REDIRECTS, CATEGORIES = "pages.arrow", "wanted.arrow", "redirects.arrow", "categories.arrow"
BATCH_ROWS = 1 << 18
_TEXT, _TEXTS = "large_string", "list of large_string"
COLUMNS = {
    PAGES: {
        "title": _TEXT,
        "page_id": "int64",
        "namespace": "int32",
        "bytes": "int64",
        "rank": "double",
        "place": "int32",
        "links_in": "int32",
        "links_out": "int32",
        "red_links": "int32",
        "redirects": _TEXTS,
        "categories": _TEXTS,
        "wikidata": _TEXT,
    },
    WANTED: {"title": _TEXT, "links_in": "int32"},
    REDIRECTS: {"title": _TEXT, "page": "int32"},
    CATEGORIES: {"title": _TEXT, "members": "int32", "subcategories": "int32"},
}

# Each row of a table has an ascending list of numbers, whose length is the column of the same name. NAME.uint32 has the
# lists end to end, and NAME.int64 says where that of every STRIDE-th row starts.
LISTS = {"links_in": PAGES, "links_out": PAGES, "members": CATEGORIES, "subcategories": CATEGORIES}
STRIDE = 32

DATA_FILES = (LETTERS, TITLE_ORDER, *COLUMNS, *(f"{name}.{kind}" for name in LISTS for kind in ("uint32", "int64")))
# Only where links have weights: those beside each of the two lists, and the sum of those of each page's links out.
WEIGHT_FILES = "links_in.float64", "links_out.float64", "strengths.float64"
MOST_PAGES = (1 << 31) - 1


def is_index(names: Iterable[str]) -> bool:
    """Whether the files in a directory are those of an index, whole or not.

    Anyone may have a manifest.json or a pages.arrow, so only the arrays of numbers count.
    """
    present = set(names)
    arrays = [name for name in DATA_FILES if name.endswith((".uint32", ".int64"))]
    return INCOMING in present or len(present.intersection(arrays)) > 2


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
