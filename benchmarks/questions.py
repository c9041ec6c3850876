"""The time of a whole command that asks an index one question."""

import sys

import wikigraph
from benchmarks.commands import job
from benchmarks.measure import Contender


def question_contenders(index):
    """The first only imports what any program would need."""
    wiki = wikigraph.Index(index)
    rows = 0, len(wiki) // 70, len(wiki) // 3
    hub, page, far = (wiki.select(limit=1, offset=row)["title"][0].as_py() for row in rows)
    linking = wiki.links_to(page, 1)["title"][0].as_py()
    commands = {
        "import numpy, pyarrow": [sys.executable, "-c", "import numpy, pyarrow"],
        "pages --limit 20": job("pages", index, "--limit", 20),
        "path": job("path", index, linking, far),
        "explain": job("explain", index, page),
        "related": job("related", index, page),
        "path to the largest hub": job("path", index, linking, hub),
        "explain the largest hub": job("explain", index, hub),
        "related to the largest hub": job("related", index, hub),
    }
    return [Contender(name, command) for name, command in commands.items()]
