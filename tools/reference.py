"""Writes docs/reference.md from the parsers that also make each command's `--help`.

Run it after a change to a command's docstring, arguments or flags:

    python -m tools.reference

Nothing here uses argparse's own formatting, which varies with Python's version and the terminal's width.
"""

import argparse
import importlib
import re
import textwrap
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from jobs.__main__ import GROUPS, JOBS
from jobs.cli.running import build_parser

PAGE = Path(__file__).parents[1] / "docs/reference.md"

_COMMANDS_EXPLAINED_IN = {
    "download.md": ["download"],
    "recipes.md": ["sample"],
    "index.md": ["index"],
    "columns.md": ["attach"],
    "measures.md": ["measure"],
    "map.md": ["map", "topics"],
    "suggestions.md": ["mentions", "suggest"],
    "explore.md": ["explore"],
    "questions.md": ["pages", "wanted", "explain", "path", "related", "compare", "about"],
    "filters.md": ["categories"],
    "formats.md": ["links"],
    "lookup.md": ["lookup"],
    "sql.md": ["sql"],
    "report.md": ["report"],
    "course.md": ["pipeline", "linkgraph", "pagerank", "watch", "emit", "hits", "components", "schema"],
    "minispark.md": ["linecount", "cat", "grep", "sumjoin", "wordcount", "mapreduce"],
}
_MANUAL_PAGES = {command: page for page, commands in _COMMANDS_EXPLAINED_IN.items() for command in commands}

_INTRODUCTION = """\
# Commands and flags

This page has every command's arguments, flags and examples, as `wikigraph COMMAND --help` prints them. Flags that
several commands take are listed once, under [Shared flags](#shared-flags). [Running a command](running.md) has the
rules that hold for all commands.

`python -m tools.reference` generates this page, so edit the help texts instead."""
_ABOUT_SHARED_FLAGS = "If a command's own table also lists one of these flags, go by the command's table."

_FORMS_BY_NARGS: dict[int | str | None, str] = {None: "{}", "?": "[{}]", "+": "{}...", "*": "[{}...]"}
_CODE_SPAN = re.compile(r"(`[^`]*`)")
_LONG_FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
# An underscore inside a word starts no emphasis.
_MARKUP = re.compile(r"[\\|<*]|(?<!\w)_")


@dataclass(frozen=True)
class Row:
    """An argument or a flag. The `name` of one is `--output`, and its `spelling` is `-o, --output PATH`."""

    name: str
    spelling: str
    help: str


@dataclass(frozen=True)
class Group:
    """Rows that `--help` prints under one title. The two groups that argparse makes itself have no title here."""

    title: str
    description: str
    rows: list[Row]


@dataclass(frozen=True)
class Command:
    name: str
    description: str
    synopsis: str
    groups: list[Group]
    examples: str


def generate() -> str:
    """The whole page."""
    commands = {name: _read_command(name) for name in JOBS}
    shared = _find_shared_groups(list(commands.values()))

    blocks = [_INTRODUCTION, _contents(commands)]
    for heading, names in GROUPS.items():
        blocks.append(f"## {_capitalized(heading)}")
        for name in names:
            blocks += _command_section(commands[name], shared)
    blocks += ["## Shared flags", _ABOUT_SHARED_FLAGS]
    for group in shared.values():
        blocks += [f"### {_capitalized(group.title)}", *_paragraphs(group.description), _table("Flag", group.rows)]
    return "\n\n".join(blocks) + "\n"


def _read_command(name: str) -> Command:
    parser = build_parser(importlib.import_module(f"jobs.{name}"), f"wikigraph {name}")
    positionals, options, *titled = parser._action_groups
    groups = [_read_group(positionals, title=""), _read_group(options, title="")]
    groups += [_read_group(group, group.title or "") for group in titled]
    arguments = [_in_synopsis(action) for action in positionals._group_actions]
    examples = (parser.epilog or "").removeprefix("examples:")
    return Command(
        name=name,
        description=(parser.description or "").strip(),
        synopsis=" ".join([parser.prog, *arguments, "[flags]"]),
        groups=groups,
        examples=textwrap.dedent(examples).strip(),
    )


def _read_group(group: argparse._ArgumentGroup, title: str) -> Group:
    rows = [_read_row(action) for action in group._group_actions if action.dest != "help"]
    return Group(title, group.description or "", rows)


def _read_row(action: argparse.Action) -> Row:
    help_text = (action.help or "") % {"default": action.default}
    if not action.option_strings:
        return Row(_value_of(action), _value_of(action), help_text)
    spelling = ", ".join(action.option_strings)
    if action.nargs != 0:
        spelling += f" {_value_of(action)}"
    return Row(action.option_strings[-1], spelling, help_text)


def _value_of(action: argparse.Action) -> str:
    if action.choices:
        return "|".join(action.choices)
    return str(action.metavar or action.dest.upper())


def _in_synopsis(argument: argparse.Action) -> str:
    return _FORMS_BY_NARGS[argument.nargs].format(_value_of(argument))


def _find_shared_groups(commands: list[Command]) -> dict[str, Group]:
    """For each title that several commands use, a group with the rows that they have in common."""
    groups_by_title: dict[str, list[Group]] = defaultdict(list)
    for command in commands:
        for group in command.groups:
            if group.title:
                groups_by_title[group.title].append(group)

    shared = {}
    for title, groups in groups_by_title.items():
        if rows := _common_rows(groups):
            shared[title] = Group(title, groups[0].description, rows)
    return shared


def _common_rows(groups: list[Group]) -> list[Row]:
    """The rows that two groups or more have. Of a flag whose row varies between them, the most frequent row."""
    counts = Counter(row for group in groups for row in group.rows)
    by_name: dict[str, Row] = {}
    for row, count in counts.items():
        rival = by_name.get(row.name)
        if count > (counts[rival] if rival else 1):
            by_name[row.name] = row
    return list(by_name.values())


def _contents(commands: dict[str, Command]) -> str:
    lines = ["| Command | What it does | Explained in |", "|---|---|---|"]
    for heading, names in GROUPS.items():
        lines.append(f"| **{_capitalized(heading)}** |||")
        for name in names:
            summary = commands[name].description.splitlines()[0]
            page = _MANUAL_PAGES[name]
            lines.append(f"| [`{name}`](#{name}) | {_cell(summary)} | [{page}]({page}) |")
    return "\n".join(lines)


def _command_section(command: Command, shared: dict[str, Group]) -> list[str]:
    descriptions = [command.description]
    own_rows: list[Row] = []
    links = []
    for group in command.groups:
        common = shared.get(group.title)
        if common and common.description == group.description:
            links.append(_link_to(common, group))
            own_rows += [row for row in group.rows if row not in common.rows]
        else:
            descriptions.append(group.description)
            own_rows += group.rows

    return [
        f"### {command.name}",
        *_paragraphs("\n\n".join(descriptions)),
        _fenced("sh", command.synopsis),
        _table("Argument", own_rows),
        "Shared flags:\n" + ",\n".join(links) + ".",
        _fenced("sh", command.examples),
    ]


def _link_to(common: Group, own: Group) -> str:
    """A link to a shared group, which names any of its flags that the command's `own` group lacks."""
    anchor = common.title.lower().replace(" ", "-")
    link = f"[{common.title}](#{anchor})"
    own_names = {row.name for row in own.rows}
    lacking = [f"`{row.name}`" for row in common.rows if row.name not in own_names]
    return f"{link} (without {' and '.join(lacking)})" if lacking else link


def _table(first_heading: str, rows: list[Row]) -> str:
    lines = [f"| {first_heading} | Meaning |", "|---|---|"]
    lines += [f"| {_cell(f'`{row.spelling}`')} | {_cell(row.help)} |" for row in rows]
    return "\n".join(lines)


def _paragraphs(text: str) -> list[str]:
    """An indented paragraph is laid out with spaces, so it becomes a block of fixed width."""
    paragraphs = [paragraph for paragraph in text.split("\n\n") if paragraph]
    return [_fenced("text", textwrap.dedent(each)) if each.startswith(" ") else _prose(each) for each in paragraphs]


def _fenced(language: str, text: str) -> str:
    return f"```{language}\n{text}\n```"


def _prose(text: str) -> str:
    """Markdown that shows the text as it is, with flags set as code. Code spans need no escapes."""
    pieces = _CODE_SPAN.split(text)
    return "".join(piece if piece.startswith("`") else _escaped(piece) for piece in pieces)


def _escaped(plain: str) -> str:
    return _LONG_FLAG.sub(r"`\g<0>`", _MARKUP.sub(r"\\\g<0>", plain))


def _cell(text: str) -> str:
    """In a table, a bar ends the cell even inside a code span."""
    return re.sub(r"(?<!\\)\|", r"\\|", _prose(text))


def _capitalized(title: str) -> str:
    """Unlike `str.capitalize`, this keeps the capitals in "Apache Spark"."""
    return title[0].upper() + title[1:]


if __name__ == "__main__":
    PAGE.write_text(generate(), "utf-8", newline="\n")
