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
    """The `with` block reads the wiki. Its end waits for the warm-ups, since the next steps need their kernels."""
    spare_cores = min(engine.workers, usable_cores()) - 1
    is_helpful = isinstance(engine, LocalEngine) and spare_cores > 0 and _is_large(engine, files)
    if is_helpful and files.dumps:
        with _compiling_for_xml(spare_cores):
            yield
    elif is_helpful and is_missing_from_cache(find_zeros):  # Of all kernels, an index calls that one last.
        with warming_up([WarmUp.INDEX], spare_cores, waits=True):
            yield
    else:
        yield


def _is_large(engine: Engine, files: WikiFiles) -> bool:
    return is_worth_warming_up([Source.input_of(engine, name).size for name in files.in_format(files.format)])


@contextmanager
def _compiling_for_xml(spare_cores: int) -> Iterator[None]:
    """This process compiles the scanner of wikitext first. By then the others have what the reading starts with."""
    from wikigraph.read.wikitext.mediawiki import scanner  # Wikitext takes a while to import.

    if not scanner.awaits_compiling():
        yield
        return
    with warming_up([WarmUp.BZIP2, WarmUp.XML, WarmUp.INDEX], spare_cores, waits=True):
        scanner.compile_scanner()
        yield
