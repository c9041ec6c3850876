"""Keeps a map's arrays within the bound on memory."""

from contextlib import AbstractContextManager, nullcontext
from functools import partial

from minispark import SparkContext
from minispark.fs import scratch_place
from wikigraph.compute.mapping.workshop import Workshop
from wikigraph.errors import UsageError
from wikigraph.io.scratch import require_room, scratch_array
from wikigraph.progress import ProgressCallback
from wikigraph.store.store import Store

# A link gives two arcs of 4 bytes. At worst each arc is held twice more: in its topic's own network, and with a weight
# in that topic's network of parts.
_BYTES_A_LINK = 32
# For the labels, ties, places and speeds. It doubles if nearly all pages are laid out at once, as in one giant topic.
_BYTES_A_PAGE = 150


def local_context(given: object, index: str) -> AbstractContextManager[SparkContext]:
    """The given context of minispark, or else one for this run alone."""
    if given is None:
        return SparkContext(scratch=scratch_place(index))
    if not isinstance(given, SparkContext):
        raise UsageError("a map is made on one machine, so its context must be one of minispark")
    return nullcontext(given)


def workshop_for(store: Store, context: SparkContext, progress: ProgressCallback | None) -> Workshop:
    """If not all fits in memory, the arrays of links are mapped scratch files, which the system can page out."""
    for_links = _BYTES_A_LINK * store.links_in.total
    if for_links + _BYTES_A_PAGE * len(store.pages) <= context.memory:
        return Workshop(context.defaultParallelism, progress=progress)
    directory = context.scratchDirectory()
    require_room(directory, for_links)
    return Workshop(context.defaultParallelism, partial(scratch_array, directory), progress)
