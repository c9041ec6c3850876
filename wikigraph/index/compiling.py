"""Shares out the compiling of a first `index` between its own process and others. `native/warming.py` says how."""

from collections.abc import Iterator
from contextlib import contextmanager

from minispark import usable_cores
from wikigraph.engine.local import LocalEngine
from wikigraph.engine.protocols import Engine
from wikigraph.index.sorting import find_zeros
from wikigraph.native.jit import is_missing_from_cache
from wikigraph.native.warming import WarmUp, is_worth_warming_up, warming_up
from wikigraph.read.finding import WikiFiles
from wikigraph.read.source import Source


@contextmanager
def compiling_on_spare_cores(engine: Engine, files: WikiFiles) -> Iterator[None]:
    """The `with` block reads the wiki, and then waits for the warm-ups, whose kernels the next steps need."""
    spare_cores = min(engine.workers, usable_cores()) - 1
    can_share = isinstance(engine, LocalEngine) and spare_cores > 0
    sources = [Source.input_of(engine, name) for name in files.in_format(files.format)] if can_share else []
    if not is_worth_warming_up([each.size for each in sources]):
        yield
        return

    # Of all its kernels, an index calls this one last.
    later = [WarmUp.INDEX] if is_missing_from_cache(find_zeros) else []
    if files.dumps:
        compiling = _compiling_for_xml(sources, later, spare_cores)
    else:
        compiling = warming_up(later, spare_cores, waits=True)
    with compiling:
        yield


@contextmanager
def _compiling_for_xml(dumps: list[Source], later: list[WarmUp], spare_cores: int) -> Iterator[None]:
    """This process compiles the scanner of wikitext. Meanwhile the others compile what gives the scanner its pages."""
    from wikigraph.read.wikitext.mediawiki import scanner  # Wikitext takes a while to import.

    first = []
    if scanner.awaits_compiling():
        has_bzip2 = any(dump.compression == ".bz2" for dump in dumps)
        first = [WarmUp.BZIP2, WarmUp.XML] if has_bzip2 else [WarmUp.XML]
    with warming_up(first + later, spare_cores, waits=True):
        if first:
            scanner.compile_scanner()
        yield
