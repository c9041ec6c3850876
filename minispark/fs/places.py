"""Where scratch files go if nobody says. The temporary directory comes last, since on many systems it is memory."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from minispark.fs.finding import PathLike, local_path
from minispark.owners import owner_is_alive

PREFIX = "minispark"
_IN_MEMORY = "tmpfs", "ramfs", "devtmpfs"


def scratch_place(output: PathLike | None = None) -> Path:
    """A directory on a disk in which to make a scratch directory, for a job that writes to `output`.

    That is the directory which the output goes into; or else the user's cache directory; or else the temporary one.
    """
    for place in _candidates(output):
        existing = _nearest_directory(place)
        if os.access(existing, os.W_OK | os.X_OK) and not _is_in_memory(existing):
            return place
    return Path(tempfile.gettempdir())


def remove_abandoned(place: Path) -> None:
    """Remove the scratch directories of processes that were killed."""
    try:
        names = os.listdir(place)
    except OSError:
        return
    for name in names:
        if PREFIX in name and owner_is_alive(name.removeprefix("."), PREFIX) is False:
            shutil.rmtree(place / name, ignore_errors=True)


def _candidates(output: PathLike | None) -> Iterator[Path]:
    if path := _local_file_or_directory(output):
        # An output directory that exists is used itself: it may be a mounted volume in a read-only parent.
        place = _nearest_directory(path)
        # A killed job may have made the output's directories only after it chose its place.
        for parent in place.parents:
            remove_abandoned(parent)
        yield place
    import platformdirs

    if (cache := platformdirs.user_cache_path()).is_absolute():  # The path is relative if the user has no home.
        yield cache


def _local_file_or_directory(output: PathLike | None) -> Path | None:
    """None for standard output, a device, a pipe or a URL."""
    if output is None or output == "-":
        return None
    try:
        path = os.path.realpath(local_path(output))
    except ValueError:
        return None
    is_special = os.path.exists(output) and not os.path.isfile(output) and not os.path.isdir(output)
    return None if is_special else Path(path)


def _nearest_directory(path: Path) -> Path:
    for candidate in (path, *path.parents):
        if os.path.isdir(candidate):
            return candidate
    return path


def _is_in_memory(directory: Path) -> bool:
    import psutil

    real = directory.resolve()
    kinds = {Path(mount.mountpoint): mount.fstype for mount in psutil.disk_partitions(all=True)}
    for place in (real, *real.parents):
        if place in kinds:  # The nearest mount point.
            return kinds[place] in _IN_MEMORY
    return False
