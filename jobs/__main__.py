"""Lists the jobs, and runs one by name."""

import difflib
import importlib
import sys

from jobs.cli.running import main as run_job

JOBS = [
    "download",
    "index",
    "explore",
    "pages",
    "wanted",
    "explain",
    "path",
    "related",
    "compare",
    "report",
    "pipeline",
    "linkgraph",
    "pagerank",
    "watch",
    "emit",
    "hits",
    "components",
    "schema",
    "linecount",
    "cat",
    "grep",
    "sumjoin",
    "wordcount",
    "mapreduce",
]


def main() -> None:
    name, *arguments = sys.argv[1:] or ["--help"]
    if name in JOBS:
        run_job(importlib.import_module(f"jobs.{name}"), arguments, f"wikigraph {name}")
    elif name in ("-h", "--help"):
        print("usage: wikigraph JOB [arguments]    (or: python -m jobs.JOB [arguments])\n\njobs:")
        for job in JOBS:
            print(f"  {job:<11} {(importlib.import_module(f'jobs.{job}').__doc__ or '').splitlines()[0]}")
        print("\nexamples:", "index", "pages index", "pipeline", "linkgraph --help", sep="\n  wikigraph ")
    elif name == "--version":
        from importlib.metadata import version

        print("wikigraph", version("wikigraph"))
    else:
        guess = "".join(f" Did you mean {job}?" for job in difflib.get_close_matches(name, JOBS, 1))
        print(f"wikigraph: there is no job named {name!r}.{guess} `wikigraph --help` lists them.", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
