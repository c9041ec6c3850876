"""Each command that the manual shows prints what stands below it."""

import shutil

import pytest

import wikigraph
from tests.manual import outside_data
from tests.manual.examples import ROOT, Example, Printed, Terminal, agrees, examples_in, pages_with

pytest.importorskip("pty", reason="needs a pseudo-terminal")

RECIPES = ROOT / "docs/recipes.md"


@pytest.fixture(scope="session")
def with_the_sample(tmp_path_factory):
    terminal = Terminal(tmp_path_factory.mktemp("manual"))
    terminal.write_the_sample()
    return terminal.folder


@pytest.fixture
def folder(with_the_sample, tmp_path):
    return shutil.copytree(with_the_sample, tmp_path / "reader")


def check_page(page, language, terminal):
    examples = list(examples_in(page, language))
    assert examples
    for example in examples:
        printed = terminal.run_example(example)
        assert agrees(example, printed), "\n".join([example.command, *printed.lines])


@pytest.mark.parametrize(
    ("shown", "status", "expected"),
    [
        (["wrote x in 9.1 s", "2 pages"], 0, True),
        (["...", "2 pages"], 0, True),
        (["wrote x in 9.1 s", "3 pages"], 0, False),
        (["2 pages"], 0, False),
        (["wrote x in 9.1 s"], 0, False),
        (["..."], 1, False),
    ],
)
def test_only_times_and_dots_are_forgiven(shown, status, expected):
    assert agrees(Example("", shown, 0, 0), Printed(status, ["wrote x in 0.2 s", "2 pages"])) == expected


@pytest.mark.slow
def test_the_recipes(folder):
    check_page(RECIPES, "console", Terminal(folder))


@pytest.mark.slow
def test_other_programs_open_the_files_of_the_recipes(folder, package):
    terminal = Terminal(folder)
    for example in examples_in(RECIPES, "console"):
        if example.command.endswith(("planets.graphml", "moons.xlsx")):
            terminal.run_example(example)

    graph = package("networkx").read_graphml(folder / "planets.graphml")
    assert (len(graph), graph.has_edge("Venus", "Planet")) == (10, True)
    assert graph.nodes["Earth"]["rank"] > graph.nodes["Mars"]["rank"] > 0
    sheet = package("openpyxl").load_workbook(folder / "moons.xlsx").active
    assert [cell.value for cell in sheet["A"][:2]] == ["title", "Moon"]
    assert sheet.max_row == 1 + 9


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in pages_with("console") if page != RECIPES], ids=lambda p: p.name)
def test_other_pages(page, folder):
    check_page(page, "console", Terminal(folder))


@pytest.mark.slow
@pytest.mark.parametrize("page", pages_with("shell-session"), ids=lambda page: page.name)
def test_commands_on_outside_data(page, folder, shared, site):
    outside_data.lay_out(shared, site, folder)
    check_page(page, "shell-session", Terminal(folder, site.url))
    if page == RECIPES:  # Its monthly refresh.
        assert wikigraph.Index(folder / "index").page("Earth")["views"] == 11_500
