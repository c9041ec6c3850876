"""Lists the commands, and runs one by name."""

import difflib
import importlib
import sys

from jobs.cli.running import main as run_job

GROUPS = {
    "building": ["download", "sample", "index", "attach", "measure", "map", "mentions"],
    "asking": [
        "explore",
        "pages",
        "categories",
        "topics",
        "links",
        "wanted",
        "suggest",
        "lookup",
        "sql",
        "explain",
        "path",
        "related",
        "compare",
        "report",
        "about",
    ],
    "the course's recipe": ["pipeline", "linkgraph", "pagerank", "watch", "emit"],
    "the classic jobs": [
        "hits",
        "components",
        "schema",
        "linecount",
        "cat",
        "grep",
        "sumjoin",
        "wordcount",
        "mapreduce",
    ],
}
JOBS = [job for group in GROUPS.values() for job in group]
_WHERE_TO_START = """\
To start, look at the bundled sample wiki in a browser:
  wikigraph explore

Then try a real wiki:
  wikigraph download simplewiki -o dump
  wikigraph index dump -o simple
  wikigraph explore simple

For a command's arguments, flags and examples:
  wikigraph COMMAND --help"""


def main() -> None:
    name, *arguments = sys.argv[1:] or ["--help"]
    if name in JOBS:
        run_job(importlib.import_module(f"jobs.{name}"), arguments, f"wikigraph {name}")
    elif name in ("-h", "--help"):
        sys.stdout.write(_usage())
    elif name == "--version":
        from importlib.metadata import version

        print("wikigraph", version("wikigraph"))
    else:
        _refuse_unknown_job(name)


def _usage() -> str:
    lines = ["usage: wikigraph COMMAND [arguments]    (or: python -m jobs.COMMAND [arguments])"]
    for heading, jobs in GROUPS.items():
        lines += ["", f"{heading}:"]
        for job in jobs:
            description = importlib.import_module(f"jobs.{job}").__doc__ or ""
            lines.append(f"  {job:<11} {description.splitlines()[0]}")
    lines += ["", _WHERE_TO_START]
    return "\n".join(lines) + "\n"


def _refuse_unknown_job(name: str) -> None:
    near = difflib.get_close_matches(name, JOBS, 1)
    guess = f" Did you mean {near[0]}?" if near else ""
    print(f"wikigraph: there is no command named {name!r}.{guess} `wikigraph --help` lists them.", file=sys.stderr)
    sys.exit(2)


if __name__ == "__main__":
    main()
