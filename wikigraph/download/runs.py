"""Which files to fetch. A *run* is one dump of a wiki, named by the day on which it began."""

import json
import logging
import re
from typing import Any, NamedTuple

from wikigraph.download.client import Client
from wikigraph.errors import DownloadError, UsageError

log = logging.getLogger(__name__)

WIKIMEDIA = "https://dumps.wikimedia.org"
_PROJECTS = "wiki|wiktionary|wikibooks|wikinews|wikiquote|wikisource|wikiversity|wikivoyage|wikimedia"
_OTHER_NAMES = {"be_tarask": "be_x_old", "yue": "zh_yue", "nan": "zh_min_nan", "nb": "no", "lzh": "zh_classical"}
_LINK_TABLES = "pagetable", "redirecttable", "pagelinkstable", "categorylinkstable", "pagepropstable"
# Until this day, pagelinks had its targets' titles.
_LINKTARGET_NEEDED = "20240601"


class File(NamedTuple):
    """`algorithm` is that of its `checksum`. An export's list has no sizes, and a server may not tell them."""

    name: str
    url: str
    size: int | None
    algorithm: str
    checksum: str


class Run(NamedTuple):
    date: str
    files: list[File]


class _Unfit(Exception):
    """Why a run will not do."""


def database_name(typed: str) -> str:
    """`enwiki` for itself, `en`, `en.wikipedia.org` or a URL there."""
    name = re.sub(r"\Ahttps?://|/.*", "", typed.strip().lower()).replace(".m.", ".").replace("-", "_")
    if host := re.fullmatch(r"(?:(\w+)\.)?(\w+)\.org", name):
        language, project = host.groups()
        is_edition = language not in (None, "www")
        name = (
            f"{language}{project}"
            if is_edition and project not in ("wikipedia", "wikimedia")
            else f"{language if is_edition else project}wiki"
        )
    if not re.fullmatch(r"[a-z][a-z0-9_]{1,60}", name):
        raise UsageError(f"{typed!r} names no wiki; give it as enwiki, en or en.wikipedia.org")
    name = name if re.search(rf".({_PROJECTS})\Z", name) else f"{name}wiki"
    return f"{_OTHER_NAMES[name[:-4]]}wiki" if name.endswith("wiki") and name[:-4] in _OTHER_NAMES else name


def find_run(client: Client, base: str, wiki: str, kind: str, date: str | None) -> Run:
    """That of the `date`, or else the newest that has all the files."""
    dates = [date] if date else _dates(client, base, wiki)
    reasons = []
    for each in dates:
        try:
            files = _Site(client, base, wiki, each).files(kind)
        except _Unfit as unfit:
            reasons.append(f"the run of {each} {unfit}")
            continue
        for reason in reasons:
            log.info("passed over: %s", reason)
        return Run(each, files)
    others = f" Its runs are {', '.join(_dates(client, base, wiki))}." if date else ""
    raise DownloadError(f"{base} has no run of {wiki} with all the files: {'; '.join(reasons[:4])}.{others}")


def _dates(client: Client, base: str, wiki: str) -> list[str]:
    listing = client.text(f"{base}/{wiki}/") or ""
    if not (dates := set(re.findall(r"""href=["'](?:[^"']*/)?([0-9]{8})/?["']""", listing))):
        raise DownloadError(
            f"{base} has no dumps of a wiki named {wiki}. Check the name: enwiki, simplewiki, dewiktionary."
        )
    return sorted(dates, reverse=True)


class _Site(NamedTuple):
    client: Client
    base: str
    wiki: str
    date: str

    def files(self, kind: str) -> list[File]:
        jobs = self._jobs()
        planned = {name for name, job in jobs.items() if job.get("status") != "skipped"}
        if kind == "sql":
            needed = [*_LINK_TABLES, *[name for name in ("namespaces", "namespacesv2") if name in planned][:1]]
            needed += ["linktargettable"] * ("linktargettable" in planned or self.date >= _LINKTARGET_NEEDED)
            return [file for name in needed for file in self._of_job(name, jobs)]
        files = self._of_job("pagepropstable", jobs)
        for name in ("articlesdump", "articlesmultistreamdump"):
            if name in planned:
                return files + [file for file in self._of_job(name, jobs) if "-index" not in file.name]
        return files + self._of_export()

    def _jobs(self) -> dict[str, Any]:
        if (text := self.client.text(f"{self._folder}/dumpstatus.json")) is None:
            raise _Unfit("is not there, or has no dumpstatus.json")
        try:
            return {name: dict(job) for name, job in json.loads(text)["jobs"].items()}
        except (ValueError, KeyError, TypeError, AttributeError):
            raise _Unfit("has a dumpstatus.json that cannot be read") from None

    def _of_job(self, name: str, jobs: dict[str, Any]) -> list[File]:
        job = jobs.get(name, {})
        if (
            (status := job.get("status", "absent")) != "done"
            or not isinstance(job.get("files"), dict)
            or not job["files"]
        ):
            raise _Unfit(f"has no finished {name} (it is {status if status != 'done' else 'without files'})")
        files, listed = [], None
        for file, about in job["files"].items():
            about = about if isinstance(about, dict) else {}
            algorithm = "md5" if about.get("md5") and not about.get("sha1") else "sha1"
            if not (checksum := about.get(algorithm)):
                listed = listed or _sums(self.client.text(f"{self._folder}/{self.wiki}-{self.date}-sha1sums.txt") or "")
                if not (checksum := listed.get(file)):
                    raise _Unfit(f"has no checksum of {file!r}")
            size = about.get("size") if isinstance(about.get("size"), int) else None
            files.append(self._file(self._folder, file, size, algorithm, str(checksum)))
        return files

    def _of_export(self) -> list[File]:
        """The Content File Export of the run's month. Its list of sums is written last."""
        month = f"other/mediawiki_content_current/{self.wiki}/{self.date[:4]}-{self.date[4:6]}-01/xml/bzip2"
        for root in dict.fromkeys([self.base, self.base.removesuffix("/dumps")]):  # One mirror has it beside the runs.
            if sums := _sums(self.client.text(f"{root}/{month}/SHA256SUMS") or ""):
                return [
                    self._file(f"{root}/{month}", name, None, "sha256", checksum) for name, checksum in sums.items()
                ]
        raise _Unfit("has no classic XML, and no finished Content File Export of its month")

    def _file(self, folder: str, name: str, size: int | None, algorithm: str, checksum: str) -> File:
        """Its name becomes a path here, so only a plain one will do. The server's own URL for it is not used."""
        if not re.fullmatch(rf"{self.wiki}-[0-9][\w.-]{{0,150}}[a-z0-9]", name, re.ASCII) or name.endswith(".part"):
            raise DownloadError(f"{folder} lists {name!r}, which is not the plain name of a file of {self.wiki}.")
        url = f"{folder}/{name}"
        return File(name, url, self.client.size(url) if size is None else size, algorithm, checksum.lower())

    @property
    def _folder(self) -> str:
        return f"{self.base}/{self.wiki}/{self.date}"


def _sums(text: str) -> dict[str, str]:
    """A job that was run again has a second line, which is the right one."""
    return {name: checksum for checksum, name in re.findall(r"(?m)^([0-9a-fA-F]{32,64}) [ *](.+?)\r?$", text)}
