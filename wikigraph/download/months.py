"""The months of page views. A month is one file for all wikis, which `download` treats as a run of its own."""

import logging
from collections.abc import Collection
from dataclasses import dataclass

from wikigraph.download.client import Client, stated_length
from wikigraph.download.runs import File, NoSuchRunError, PublishedRun, linked_folders, roots_of_other
from wikigraph.errors import DownloadError
from wikigraph.read.download_list import VIEWS, ListedFile

log = logging.getLogger(__name__)

_FOLDER = "other/pageview_complete/monthly"


@dataclass(frozen=True)
class ViewsMirror:
    """The RunSource of page views. A run's date is its month, as YYYYMM, and it has files of only one kind."""

    client: Client
    base: str
    wiki: str = VIEWS

    def run_of(self, date: str, kinds: Collection[str], *, wants_export: bool = False) -> PublishedRun:
        for folder in self._folders:
            if run := self._month_in(folder, date):
                return run
        raise NoSuchRunError(f"{self.base} has no page views of {date}. Without `date=`, the newest month is fetched.")

    def newest(self, kinds: Collection[str]) -> PublishedRun:
        if run := self.newer_than("", kinds):
            return run
        raise NoSuchRunError(f"{self.base} has no month of page views with its file. Try another `mirror=`.")

    def newer_than(self, date: str, kinds: Collection[str]) -> PublishedRun | None:
        folder, years = self._years()
        for year in years:
            for name in self._subfolders(f"{folder}/{year}", f"{year}-[0-9]{{2}}"):
                month = name.replace("-", "")
                if month <= date:
                    return None
                if run := self._month_in(folder, month):
                    return run
                log.info("passed over: the month %s has no file yet", month)
        return None

    def _years(self) -> tuple[str, list[str]]:
        """The folder that has the years, and those years."""
        for folder in self._folders:
            if years := self._subfolders(folder, "[0-9]{4}"):
                return folder, years
        raise DownloadError(f"{self.base} lists no page views under {_FOLDER}/. Try another `mirror=`.")

    @property
    def _folders(self) -> list[str]:
        return [f"{root}/{_FOLDER}" for root in roots_of_other(self.base)]

    def _subfolders(self, folder: str, pattern: str) -> list[str]:
        """The newest first."""
        return linked_folders(self.client.text(f"{folder}/") or "", pattern)

    def _month_in(self, folder: str, month: str) -> PublishedRun | None:
        name = f"{VIEWS}-{month}-user.bz2"
        url = f"{folder}/{month[:4]}/{month[:4]}-{month[4:]}/{name}"
        size = self.client.size(url) or self.client.retrying(url, lambda: self._size_by_get(url))
        return PublishedRun(VIEWS, month, [File(ListedFile.without_checksum(name, size), url)]) if size else None

    def _size_by_get(self, url: str) -> int | None:
        """For a server that does not do HEAD. None if there is no such file. The body is not read."""
        with self.client.get(url) as response:
            if response.status == 404 or response.headers.get("Content-Type", "").startswith("text/html"):
                return None
            size = stated_length(response)
        if size is None:
            raise DownloadError(f"the server does not say how long {url} is. Try another `mirror=`.")
        return size
