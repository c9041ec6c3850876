"""Which files to fetch. A *run* is one dump of a wiki, named by the day on which it began."""

import json
import logging
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from wikigraph.download.client import LARGEST_FILE, Client
from wikigraph.download.names import database_of_host, database_of_word
from wikigraph.errors import DownloadError, UsageError
from wikigraph.read.download_list import ListedFile, is_plain_name
from wikigraph.read.kinds import COMPANIONS, is_unfinished, kind_by_name

log = logging.getLogger(__name__)

WIKIMEDIA = "https://dumps.wikimedia.org"
_LINK_TABLES = "pagetable", "redirecttable", "pagelinkstable", "categorylinkstable", "pagepropstable"
# A run may have either job of a pair. If it has both, the first is taken.
_SITE_INFO_JOBS = "namespaces", "namespacesv2"
_ARTICLE_JOBS = "articlesdump", "articlesmultistreamdump"
# Until this day, pagelinks had its targets' titles.
_LINKTARGET_NEEDED = "20240601"


class File(NamedTuple):
    listed: ListedFile
    url: str


class PublishedRun(NamedTuple):
    """The files of a run that are wanted, as a server has them."""

    wiki: str
    date: str
    files: list[File]


class NoSuchRunError(DownloadError):
    """The server has no run with the files that are wanted."""


class RunSource(Protocol):
    """The runs of one `wiki` on the server at `base`. `kinds` says which of their files are wanted."""

    @property
    def client(self) -> Client: ...

    @property
    def base(self) -> str: ...

    @property
    def wiki(self) -> str: ...

    def newest(self, kinds: Collection[str]) -> PublishedRun:
        """The newest run that has all the files. Raises NoSuchRunError if none has."""

    def newer_than(self, date: str, kinds: Collection[str]) -> PublishedRun | None:
        """The same among the runs after a date, or None."""

    def run_of(self, date: str, kinds: Collection[str], *, wants_export: bool = False) -> PublishedRun:
        """Raises NoSuchRunError unless that run has all the files."""


class _Unfit(Exception):
    """Why a run will not do."""


class _Job(NamedTuple):
    """One step of a run, as dumpstatus.json has it. `files` has what is said of each file, by its name."""

    status: str
    files: dict[str, dict[str, object]]

    @property
    def is_done(self) -> bool:
        return self.status == "done" and bool(self.files)


def database_name(typed: str) -> str:
    """`enwiki` for itself, `en`, `en.wikipedia.org` or a URL there."""
    word = re.sub(r"\A(https?:)?//", "", typed.strip().lower())
    word = re.sub(r"\.?(:[0-9]+)?([/?#].*)?\Z", "", word)  # A host may have a last dot, a port and a path.
    word = word.replace("-", "_")
    name = database_of_host(word) if "." in word else database_of_word(word)
    if not name or not re.fullmatch(r"[a-z][a-z0-9_]{4,60}", name):
        raise UsageError(f"{typed!r} names no wiki of Wikimedia's; give it as enwiki, en or en.wikipedia.org")
    return name


def linked_folders(listing: str, pattern: str) -> list[str]:
    """The folders in an HTML listing whose names fit a pattern, from the last in order to the first."""
    return sorted(set(re.findall(rf"""href=["'](?:[^"']*/)?({pattern})/?["']""", listing)), reverse=True)


def roots_of_other(base: str) -> list[str]:
    """Where the folder `other` may be: among the wikis' folders, or as on one mirror, beside the folder of those."""
    return list(dict.fromkeys([base, base.removesuffix("/dumps")]))


@dataclass(frozen=True)
class Mirror:
    """The RunSource of a wiki's dumps. `kinds` has `xml`, `sql` or both."""

    client: Client
    base: str
    wiki: str

    def newest(self, kinds: Collection[str]) -> PublishedRun:
        """The newest run that has all the files."""
        return self._first_fit(self._dates(), kinds)

    def newer_than(self, date: str, kinds: Collection[str]) -> PublishedRun | None:
        try:
            return self._first_fit([each for each in self._dates() if each > date], kinds)
        except NoSuchRunError:
            return None

    def run_of(self, date: str, kinds: Collection[str], *, wants_export: bool = False) -> PublishedRun:
        """With `wants_export`, its XML is the Content File Export even if it has classic XML."""
        try:
            return PublishedRun(self.wiki, date, self._folder_of(date).files(kinds, wants_export=wants_export))
        except _Unfit as unfit:
            raise NoSuchRunError(
                f"{self._lacks_a_run}: the run of {date} {unfit}. Its runs are {', '.join(self._dates())}."
            ) from None

    def _first_fit(self, dates: list[str], kinds: Collection[str]) -> PublishedRun:
        reasons: list[str] = []
        for date in dates:
            try:
                files = self._folder_of(date).files(kinds, wants_export=False)
            except _Unfit as unfit:
                reasons.append(f"the run of {date} {unfit}")
                log.info("passed over: %s", reasons[-1])
            else:
                return PublishedRun(self.wiki, date, files)
        raise NoSuchRunError(f"{self._lacks_a_run}: {'; '.join(reasons[:4])}.")

    def _folder_of(self, date: str) -> "_RunFolder":
        status_file = self.client.text(f"{self.base}/{self.wiki}/{date}/dumpstatus.json")
        return _RunFolder(self, date, _planned_jobs(status_file))

    def _dates(self) -> list[str]:
        listing = self.client.text(f"{self.base}/{self.wiki}/") or ""
        if not (dates := linked_folders(listing, "[0-9]{8}")):
            raise DownloadError(
                f"{self.base} has no dumps of a wiki named {self.wiki}. "
                "Check the name: enwiki, simplewiki, dewiktionary."
            )
        return dates

    @property
    def _lacks_a_run(self) -> str:
        return f"{self.base} has no run of {self.wiki} with all the files"


class _RunFolder:
    """What a server says of one run. Where the run will not do, any method raises _Unfit."""

    def __init__(self, site: Mirror, date: str, jobs: dict[str, _Job]) -> None:
        self._client = site.client
        self._base = site.base
        self._wiki = site.wiki
        self._date = date
        self._url = f"{site.base}/{site.wiki}/{date}"
        self._jobs = jobs

    def files(self, kinds: Collection[str], *, wants_export: bool) -> list[File]:
        files = []
        if "sql" in kinds:
            files += self._tables()
        if "xml" in kinds:
            files += self._of_job("pagepropstable") + self._articles(wants_export) + self._site_info_if_done()
        return list(dict.fromkeys(files))

    def _tables(self) -> list[File]:
        needed = list(_LINK_TABLES)
        if site_info := self._first_planned(_SITE_INFO_JOBS):
            needed.append(site_info)
        if "linktargettable" in self._jobs or self._date >= _LINKTARGET_NEEDED:
            needed.append("linktargettable")
        return [file for name in needed for file in self._of_job(name)]

    def _articles(self, wants_export: bool) -> list[File]:
        classic = None if wants_export else self._first_planned(_ARTICLE_JOBS)
        if classic and self._jobs[classic].status != "failed":
            return [file for file in self._of_job(classic) if kind_by_name(file.listed.name) not in COMPANIONS]
        if export := self._export():
            return export
        if wants_export:
            raise _Unfit("has no finished Content File Export of its month")
        lacks = f"finished {classic} (it is failed)" if classic else "classic XML"
        raise _Unfit(f"has no {lacks}, and no finished Content File Export of its month")

    def _site_info_if_done(self) -> list[File]:
        """XML can be read without it, so a run is not passed over for its sake."""
        name = self._first_planned(_SITE_INFO_JOBS)
        if name and self._jobs[name].is_done:
            return self._of_job(name)
        log.info("the run of %s has no finished siteinfo file, which would add the wiki's own aliases", self._date)
        return []

    def _first_planned(self, names: Iterable[str]) -> str | None:
        return next((name for name in names if name in self._jobs), None)

    def _of_job(self, job_name: str) -> list[File]:
        job = self._jobs.get(job_name, _Job("absent", {}))
        if not job.is_done:
            state = "without files" if job.status == "done" else job.status
            raise _Unfit(f"has no finished {job_name} (it is {state})")
        files = []
        sums: dict[str, str] = {}
        for name, about in job.files.items():
            algorithm = "md5" if about.get("md5") and not about.get("sha1") else "sha1"
            if not (checksum := about.get(algorithm)):
                sums = sums or self._sums(f"{self._url}/{self._wiki}-{self._date}-sha1sums.txt")
                checksum = sums.get(name)
            if not isinstance(checksum, str):
                raise _Unfit(f"has no checksum of {name!r}")
            files.append(self._file(self._url, name, _stated_size(name, about), algorithm, checksum))
        return files

    def _export(self) -> list[File]:
        """The Content File Export of the run's month, if it is finished. Its list of sums is written last."""
        month = f"other/mediawiki_content_current/{self._wiki}/{self._date[:4]}-{self._date[4:6]}-01/xml/bzip2"
        for root in roots_of_other(self._base):
            folder = f"{root}/{month}"
            if sums := self._sums(f"{folder}/SHA256SUMS"):
                return [self._file(folder, name, None, "sha256", checksum) for name, checksum in sums.items()]
        return []

    def _file(self, folder: str, name: str, size: int | None, algorithm: str, checksum: str) -> File:
        """Its name becomes a path here, so only a plain one will do. The server's own URL for it is not used."""
        if not is_plain_name(name) or not name.startswith(f"{self._wiki}-") or is_unfinished(name):
            raise DownloadError(f"{folder} lists {name!r}, which is not the plain name of a file of {self._wiki}.")
        url = f"{folder}/{name}"
        if size is None:
            size = self._client.size(url)
        return File(ListedFile(name, size, algorithm, checksum.lower()), url)

    def _sums(self, url: str) -> dict[str, str]:
        """A job that was run again has a second line, which is the right one."""
        lines = re.findall(r"(?m)^([0-9a-fA-F]{32,64}) [ *](.+?)\r?$", self._client.text(url) or "")
        return {name: checksum for checksum, name in lines}


def _stated_size(name: str, about: dict[str, object]) -> int | None:
    size = about.get("size")
    if not isinstance(size, int):
        return None
    if not 0 <= size <= LARGEST_FILE:
        raise _Unfit(f"gives {name!r} a size that no file has")
    return size


def _planned_jobs(status_file: str | None) -> dict[str, _Job]:
    """The jobs in a dumpstatus.json, without the jobs that the run skips."""
    if status_file is None:
        raise _Unfit("is not there, or has no dumpstatus.json")
    jobs = {}
    try:
        for name, job in json.loads(status_file)["jobs"].items():
            files = {file: dict(about or {}) for file, about in (job.get("files") or {}).items()}
            jobs[name] = _Job(str(job.get("status", "absent")), files)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise _Unfit("has a dumpstatus.json that cannot be read") from None
    return {name: job for name, job in jobs.items() if job.status != "skipped"}
