"""What more cores give: the main jobs with more and more workers, and their shares of time under the GIL."""

import shutil
import subprocess
import sys
from functools import partial
from tempfile import TemporaryDirectory

from benchmarks.answers import digest
from benchmarks.commands import job, link_index
from benchmarks.measure import Case, Contender
from benchmarks.probes.gil import report_gil
from benchmarks.rehearsal import MEMORY
from minispark import usable_cores

_VEPS = "wikis/vepwiki-2022.xml.bz2"


def scaling(inputs):
    """With 1, 2, 4 and so on workers, up to the cores of this machine. Each job must write the same bytes with all."""
    _compile_kernels(inputs)
    copy = inputs.directory / "out"  # It is cleared away after each run.

    def indexing(name, source):
        return Contender(name, job("index", source, "-o", "{out}"), {name: lambda out: digest(out / "manifest.json")})

    def adding(name, index, *arguments):
        answers = {name: lambda _: sorted(path.name for path in copy.glob("added-*"))}
        return Contender(name, job(name, "{directory}", *arguments), answers, before=partial(link_index, index, copy))

    jobs = [
        indexing("index of XML", inputs.english("xml")[0]),
        indexing("index of bzip2", inputs["1gb.xml.bz2"]),
        indexing("index of SQL tables", inputs.english("sql")[0]),
        Contender("pagerank", job("pagerank", inputs["93m.tsv"], "-o", "{out}"), {"ranks": digest}),
        adding("map", inputs.english_index()),
        adding("mentions", inputs["1gb-index"], inputs["1gb.xml"]),
    ]
    counts = [1 << power for power in range(usable_cores().bit_length())]
    return Case([each.with_workers(count) for each in jobs for count in counts], warms_up=False)


def gil(inputs):
    _compile_kernels(inputs)
    english, mapped, suggested = (
        inputs.english("xml")[0],
        inputs.directory / "gil-map",
        inputs.directory / "gil-mentions",
    )
    shutil.rmtree(suggested, ignore_errors=True)
    link_index(inputs["1gb-index"], suggested)
    ranking = job("pagerank", inputs["93m.tsv"], "-o", "{out}")
    indexing_sql = job("index", inputs["sql"], "-o", "{out}")
    commands = {
        "index of XML": job("index", english, "-o", mapped, *MEMORY),
        "map": job("map", mapped, *MEMORY),
        "index of SQL tables": indexing_sql,
        "index of SQL tables, --memory 256M": [*indexing_sql, "--memory", "256M"],
        "pagerank": ranking,
        "pagerank, --memory 512M": [*ranking, "--memory", "512M"],
        "mentions": job("mentions", suggested, inputs["1gb.xml"]),
    }
    report_gil(commands, inputs.directory)
    shutil.rmtree(mapped)
    shutil.rmtree(suggested)


def _compile_kernels(inputs):
    """On small inputs, since a first run of each job would double the time of the case."""
    veps = inputs.dumps.parent / _VEPS
    tables, _ = inputs.english("sql", share=1 / 1024)
    with TemporaryDirectory(dir=inputs.directory) as work:
        commands = [
            job("index", tables, "-o", f"{work}/tables"),
            job("index", veps, "-o", f"{work}/veps", "--disambiguation", "Z"),
            job("map", f"{work}/veps"),
            job("mentions", f"{work}/veps", veps),
            job("pagerank", inputs["93m.tsv"], "-o", f"{work}/ranks.tsv"),
        ]
        for command in commands:
            subprocess.run(command, stdout=sys.stderr, check=True)
