"""What an index's manifest, and a report, say of a wiki and its files."""

import os
from collections import Counter
from typing import Any

from wikigraph.engine.protocols import Engine
from wikigraph.links import DAMAGED, TOTALS
from wikigraph.links.rules.mediawiki.wiki import CATEGORY, Wiki
from wikigraph.links.xml.header import Site
from wikigraph.links.xml.parts import date_of, gaps_between
from wikigraph.sources.finding import WikiFiles


def described(site: Site, files: WikiFiles, counts: Counter[str], gaps: list[str], **rules: Any) -> dict[str, Any]:
    """`gaps` are those that the reading found."""
    wiki = Wiki.of(site)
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
