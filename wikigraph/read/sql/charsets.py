"""Finds titles that were encoded twice.

Old wikis keep their UTF-8 in columns that are declared as latin1. A dump in UTF-8 converts each byte of those once
more, so that `Mühle` comes out as `MÃ¼hle`. The declaration alone proves nothing: a dump in latin1 has the right bytes.
"""

from collections.abc import Iterator

import numpy as np

from wikigraph.columns.strings import Spans
from wikigraph.errors import InputError
from wikigraph.read.sql.statements import SqlRows

_TITLES_SEEN = 1000
# MySQL's latin1 is Windows' cp1252, whose five gaps stand for themselves.
_TO_LATIN1 = {ord(bytes([byte]).decode("cp1252", "ignore") or chr(byte)): byte for byte in range(0x80, 0xA0)}


def checked_titles(name: str, column: str, charset: str, blocks: Iterator[SqlRows]) -> Iterator[SqlRows]:
    """The same blocks. Raises if most of the first titles that are not ASCII were encoded twice.

    A few prove nothing, as a sound wiki may have pages with garbled titles.
    """
    titles: list[bytes] = []
    for rows in blocks:
        if len(titles) < _TITLES_SEEN:
            titles += _not_ascii(rows.text(column), _TITLES_SEEN - len(titles))
            if len(titles) == _TITLES_SEEN:
                _refuse_if_encoded_twice(name, column, charset, titles)
        yield rows
    _refuse_if_encoded_twice(name, column, charset, titles)


def _not_ascii(texts: Spans, most: int) -> list[bytes]:
    packed = texts.packed()
    high_bytes = np.flatnonzero(packed.data[: packed.size] >= 0x80)
    rows = np.unique(np.searchsorted(packed.offsets, high_bytes, "right") - 1)[:most]
    return [packed[row : row + 1].joined().tobytes() for row in rows.tolist()]


def _refuse_if_encoded_twice(name: str, column: str, charset: str, titles: list[bytes]) -> None:
    spoilt = [title for title in titles if _decoded_twice(title)]
    if 2 * len(spoilt) > len(titles):
        meant = _decoded_twice(spoilt[0])
        raise InputError(
            f"{name}: the titles were encoded twice, so that {meant!r} has become {spoilt[0].decode()!r}. The wiki "
            f"keeps UTF-8 in its {charset} column {column}, and the dump converted that. Dump it again with "
            "`mysqldump --default-character-set=latin1`."
        )


def _decoded_twice(title: bytes) -> str | None:
    """The title that was meant, if this one can be the result of encoding twice."""
    try:
        return title.decode().translate(_TO_LATIN1).encode("latin-1").decode()
    except UnicodeError:
        return None
