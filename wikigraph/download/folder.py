"""Fills a directory with the files of one run."""

import logging
import re
import shutil
from collections.abc import Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from minispark.fs import Commit
from wikigraph.download.client import Client
from wikigraph.download.runs import WIKIMEDIA, Run, database_name, find_run
from wikigraph.download.transfer import UNFINISHED, Transfer
from wikigraph.errors import OutputError, UsageError
from wikigraph.io.output import writing
from wikigraph.options import DownloadOptions
from wikigraph.progress import Progress, ProgressCallback

log = logging.getLogger(__name__)

_REPORT_SECONDS = 0.2


def in_units(size: float) -> str:
    unit = next((k for k in (3, 2, 1) if size >= 1000**k), 0)
    return f"{size / 1000**unit:.1f} {' kMG'[unit]}B" if unit else f"{size:.0f} B"


@dataclass
class Download:
    client: Client
    run: Run
    directory: Path
    connections: int

    def fetch(self, progress: ProgressCallback) -> tuple[int, int]:
        """Returns how many files were not yet whole, and the bytes received."""
        with writing(str(self.directory)), Commit() as commit:
            commit.claim(self.directory)
            every = [Transfer(file, self.directory) for file in self.run.files]
            wanted = []
            for done, each in enumerate(every):
                progress(Progress("checking", done, len(every), "file"))
                if each.is_whole():
                    each.part.unlink(missing_ok=True)
                else:
                    wanted.append(each)
            self._check_room(sum(max(0, (each.file.size or 0) - each.size) for each in wanted))
            for each in wanted:  # By these, no job takes the directory for whole before it is.
                each.part.touch()
            self._transfer(
                sorted(wanted, key=lambda each: ("siteinfo" not in each.file.name, -(each.file.size or 0))), progress
            )
        return len(wanted), sum(each.fetched for each in wanted)

    def _check_room(self, needed: int) -> None:
        if needed > (free := shutil.disk_usage(self.directory).free):
            raise OutputError(
                f"the files need {in_units(needed)} more, and {self.directory} has room for {in_units(free)}. "
                "Make room, or write elsewhere."
            )

    def _transfer(self, transfers: list[Transfer], progress: ProgressCallback) -> None:
        sizes = [each.file.size for each in transfers]
        total = None if None in sizes else sum(filter(None, sizes))
        threads = ThreadPoolExecutor(self.connections)
        try:
            running = {threads.submit(each.run, self.client) for each in transfers}
            while running:
                progress(Progress("downloading", sum(each.size for each in transfers), total, "B"))
                ended, running = wait(running, _REPORT_SECONDS, FIRST_EXCEPTION)
                for each in ended:
                    each.result()
        finally:
            self.client.stopped.set()
            threads.shutdown(wait=False, cancel_futures=True)


@contextmanager
def planned(typed: str, output: str | None, options: DownloadOptions) -> Iterator[Download]:
    """A download that has been begun keeps its run, though a newer one may have been finished since."""
    wiki, base = database_name(typed), (options.mirror or WIKIMEDIA).rstrip("/")
    if output is not None and (output in ("", "-") or "://" in output or Path(output).is_file()):
        raise UsageError(f"the files go into a directory on this machine, which {output!r} is not")
    begun = Path(output).glob("*") if output else Path().glob(f"{wiki}-{'[0-9]' * 8}/*{UNFINISHED}")
    found = (re.match(r"(\w+)-([0-9]{8})-.*\.(sql|xml|json)", path.name) for path in begun)
    runs = sorted({match.group(1, 2) for match in found if match})
    date = options.date and options.date.replace("-", "")
    if runs and not date and runs[-1][0] == wiki:
        date = runs[-1][1]
        log.info("going on with the run of %s; `date=` or another directory gives another", date)
    if output and (others := [run for run in runs if run != (wiki, date)]):
        raise OutputError(
            f"{output} holds files of {'-'.join(others[0])}, and runs must not be mixed. Give another directory."
        )
    with closing(Client(options.contact, options.connections)) as client:
        run = find_run(client, base, wiki, options.kind, date)
        yield Download(client, run, Path(output or f"{wiki}-{run.date}"), options.connections)
