"""Fetches one file by way of NAME.part, which gets its name only when its checksum is right."""

import hashlib
import logging
import os
import re
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, Protocol

from humanize import naturalsize
from urllib3 import BaseHTTPResponse
from urllib3.exceptions import HTTPError

from minispark.fs import LocalFileSystem
from wikigraph.download.client import Broken, Client, stated_length
from wikigraph.download.room import check_room
from wikigraph.download.runs import File
from wikigraph.errors import DownloadError, InputError, OutputError
from wikigraph.io.compression import unpacked
from wikigraph.read.download_list import ListedFile
from wikigraph.read.kinds import UNFINISHED_SUFFIXES

log = logging.getLogger(__name__)

UNFINISHED = UNFINISHED_SUFFIXES[0]
_PIECE_BYTES = 1 << 18
_MOST_BYTES_OF_UNKNOWN_LENGTH = 256_000_000
_CONTENT_RANGE = re.compile(r"bytes (?P<start>[0-9]{1,15})-[0-9]+/((?P<total>[0-9]{1,15})|\*)")


def is_as_listed(path: Path, listed: ListedFile) -> bool:
    """Whether the file has its size, and its checksum if it has one."""
    if not path.is_file() or listed.size not in (None, path.stat().st_size):
        return False
    return not listed.checksum or _digest_of(path, listed.algorithm).hexdigest() == listed.checksum


def unpacks(path: Path, is_stopped: Callable[[], bool] = lambda: False) -> bool:
    """Whether a file is whole bzip2, whose own checksums are right. That can take minutes, unless it `is_stopped`."""
    log.info("checking %s by unpacking it, as no checksum is published", path)
    with open(path, "rb") as packed:
        content = unpacked(str(path), packed, ".bz2")
        try:
            while content.read(_PIECE_BYTES):
                if is_stopped():
                    raise DownloadError("the download was stopped")
        except (InputError, EOFError):
            return False
    return True


class _Digest(Protocol):
    def update(self, data: bytes, /) -> None: ...
    def hexdigest(self) -> str: ...


class _NoDigest:
    """For a file that has no checksum."""

    def update(self, data: bytes, /) -> None:
        pass

    def hexdigest(self) -> str:
        return ""


class _ByteRange(NamedTuple):
    """Where in the file an answer's body starts, and the size of the whole file if the answer states it."""

    start: int
    total: int | None


class Transfer:
    """The fetching of one file. `size` is the bytes in its part so far, and `fetched` the bytes received.

    The first `inherited` bytes of the part are not known to be this program's, so they are never cut off.
    """

    def __init__(self, file: File, directory: Path, inherited: int) -> None:
        self.listed = file.listed
        self._url = file.url
        self._path = directory / file.listed.name
        self.part = directory / (file.listed.name + UNFINISHED)
        self.size = self.part.stat().st_size if self.part.exists() else 0
        self.fetched = 0
        self._inherited = min(inherited, self.size)
        # A try counts as progress only if the part grows past the largest size that it has had.
        self._furthest = self.size
        self._may_replace = os.path.lexists(self._path)
        self._digest: _Digest = _NoDigest()  # `run` starts it from the part.
        self._is_stopped = False
        self._disk = threading.Lock()

    @property
    def bytes_to_come(self) -> int:
        """0 if the file's size is not known."""
        return max(0, (self.listed.size or 0) - self.size)

    def stop(self) -> None:
        """Once this returns, the directory is not changed, though the thread may still be waiting for the server."""
        with self._disk:
            self._is_stopped = True

    def run(self, client: Client) -> None:
        """Fetch the rest of the file. If its checksum is then wrong, fetch it once more from its start."""
        self._digest = _digest_of(self.part, self.listed.algorithm)
        if self.listed.size is not None and self.size > self.listed.size and not self._is_whole():
            raise OutputError(
                f"{self.part} is longer than the server says that the file is. Try later, or move that file away."
            )
        for _ in range(2):
            if self.size != self.listed.size and not self._is_whole():
                client.retrying(self._url, lambda: self._fetch_the_rest(client))
            if self._is_whole():
                self._give_name()
                return
            self._start_again()
            self._furthest = 0
        fault = f"does not have its {self.listed.algorithm} checksum" if self.listed.checksum else "is damaged"
        raise DownloadError(f"{self._url} was fetched twice, and {fault}. Try later, or another `mirror=` or `date=`.")

    @contextmanager
    def _unless_stopped(self) -> Iterator[None]:
        with self._disk:
            if self._is_stopped:
                raise DownloadError("the download was stopped")
            yield

    def _is_whole(self) -> bool:
        if self.listed.checksum:
            return self._digest.hexdigest() == self.listed.checksum
        return self.size == self.listed.size and unpacks(self.part, lambda: self._is_stopped)

    def _give_name(self) -> None:
        if os.path.lexists(self._path) and not self._may_replace:
            raise OutputError(f"{self._path} has appeared while it was being fetched. Run this again.")
        files = LocalFileSystem()
        files.sync(str(self.part))
        with self._unless_stopped():
            files.replace(str(self.part), str(self._path))

    def _fetch_the_rest(self, client: Client) -> None:
        furthest = self._furthest
        with client.get(self._url, self.size) as response:
            if response.status == 404:
                raise DownloadError(f"{self._url} is listed, but not there. Try another `mirror=` or `date=`.")
            if response.status == 416:
                if self.listed.size is not None:
                    raise Broken("the server has less of it than is listed")
                return  # There is no more, so the checksum decides.
            span = self._span_of(response)
            try:
                if not self._repeats_the_part(response, span.start):
                    is_whole_file = span.start == 0 and span.total is not None and span.total == self.listed.size
                    if not is_whole_file:
                        raise Broken("the server sent something else than the file")
                    self._start_again()  # This answer has the right length, so it is the part that is wrong.
                    raise Broken("the file has changed on the server")
                self._append(response, span)
            except HTTPError as error:
                raise Broken("the connection broke off", progress=self._furthest > furthest) from error
            # A whole body of a stated length that is too short is another file, and the checksum says so.
            if response.status == 200 and span.total is not None:
                return
            if self.size < (self.listed.size or span.total or 0):
                raise Broken("the connection broke off", progress=self._furthest > furthest)

    def _span_of(self, response: BaseHTTPResponse) -> _ByteRange:
        """Raises if the answer cannot go on from the part, as an error page with the status 200 cannot."""
        if response.status == 200:  # The server does not do ranges, or was not asked to.
            span = _ByteRange(0, stated_length(response))
        elif stated := _CONTENT_RANGE.fullmatch(response.headers.get("Content-Range", "")):
            total = int(stated["total"]) if stated["total"] else None
            span = _ByteRange(int(stated["start"]), total)
        else:
            raise Broken("the server did not say which range it sent")
        if span.start > self.size:
            raise Broken("the server sent another range than was asked for")
        if self.size and span.total is not None:
            is_possible = span.total >= self.size if self.listed.size is None else span.total == self.listed.size
            if not is_possible:
                raise Broken(f"the server's answer is of {span.total:,} bytes, which cannot be the file")
        return span

    def _repeats_the_part(self, response: BaseHTTPResponse, start: int) -> bool:
        """Read what the answer has of the bytes that are here already, and tell whether they are the same."""
        with open(self.part, "rb") as file:
            file.seek(start)
            while file.tell() < self.size:
                if not (piece := response.read1(min(_PIECE_BYTES, self.size - file.tell()))):
                    raise Broken("the connection broke off")
                self.fetched += len(piece)
                if piece != file.read(len(piece)):
                    return False
        return True

    def _append(self, response: BaseHTTPResponse, span: _ByteRange) -> None:
        """Add the rest of the answer to the part, which never grows past the file's size."""
        size_before = self.size
        end = self._end_of(span)
        with open(self.part, "r+b") as file:
            file.seek(self.size)
            while self.size < end and (piece := response.read1(min(_PIECE_BYTES, end - self.size))):
                with self._unless_stopped():
                    file.write(piece)
                    file.flush()
                self._digest.update(piece)
                self.size += len(piece)
                self.fetched += len(piece)
                self._furthest = max(self._furthest, self.size)
        if self.listed.size is None and span.total is None and self.size >= end and not self._is_whole():
            self._cut_to(size_before)
            raise DownloadError(
                f"{self._url} has not ended after {naturalsize(end)}, and the server does not say how long it is. "
                "Try another `mirror=`."
            )

    def _end_of(self, span: _ByteRange) -> int:
        """The size at which to stop reading."""
        if self.listed.size is not None:
            return self.listed.size
        if span.total is not None:
            check_room(self.part.parent, span.total - self.size)
            return span.total
        return min(_MOST_BYTES_OF_UNKNOWN_LENGTH, self.size + shutil.disk_usage(self.part.parent).free // 2)

    def _start_again(self) -> None:
        """Empty the part. If it began with inherited bytes, it is put back as it was, and the download fails."""
        self._cut_to(self._inherited)
        if self._inherited:
            raise OutputError(
                f"{self.part} was there before, and with the rest from the server it does not make the file. "
                "It is left as it was. Move it away or remove it, and run this again."
            )

    def _cut_to(self, size: int) -> None:
        with self._unless_stopped():
            os.truncate(self.part, size)
        self.size = size
        self._digest = _digest_of(self.part, self.listed.algorithm)


def _digest_of(path: Path, algorithm: str) -> _Digest:
    if not algorithm:
        return _NoDigest()
    with open(path, "rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.new(algorithm, usedforsecurity=False))
