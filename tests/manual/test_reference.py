"""docs/reference.md is current, and agrees with what `--help` prints."""

import importlib
import re
import shlex
from itertools import takewhile

import pytest

from jobs import __main__ as entry
from jobs.__main__ import GROUPS, JOBS
from jobs.cli.running import build_parser
from tests.manual.examples import ROOT
from tools import reference

FLAG = re.compile(r"(?<![\w-])--?[a-z][a-z-]*")
SHELL_OPERATORS = "|", "<", ">"


@pytest.fixture(scope="module")
def page():
    return (ROOT / "docs/reference.md").read_text("utf-8")


@pytest.fixture(scope="module")
def sections(page):
    """The text under each third-level heading, by its anchor."""
    found = re.findall(r"^### (.*?)\n(.*?)(?=^##|\Z)", page, re.MULTILINE | re.DOTALL)
    by_anchor = {heading.lower().replace(" ", "-"): text for heading, text in found}
    assert len(by_anchor) == len(found), "two sections have one heading"
    return by_anchor


def parser_of(name):
    return build_parser(importlib.import_module(f"jobs.{name}"), f"wikigraph {name}")


def flags_in_tables(section):
    first_cells = re.findall(r"^\| `(.*?)` \|", section, re.MULTILINE)
    return set(FLAG.findall(" ".join(first_cells)))


def test_the_page_is_current(page):
    assert page == reference.generate(), "docs/reference.md is out of date. Run `python -m tools.reference`."


@pytest.mark.parametrize("name", JOBS)
def test_a_section_and_its_links_have_exactly_the_flags_of_the_help(name, sections, monkeypatch):
    monkeypatch.setenv("COLUMNS", "1000")  # No flag is then cut at a hyphen.
    monkeypatch.setenv("PYTHON_COLORS", "0")
    without_examples = parser_of(name).format_help().partition("\nexamples:\n")[0]
    in_help = set(FLAG.findall(without_examples)) - {"-h", "--help"}
    defined = set(FLAG.findall(" ".join(re.findall(r"^  (-\S.*?)(?:  |$)", without_examples, re.MULTILINE))))

    in_tables = flags_in_tables(sections[name])
    text = sections[name]
    for anchor, lacking in re.findall(r"\]\(#([\w-]+)\)(?: \(without (.*?)\))?", sections[name]):
        in_tables |= flags_in_tables(sections[anchor]) - set(FLAG.findall(lacking))
        text += sections[anchor]

    assert in_tables | {"-h", "--help"} == defined
    assert in_help <= set(FLAG.findall(text))


@pytest.mark.parametrize("name", JOBS)
def test_every_argument_has_more_help_than_its_default(name):
    unexplained = [action.dest for action in parser_of(name)._actions if (action.help or "(").startswith("(")]
    assert unexplained == []


def test_every_module_is_a_listed_command(page, sections):
    modules = [path.stem for path in (ROOT / "jobs").glob("[!_]*.py")]
    assert sorted(modules) == sorted(JOBS)
    assert [name for name in modules if name not in sections or f"[`{name}`](#{name})" not in page] == []


def test_wikigraph_alone_lists_the_commands_in_groups(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["wikigraph"])
    entry.main()
    printed = capsys.readouterr().out

    blocks = {block.splitlines()[0]: block.splitlines()[1:] for block in printed.split("\n\n")}
    for heading, names in GROUPS.items():
        assert [line.split()[0] for line in blocks[f"{heading}:"]] == names
    assert max(map(len, printed.splitlines())) <= 100
    assert printed.endswith("wikigraph COMMAND --help\n")


@pytest.mark.parametrize("name", JOBS)
def test_every_example_parses(name):
    examples = importlib.import_module(f"jobs.{name}").__doc__.partition("examples:")[2].strip().splitlines()
    assert examples
    for example in examples:
        words = shlex.split(example)
        from_wikigraph = words[words.index("wikigraph") + 1 :]
        command, *arguments = takewhile(lambda word: word not in SHELL_OPERATORS, from_wikigraph)
        parser_of(command).parse_intermixed_args(arguments)  # It exits if they are wrong.


@pytest.mark.parametrize(
    ("help_text", "cell"),
    [
        ("A|B, a<b, *c* and _d_", r"A\|B, a\<b, \*c\* and \_d_"),
        ("`a|b<c>*` with --dead-ends", r"`a\|b<c>*` with `--dead-ends`"),
    ],
)
def test_markup_is_escaped_in_a_table(help_text, cell):
    assert reference._cell(help_text) == cell
