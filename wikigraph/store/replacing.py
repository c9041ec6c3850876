"""Which files in a directory a new index may replace: those that an earlier build wrote, and no others."""

import json
import logging
from collections.abc import Collection

from minispark.fs import FileSystem
from wikigraph.errors import OutputError
from wikigraph.store import layout

log = logging.getLogger(__name__)

_MANIFEST_START = b'{\n "format": '
# The folders that systems put on a new volume.
_OF_A_VOLUME = "lost+found", "System Volume Information", "$RECYCLE.BIN"


def replaceable_files(files: FileSystem, directory: str, new_names: Collection[str]) -> set[str]:
    """The files of the index in a directory. Raises if one of the `new_names` is that of someone else's file."""
    if earlier := layout.set_aside(directory):
        log.warning("a build that was killed left %s. Take any files of your own out of it, and remove it", earlier)
    names = set(files.entries(directory))
    if not layout.is_index(names):
        others = sorted(name for name in names if not name.startswith(".") and name not in _OF_A_VOLUME)
        if others:
            raise OutputError(
                f"{directory} holds other files than an index, such as {others[0]}. Give a new directory."
            )
        return set()
    own = _files_of_index(files, directory)
    if taken := sorted(names.intersection(new_names) - own):
        raise OutputError(f"{directory} holds a {taken[0]} that is not its index's. Move it, or give a new directory.")
    return own


def _files_of_index(files: FileSystem, directory: str) -> set[str]:
    """The files that its manifest lists. A damaged index is taken to have every file that an index can have."""
    usual = {layout.MANIFEST, *layout.DATA_FILES, *layout.WEIGHT_FILES}
    path = f"{directory}/{layout.MANIFEST}"
    if not files.status(path):
        return usual
    with files.open(path) as file:
        text = file.read()
    if not _is_an_indexs_manifest(text):
        return usual - {layout.MANIFEST}  # Someone's own manifest has taken the place of the index's.
    try:
        listed = usual.intersection(json.loads(text)["files"])
    except (ValueError, KeyError, TypeError):
        return usual
    of_every_format = set(layout.DATA_FILES).difference(layout.NEW_IN_FORMAT_2)
    return {layout.MANIFEST, *of_every_format, *listed}


def _is_an_indexs_manifest(text: bytes) -> bool:
    """Also true of a manifest that is altered, cut short, or filled with the zeros that a loss of power leaves."""
    text = text.replace(b"\r\n", b"\n").rstrip(b"\0")
    listed = [name for name in layout.DATA_FILES if f'"{name}": {{'.encode() in text]
    if 2 * len(listed) > len(layout.DATA_FILES):
        return True
    starts_as_one = _MANIFEST_START.startswith(text[: len(_MANIFEST_START)])
    is_cut_short = not text.rstrip().endswith(b"\n}")
    return starts_as_one and is_cut_short
