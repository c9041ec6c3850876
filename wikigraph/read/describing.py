"""What an index's manifest, and a report, say of a wiki and its files."""

import os
from collections import Counter
from typing import Any

from wikigraph.engine.protocols import Engine
from wikigraph.read.finding import WikiFiles
from wikigraph.read.xml.parts import date_of, gaps_between
from wikigraph.wiki.conventions import CATEGORY, Conventions
from wikigraph.wiki.site import Site
from wikigraph.wiki.tally import DAMAGED, TOTALS


def described(site: Site, files: WikiFiles, counts: Counter[str], gaps: list[str], **rules: Any) -> dict[str, Any]:
    """`gaps` are those that the reading found."""
    wiki = Conventions.of(site)
    gaps = [*(files.gaps or gaps_between(files.dumps)), *gaps]
    if counts[DAMAGED]:
        gaps.append(f"{counts[DAMAGED]:,} damaged pages were left out")
    if "namespaces" in rules:
        rules["namespaces"] = sorted(wanted) if (wanted := wiki.selection(rules["namespaces"])) else "all"
    return {
        "wiki": site.database or None,
        "name": site.name or None,
        "language": site.language or wiki.language or None,
        "address": site.base or None,
        "category_namespace": wiki.names[CATEGORY],
        "date": date_of(files.dumps or files.tables),
        "rules": rules,
        "partial": bool(gaps),
        "gaps": gaps,
        "ignored": {reason: count for reason, count in sorted(counts.items()) if count and reason not in TOTALS},
    }


def files_read(engine: Engine) -> list[dict[str, Any]]:
    """Without their directories, so that the same files give the same bytes anywhere."""
    return [{"name": os.path.basename(name), "bytes": status.size} for name, status in engine.inputs.items()]
