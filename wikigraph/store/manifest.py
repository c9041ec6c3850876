"""The manifest: what an index is of, and the size and checksum of each of its files."""

import hashlib
import json
from typing import Any

from wikigraph.errors import InputError
from wikigraph.store.layout import FORMAT, MANIFEST

Manifest = dict[str, Any]
REBUILD = "Copy it again, or build it again."


def serialised(manifest: Manifest) -> bytes:
    """The text of a manifest, which ends with a checksum of the rest."""
    content = {key: value for key, value in manifest.items() if key != "sha256"}
    return _as_json(content | {"sha256": hashlib.sha256(_as_json(content)).hexdigest()})


def parsed(index: str, text: bytes) -> Manifest:
    """Raises InputError if the text has been changed, or is of a newer format. `index` is for the message."""
    damaged = InputError(f"the index {index} is damaged: {MANIFEST} has been cut or changed. {REBUILD}")
    try:
        manifest: Manifest = json.loads(text)
        is_newer = manifest["format"] > FORMAT
    except (ValueError, KeyError, TypeError):
        raise damaged from None
    if is_newer:
        raise InputError(
            f"the index {index} has format {manifest['format']}, which is newer than the {FORMAT} that this release "
            "reads. Upgrade wikigraph, or build the index again."
        )
    if serialised(manifest) != text.replace(b"\r\n", b"\n"):  # Git on Windows may have changed the line ends.
        raise damaged
    return manifest


def is_of_a_plain_graph(manifest: Manifest) -> bool:
    """Whether the index was built from a list of links, and not from a wiki. A temporary index names no rules."""
    return bool(manifest["rules"].get("links", "graph") == "graph")


def _as_json(content: Manifest) -> bytes:
    return json.dumps(content, indent=1).encode() + b"\n"
