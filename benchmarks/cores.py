"""What more cores give: the main jobs with more and more workers, and their shares of time under the GIL."""

import shutil
import subprocess
import sys
from tempfile import TemporaryDirectory

from benchmarks.answers import digest
from benchmarks.commands import adding_to_copy, job, link_index
from benchmarks.inputs import VEPS
from benchmarks.measure import Case, Contender
from benchmarks.probes.gil import report_gil
from benchmarks.rehearsal import MEMORY
from minispark import usable_cores


def scaling(inputs):
    """With 1, 2, 4 and so on workers, up to the cores of this machine. Each job must write the same bytes with all."""
    _compile_kernels(inputs)

    def indexing(name, source):
        return Contender(name, job("index", source, "-o", "{out}"), {name: lambda out: digest(out / "manifest.json")})

    jobs = [
        indexing("index of XML", inputs.english("xml")[0]),
        indexing("index of bzip2", inputs["1gb.xml.bz2"]),
        indexing("index of SQL tables", inputs.english("sql")[0]),
        Contender("pagerank", job("pagerank", inputs["93m.tsv"], "-o", "{out}"), {"ranks": digest}),
        adding_to_copy(inputs, inputs.english_index(), "map", job("map", "{directory}")),
        adding_to_copy(inputs, inputs["1gb-index"], "mentions", job("mentions", "{directory}", inputs["1gb.xml"])),
    ]
    counts = [1 << power for power in range(usable_cores().bit_length())]
    return Case([each.with_workers(count) for each in jobs for count in counts], warms_up=False)


def gil(inputs):
    _compile_kernels(inputs)
    english, _ = inputs.english("xml")
    mapped = inputs.directory / "gil-map"
    suggested = inputs.directory / "gil-mentions"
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
    """Quicker than a first run of each job. Only ranking needs a large input to call all its kernels."""
    veps = inputs.dumps.parent / VEPS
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
