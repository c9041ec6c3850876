"""Fetches one file by way of NAME.part, which gets its name only when its checksum is right."""

import hashlib
import logging
import re
from pathlib import Path
from typing import Any

from urllib3.exceptions import HTTPError

from minispark.fs import LocalFileSystem
from wikigraph.download.client import Broken, Client
from wikigraph.download.runs import File
from wikigraph.errors import DownloadError

log = logging.getLogger(__name__)

UNFINISHED = ".part"
_PIECE_BYTES = 1 << 18


class Transfer:
    """`size` is what is on the disk so far, and `fetched` what this run has received."""

    def __init__(self, file: File, directory: Path) -> None:
        self.file, self.path, self.part = file, directory / file.name, directory / (file.name + UNFINISHED)
        self.size = self._furthest = self.part.stat().st_size if self.part.exists() else 0
        self.fetched = 0
        self._digest: Any = None

    def is_whole(self) -> bool:
        if not self.path.exists():
            return False
        if (
            self.file.size in (None, self.path.stat().st_size)
            and self._digest_of(self.path).hexdigest() == self.file.checksum
        ):
            return True
        log.warning("%s does not have its checksum, so it is fetched again", self.path)
        return False

    def run(self, client: Client) -> None:
        self._digest = self._digest_of(self.part)
        for _ in range(2):
            if self._digest.hexdigest() != self.file.checksum and (
                self.file.size is None or self.size < self.file.size
            ):
                client.retrying(self.file.url, lambda: self._fetch_the_rest(client))
            if self._digest.hexdigest() == self.file.checksum:
                files = LocalFileSystem()
                files.sync(str(self.part))
                files.replace(str(self.part), str(self.path))
                return
            self._start_again()
            self._furthest = 0
        raise DownloadError(
            f"{self.file.url} was fetched twice, and does not have its {self.file.algorithm} checksum. "
            "Try later, or another `mirror=` or `date=`."
        )

    def _fetch_the_rest(self, client: Client) -> None:
        expected, furthest = self.file.size, self._furthest
        with client.get(self.file.url, self.size) as response:
            if response.status == 404:
                raise DownloadError(f"{self.file.url} is listed, but not there. Try another `mirror=` or `date=`.")
            if response.status == 416:  # There is no more, so the checksum decides.
                return
            if response.status == 200:  # The server does not do ranges.
                self._start_again()
            elif not re.match(rf"bytes {self.size}-", response.headers.get("Content-Range", "")):
                self._start_again()
                raise Broken("the server sent another range than was asked for")
            try:
                with open(self.part, "ab") as file:
                    while (expected is None or self.size <= expected) and (piece := response.read1(_PIECE_BYTES)):
                        file.write(piece)
                        file.flush()
                        self._digest.update(piece)
                        self.size, self.fetched = self.size + len(piece), self.fetched + len(piece)
                        self._furthest = max(self._furthest, self.size)
                        if client.stopped.is_set():
                            raise Broken("the download was stopped")
            except HTTPError as error:
                raise Broken("the connection broke off", progress=self._furthest > furthest) from error
            # A body of a stated length that is too short is another file, and the checksum says so.
            if self.size < (expected or 0) and (response.status == 206 or "Content-Length" not in response.headers):
                raise Broken("the connection broke off", progress=self._furthest > furthest)

    def _start_again(self) -> None:
        self.part.write_bytes(b"")
        self.size, self._digest = 0, self._digest_of(self.part)

    def _digest_of(self, path: Path) -> Any:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, lambda: hashlib.new(self.file.algorithm, usedforsecurity=False))
