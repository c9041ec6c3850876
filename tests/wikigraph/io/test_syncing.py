import errno
import os
import threading

import pytest

from minispark.fs import LocalFileSystem
from wikigraph.io.syncing import SyncingFiles


def test_a_file_is_synced_while_it_grows_and_once_it_is_whole(tmp_path, monkeypatch):
    sizes = []
    was_synced = threading.Event()
    monkeypatch.setattr("wikigraph.io.syncing._BYTES_BETWEEN_SYNCS", 1 << 20)
    monkeypatch.setattr(os, "fsync", lambda descriptor: (sizes.append(os.fstat(descriptor).st_size), was_synced.set()))
    with SyncingFiles(LocalFileSystem()) as files, files.create(str(tmp_path / "rows")) as file:
        file.write(bytes(1 << 20))
        assert was_synced.wait(60)
        file.write(b"end")
    assert sizes == [1 << 20, (1 << 20) + 3]
    assert (tmp_path / "rows").read_bytes() == bytes(1 << 20) + b"end"


def test_a_failed_sync_is_not_lost_to_a_later_one_that_works(tmp_path, monkeypatch):
    errors = [OSError(errno.EIO, "Input/output error")]

    def fail_once(_):
        if errors:
            raise errors.pop()

    monkeypatch.setattr("wikigraph.io.syncing._BYTES_BETWEEN_SYNCS", 1)
    monkeypatch.setattr(os, "fsync", fail_once)
    with (
        pytest.raises(OSError, match="Input/output error"),
        SyncingFiles(LocalFileSystem()) as files,
        files.create(str(tmp_path / "rows")) as file,
    ):
        file.write(b"rows")
