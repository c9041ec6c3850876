"""Finds the siteinfo file of an XML dump: the wiki's own account of its namespaces and their aliases."""

import logging
import os
import re
from typing import NamedTuple

from wikigraph.read.xml.parts import is_dump_name

log = logging.getLogger(__name__)

_WIKIMEDIA = re.compile(r"(?![._]).*siteinfo2?-namespaces(v2)?\.json(\.gz)?")
_WIKITEAM = re.compile(r"(?![._])(.*-)?siteinfo\.json(\.(gz|bz2|xz|zst))?")
_WIKITEAM_DUMP = re.compile(r".*-(history|current)\.xml.*")
_RUN = re.compile(r"(?P<wiki>.+?)-(?P<date>\d{8}|\d{4}-\d\d-\d\d|latest)-")


class _Run(NamedTuple):
    wiki: str
    date: str


def is_site_info(name: str) -> bool:
    """Whether a file is named as Wikimedia or wikiteam names a siteinfo file."""
    return bool(_WIKIMEDIA.fullmatch(name) or _WIKITEAM.fullmatch(name))


def site_info_in_directory(dump: str, names: list[str]) -> list[str]:
    """The siteinfo files among the `names` of a directory that was given whole, those of the dump's run first."""
    run = _run_of(dump)
    found = []
    for name in filter(is_site_info, names):
        its_run = _run_of(name)
        if run and its_run and its_run.wiki != run.wiki:
            log.info("not read: %s, which is of another wiki than %s", name, dump)
        else:
            found.append(name)
    return sorted(found, key=lambda name: _run_of(name) != run)


def site_info_beside(dump: str, names: list[str]) -> list[str]:
    """The siteinfo files among the `names` in a dump's directory that are surely of its run.

    That directory was not given, and may hold the files of any number of wikis.
    """
    run = _run_of(dump)
    if run is None:
        return []
    candidates = sorted(filter(is_site_info, names))
    if of_the_run := [name for name in candidates if _run_of(name) == run]:
        return of_the_run
    # wikiteam makes a directory for each run, and does not repeat the run in the name of its siteinfo.json.
    is_alone = all(_run_of(name) == run for name in names if is_dump_name(name))
    if is_alone and _WIKITEAM_DUMP.fullmatch(dump):
        return [name for name in candidates if name.startswith("siteinfo.json")]
    return []


def _run_of(name: str) -> _Run | None:
    """A Content File Export writes its date with hyphens, and the run of the same day without."""
    named = _RUN.match(os.path.basename(name))
    return _Run(named["wiki"], named["date"].replace("-", "")) if named else None
