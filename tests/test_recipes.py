"""In a `console` block of the manual, each command prints on a terminal what stands below it."""

import bz2
import gzip
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import pytest

import wikigraph
from tests.dump_site import PROPS, XML

pty = pytest.importorskip("pty", reason="needs a pseudo-terminal")

ROOT = Path(__file__).parent.parent
RECIPES = ROOT / "docs/recipes.md"
OTHER_PAGES = [
    path for path in sorted(ROOT.glob("docs/*.md")) if path != RECIPES and "```console" in path.read_text("utf-8")
]


class Printed(NamedTuple):
    status: int
    out: list
    err: list


def examples_in(page, language="console"):
    """Each command, with the lines that are shown below it."""
    for block in re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
        for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, *shown = example.splitlines()
            yield command, shown


def run_on_a_terminal(command, folder):
    program, *arguments = shlex.split(command)
    assert program == "wikigraph"
    ours, theirs = pty.openpty()
    environment = os.environ | {"PYTHONPATH": str(ROOT), "COLUMNS": "120"}
    words = [sys.executable, "-m", "jobs", *arguments]
    with subprocess.Popen(words, cwd=folder, env=environment, stdout=theirs, stderr=subprocess.PIPE) as process:
        os.close(theirs)
        out = b""
        with suppress(OSError):  # That is how Linux tells that the other end is closed.
            while piece := os.read(ours, 1 << 16):
                out += piece
        os.close(ours)
        err = [line for line in process.stderr.read().decode().splitlines() if "compiling kernels" not in line]
    return Printed(process.returncode, [line.rstrip() for line in out.decode().splitlines()], err)


def on_any_machine(lines):
    """Without times, and without the last digits of ranks."""
    return [re.sub(r" in [0-9.]+ s\b|(?<=\.[0-9]{10})[0-9]+", "", line) for line in lines]


def check(command, shown, folder):
    printed = run_on_a_terminal(command, folder)
    # Messages may come before the rows and after them.
    orders = [printed.err[:cut] + printed.out + printed.err[cut:] for cut in range(len(printed.err) + 1)]
    assert on_any_machine(shown) in map(on_any_machine, orders), "\n".join([command, *orders[0]])
    assert bool(printed.status) == any(line.startswith("error:") for line in shown), command


@pytest.fixture
def clone(tmp_path):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    return tmp_path


def test_the_recipes(clone, package):
    for command, shown in examples_in(RECIPES):
        check(command, shown, clone)

    graph = package("networkx").read_graphml(clone / "planets.graphml")
    assert (len(graph), graph.has_edge("Venus", "Planet")) == (10, True)
    assert graph.nodes["Earth"]["rank"] > graph.nodes["Mars"]["rank"] > 0
    sheet = package("openpyxl").load_workbook(clone / "moons.xlsx").active
    assert [cell.value for cell in sheet["A"][:2]] == ["title", "Moon"]
    assert sheet.max_row == 1 + 9


def test_the_monthly_refresh(site, tmp_path):
    """Its block has another language than `console`, because its commands need a site of dumps."""
    dump = bz2.compress((ROOT / "data/sample.xml").read_bytes())
    page_props = gzip.compress((ROOT / "data/recipes/en/page_props.sql").read_bytes())
    site.add_run("skywiki", "20260101", {XML: dump, PROPS: page_props})
    site.add_views("2025-12", bz2.compress((ROOT / "data/recipes/pageviews-202512-user").read_bytes()))
    for command, shown in examples_in(RECIPES, "shell-session"):
        mirror = f" --mirror {site.url}" if command.startswith("wikigraph download") else ""
        check(command + mirror, shown, tmp_path)
    assert wikigraph.Index(tmp_path / "index").page("Earth")["views"] == 11_500


@pytest.mark.parametrize("page", OTHER_PAGES, ids=lambda path: path.name)
def test_other_pages(page, clone):
    """They may use the index that the recipes start with."""
    check(*next(examples_in(RECIPES)), clone)
    for command, shown in examples_in(page):
        check(command, shown, clone)
