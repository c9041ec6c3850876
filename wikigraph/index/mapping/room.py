"""Keeps a map's arrays within the bound on memory."""

import errno
import shutil
import tempfile
from contextlib import AbstractContextManager, nullcontext
from functools import partial

import numpy as np
from numpy.typing import DTypeLike

from minispark import ScratchError, SparkContext
from minispark.fs import scratch_place
from wikigraph.compute.mapping.workshop import Workshop
from wikigraph.errors import UsageError
from wikigraph.native.arrays import Array
from wikigraph.progress import ProgressCallback
from wikigraph.store.store import Store

# A link gives two arcs of 4 bytes. In the first network of parts, nearly every arc comes again, with a weight.
_BYTES_A_LINK = 24
_BYTES_A_PAGE = 150
# A smaller array is not worth a file.
_LEAST_BYTES_IN_A_FILE = 1 << 20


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
    directory = str(context.scratchDirectory())
    # A mapped file that finds the disk full ends the process without a message, so the room is checked first.
    if shutil.disk_usage(directory).free < for_links:
        raise ScratchError(errno.ENOSPC, "No space left on device", directory)
    return Workshop(context.defaultParallelism, partial(_scratch_array, directory), progress)


def _scratch_array(directory: str, length: int, dtype: DTypeLike) -> Array:
    """The file is gone once the array is."""
    if length * np.dtype(dtype).itemsize < _LEAST_BYTES_IN_A_FILE:
        return np.empty(length, dtype)
    with tempfile.TemporaryFile(dir=directory) as file:
        return np.asarray(np.memmap(file, dtype, "w+", shape=length))
