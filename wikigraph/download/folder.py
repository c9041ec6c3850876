"""Decides which run goes into which directory."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from minispark.fs import Commit
from wikigraph.download.client import Client
from wikigraph.download.connections import is_address
from wikigraph.download.filling import Fetched, fill
from wikigraph.download.holdings import HeldRun, list_of, months_in, runs_in
from wikigraph.download.months import ViewsMirror
from wikigraph.download.runs import WIKIMEDIA, File, Mirror, NoSuchRunError, PublishedRun, RunSource, database_name
from wikigraph.download.transfer import UNFINISHED
from wikigraph.download.updating import finish_update, update
from wikigraph.errors import OutputError, UsageError
from wikigraph.options import DownloadOptions
from wikigraph.progress import ProgressCallback
from wikigraph.read.download_list import VIEWS
from wikigraph.write.output import writing

log = logging.getLogger(__name__)


@dataclass
class Download:
    """A plan to fetch `run` into `directory`. In an update, `replaced` is the run whose place it takes."""

    site: RunSource
    run: PublishedRun
    directory: Path
    replaced: HeldRun | None = None

    def fetch(self, progress: ProgressCallback) -> Fetched:
        with writing(str(self.directory)), Commit() as commit:
            commit.claim(self.directory)
            finish_update(self.directory, self.run.wiki)
            if self.replaced:
                return update(self.site, self.replaced, self.run, self.directory, progress)
            return fill(self.site.client, self.run, self.directory, progress)


@contextmanager
def planned(typed: str, output: str | None, options: DownloadOptions) -> Iterator[Download]:
    """Asks the server which files there are, and writes nothing."""
    wiki = database_name(typed)
    base = (options.mirror or WIKIMEDIA).rstrip("/")
    if not is_address(base):
        raise UsageError(f"`mirror=` must be a URL with a host, which {base!r} is not")
    if output is not None and not _can_be_local_directory(output):
        raise UsageError(f"the files go into a directory on this machine, which {output!r} is not")
    if options.update and not output:
        raise UsageError("`update=True` replaces the run in a directory, so name that directory with -o")
    date = options.date and options.date.replace("-", "")
    with closing(Client(options.contact, options.connections)) as client:
        site: RunSource = ViewsMirror(client, base) if options.kind == "views" else Mirror(client, base, wiki)
        if output:
            yield _plan_for(Path(output), site, date, options)
        else:
            yield _plan_for_default_directory(site, date, options)


def _can_be_local_directory(output: str) -> bool:
    return output not in ("", "-") and "://" not in output and not Path(output).is_file()


def _plan_for_default_directory(site: RunSource, date: str | None, options: DownloadOptions) -> Download:
    """The directory is WIKI-DATE. A download that has been begun keeps its run, though there may be a newer one."""
    if not date and (date := _date_of_unfinished_download(site.wiki)):
        _say_going_on(date)
    if not date:
        newest = site.newest({options.kind})
        directory = Path(f"{site.wiki}-{newest.date}")
        if not directory.exists():
            return Download(site, newest, directory)
        date = newest.date
    return _plan_for(Path(f"{site.wiki}-{date}"), site, date, options)


def _date_of_unfinished_download(wiki: str) -> str | None:
    """The latest DATE for which the working directory has a WIKI-DATE with an unfinished file in it."""
    any_date = "[0-9]" * len("YYYYMM" if wiki == VIEWS else "YYYYMMDD")
    parts = Path().glob(f"{wiki}-{any_date}/{wiki}-*{UNFINISHED}")
    return max((part.parent.name.removeprefix(f"{wiki}-") for part in parts), default=None)


def _plan_for(directory: Path, site: RunSource, date: str | None, options: DownloadOptions) -> Download:
    """Fill an empty directory, update the run in it, or else finish or check that run."""
    held = _the_run_in(directory, site.wiki)
    if not held:
        run = site.run_of(date, {options.kind}) if date else site.newest({options.kind})
        return Download(site, run, directory)
    if not options.update:
        _check_run_is_wanted(site, held, directory, date, options.kind)
    elif replacement := _replacement(site, held, date, options.kind):
        return Download(site, replacement, directory, replaced=held)
    return Download(site, _as_begun(site, held, directory, options.kind), directory)


def _replacement(site: RunSource, held: HeldRun, date: str | None, kind: str) -> PublishedRun | None:
    """The run to which to update. None if the directory has the run that is asked for, or the newest."""
    if date == held.name.date:
        return None
    kinds = {kind} | held.kinds  # No file is removed without one to take its place.
    return site.run_of(date, kinds) if date else site.newer_than(held.name.date, kinds)


def _check_run_is_wanted(site: RunSource, held: HeldRun, directory: Path, date: str | None, kind: str) -> None:
    """Without an update, a directory keeps its run. Refuse that if the user expects another run."""
    if date:
        if date != held.name.date:
            raise OutputError(
                f"{directory} holds files of {held.name}, and runs must not be mixed. "
                "Give another directory, or `update=True` to replace them."
            )
    elif not held.is_finished:
        _say_going_on(held.name.date)
    elif newer := site.newer_than(held.name.date, {kind}):
        raise OutputError(
            f"{directory} holds the run of {held.name.date}, and that of {newer.date} is newer. "
            f"`date={held.name.date}` keeps the old run, "
            "and `update=True` replaces its files once the new ones are whole."
        )


def _the_run_in(directory: Path, wiki: str) -> HeldRun | None:
    runs = months_in(directory) if wiki == VIEWS else runs_in(directory, wiki)
    if len(runs) > 1 or any(run.name.wiki != wiki for run in runs):
        examples = " and ".join(run.files[0] for run in runs[:3])
        raise OutputError(f"{directory} holds {examples}, and runs must not be mixed. Give another directory.")
    return runs[0] if runs else None


def _as_begun(site: RunSource, held: HeldRun, directory: Path, kind: str) -> PublishedRun:
    """The run that is in the directory. Once the server has dropped it, its list there says what it should have."""
    wiki, date = held.name
    try:
        return site.run_of(date, {kind}, wants_export=held.has_export)
    except NoSuchRunError:
        listed = list_of(directory, held.name).files
        if not listed or kind not in held.kinds or not all(each.name in held.files for each in listed):
            raise
    log.info("the server no longer has the run of %s, so the files are checked against the directory's list", date)
    return PublishedRun(wiki, date, [File(each, f"{site.base}/{wiki}/{date}/{each.name}") for each in listed])


def _say_going_on(date: str) -> None:
    log.info("going on with the run of %s; `date=` or another directory gives another", date)
