"""Finds the siteinfo file of an XML dump: the wiki's own account of its namespaces and their aliases."""

import logging
import re

from wikigraph.read.kinds import FileKind, finished_of_kind, is_dump_name
from wikigraph.read.run_names import run_named

log = logging.getLogger(__name__)

_WIKITEAM_DUMP = re.compile(r".*-(history|current)\.xml.*")


def site_info_in_directory(dump: str, names: list[str]) -> list[str]:
    """The siteinfo files among the `names` of a directory that was given whole. Any of the dump's run come first."""
    run = run_named(dump)
    found = []
    for name in finished_of_kind(FileKind.SITE_INFO, names):
        its_run = run_named(name)
        if run and its_run and its_run.wiki != run.wiki:
            log.info("not read: %s, which is of another wiki than %s", name, dump)
        else:
            found.append(name)
    return sorted(found, key=lambda name: run_named(name) != run)


def site_info_beside(dump: str, names: list[str]) -> list[str]:
    """The siteinfo files among the `names` in a dump's directory that are surely of its run.

    That directory was not given, and may hold the files of any number of wikis.
    """
    run = run_named(dump)
    if run is None:
        return []
    candidates = sorted(finished_of_kind(FileKind.SITE_INFO, names))
    if of_the_run := [name for name in candidates if run_named(name) == run]:
        return of_the_run
    # wikiteam makes a directory for each run, and does not repeat the run in the name of its siteinfo.json.
    if _WIKITEAM_DUMP.fullmatch(dump) and all(run_named(name) == run for name in names if is_dump_name(name)):
        return [name for name in candidates if name.startswith("siteinfo.json")]
    return []
