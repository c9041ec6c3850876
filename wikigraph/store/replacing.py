"""Which files in a directory a new index may replace: those that an earlier build wrote, and no others."""

import json
from collections.abc import Collection

from minispark.fs import FileSystem
from wikigraph.errors import OutputError
from wikigraph.store import layout

# What systems put on a new volume.
_OF_A_VOLUME = "lost+found", "System Volume Information", "$RECYCLE.BIN"


def replaceable_files(files: FileSystem, directory: str, new_names: Collection[str]) -> set[str]:
    """The files of the index in a directory. Raises if one of the `new_names` is that of someone else's file."""
    names = set(files.entries(directory))
    if not layout.is_index(names):
        if others := sorted(name for name in names if not name.startswith(".") and name not in _OF_A_VOLUME):
            raise OutputError(
                f"{directory} holds other files than an index, such as {others[0]}. Give a new directory."
            )
        return set()
    own = _files_of_index(files, directory)
    if taken := sorted(names.intersection(new_names) - own):
        raise OutputError(f"{directory} holds a {taken[0]} that is not its index's. Move it, or give a new directory.")
    return own


def _files_of_index(files: FileSystem, directory: str) -> set[str]:
    """Those that its manifest lists. A damaged index must be replaceable too, and is taken to have all the usual."""
    usual = {layout.MANIFEST, *layout.DATA_FILES, *layout.WEIGHT_FILES}
    path = f"{directory}/{layout.MANIFEST}"
    if not files.status(path):
        return usual
    with files.open(path) as file:
        text = file.read()
    try:
        manifest = json.loads(text)
    except ValueError:
        return usual
    if not isinstance(manifest, dict) or not manifest.keys() & {"batch_rows", "totals"}:
        return usual - {layout.MANIFEST}  # Someone's own manifest has taken the place of the index's.
    listed = manifest.get("files")
    return {layout.MANIFEST, *layout.DATA_FILES, *(usual.intersection(listed) if isinstance(listed, dict) else ())}
