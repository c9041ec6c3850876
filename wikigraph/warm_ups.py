"""Small jobs that are run only so that their kernels get compiled and cached. `native/warming.py` starts them.

python -m wikigraph.warm_ups DIRECTORY NAME...
"""

import bz2
import io
import sys
from pathlib import Path

import numpy as np

import wikigraph
from wikigraph.columns.exchange_kernels import rehash
from wikigraph.columns.strings import Strings
from wikigraph.io.bzip2.reader import Bzip2Reader, ends_with_stream
from wikigraph.native.arrays import new_bytes
from wikigraph.native.warming import WarmUp
from wikigraph.read.wikitext.mediawiki.items import PageItems
from wikigraph.read.wikitext.mediawiki.scanner import compile_scanner
from wikigraph.read.xml.page_kernels import COLUMNS, drop_superseded, index_pages


def unpack_bzip2() -> None:
    packed = bz2.compress(wikigraph.sample_dump().read_bytes())
    Bzip2Reader("the sample", io.BytesIO(packed)).read()
    ends_with_stream(packed)


def find_pages() -> None:
    no_xml = new_bytes(0)
    table = np.zeros((1, COLUMNS), np.int64)
    index_pages(no_xml, 0, 0, 0, table, 0)
    drop_superseded(no_xml, table)


def do_what_the_sample_does_not() -> None:
    """Any real wiki makes a hash table grow, and has links that the scanner hands back to Python."""
    rehash(np.zeros(1, np.uint64), np.zeros(2, np.uint64))
    no_items = PageItems(Strings.of([]), np.zeros(1, np.int64))
    no_items.replaced(np.empty(0, np.int64), [])


def warm_up(name: WarmUp, directory: Path) -> None:
    match name:
        case WarmUp.BZIP2:
            unpack_bzip2()
        case WarmUp.XML:
            find_pages()
        case WarmUp.WIKITEXT:
            compile_scanner()
        case WarmUp.INDEX:
            do_what_the_sample_does_not()
            wikigraph.Index.build(wikigraph.sample_dump(), directory / "index")


if __name__ == "__main__":
    for each in sys.argv[2:]:
        warm_up(WarmUp(each), Path(sys.argv[1]))
