"""What an index's manifest, and a report, say of a wiki and its files."""

import os
from datetime import date
from typing import Any

from wikigraph.engine.protocols import Engine
from wikigraph.read.finding import WikiFiles
from wikigraph.read.plan import ReadingPlan
from wikigraph.read.published_sums import published_sums
from wikigraph.read.xml.parts import date_of, gaps_between
from wikigraph.wiki.conventions import CATEGORY, Conventions
from wikigraph.wiki.site import Site
from wikigraph.wiki.tally import DAMAGED, DAMAGED_LEFT_OUT, Tally, dropped_links

# Part of a manifest, which is JSON.
About = dict[str, Any]


def describe_wiki(
    site: Site, files: WikiFiles, plan: ReadingPlan, tally: Tally, *, gaps: list[str], day: str | None, rules: str
) -> About:
    """`gaps` and `day` are what the files' contents told. `rules` is simple, mediawiki or sql."""
    conventions = Conventions.of(site)
    all_gaps = [*(files.gaps or gaps_between(files.dumps)), *gaps]
    if tally[DAMAGED]:
        all_gaps.append(f"{tally[DAMAGED]:,} {DAMAGED_LEFT_OUT}")
    applied = _rules_applied(conventions, plan, rules)
    return {
        "wiki": site.database or None,
        "name": site.name or None,
        "language": site.language or conventions.language or None,
        "address": site.base or None,
        "category_namespace": conventions.names[CATEGORY],
        "date": applied.get("as_of") or date_of(files.in_format(files.format)) or day,
        "rules": applied,
        "partial": bool(all_gaps),
        "gaps": all_gaps,
        "ignored": dict(sorted(dropped_links(tally).items())),
    }


def _rules_applied(conventions: Conventions, plan: ReadingPlan, rules: str) -> About:
    applied: About = {"links": rules}
    if rules != "simple":
        wanted = conventions.selection(plan.namespaces)
        applied["namespaces"] = sorted(wanted) if wanted else "all"
    if plan.as_of:
        applied["as_of"] = date.fromisoformat(str(plan.as_of)).isoformat()
    return applied


def files_read(engine: Engine) -> list[About]:
    """The inputs are named without their directories, so that the same files give the same bytes anywhere."""
    return [{"name": os.path.basename(name), "bytes": status.size} for name, status in engine.inputs.items()]


def files_read_with_sums(engine: Engine) -> list[About]:
    """As `files_read`, where a file may also have the `published` checksum that a list beside it gives."""
    sums = published_sums(engine)
    files = files_read(engine)
    for path, file in zip(engine.inputs, files, strict=True):
        if path in sums:
            file["published"] = {"algorithm": sums[path].algorithm, "checksum": sums[path].checksum}
    return files
