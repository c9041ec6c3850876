"""Every flag of every command: none drops an earlier value, and none offers what the command refuses."""

import argparse
import importlib

import pytest

from jobs.__main__ import JOBS
from jobs.cli import running


def parser_of(name):
    return running.build_parser(importlib.import_module(f"jobs.{name}"), name)


def positionals(parser):
    needed = [action for action in parser._actions if not action.option_strings and action.required]
    return [next(iter(action.choices or "1")) for action in needed]


def two_values(action):
    if action.choices:
        return list(action.choices)[:2]
    if "=" in (action.metavar or ""):
        return ["a=1", "b=2"]
    return ["1G", "2G"] if action.metavar == "SIZE" else ["1", "2"]


@pytest.mark.parametrize("name", JOBS)
def test_a_second_value_is_kept_or_refused(name, capsys):
    for action in parser_of(name)._actions:
        if not action.option_strings or action.nargs == 0:
            continue
        parser, (first, second) = parser_of(name), two_values(action)
        once = [*positionals(parser), action.option_strings[0], first]
        value = getattr(parser.parse_intermixed_args(once), action.dest)
        twice = [*once, f"{action.option_strings[-1]}={second}"]
        if isinstance(value, list):
            assert getattr(parser.parse_intermixed_args(twice), action.dest)[:-1] == value
            continue
        assert getattr(parser.parse_intermixed_args([*once, *once[-2:]]), action.dest) == value
        with pytest.raises(SystemExit, match="2"):
            parser.parse_intermixed_args(twice)
        assert f"{action.option_strings[-1]}: it is given twice" in capsys.readouterr().err


@pytest.mark.parametrize("name", JOBS)
def test_a_flag_and_its_opposite_are_refused(name, capsys):
    parser = parser_of(name)
    for action in parser._actions:
        if isinstance(action, argparse.BooleanOptionalAction):
            with pytest.raises(SystemExit, match="2"):
                parser.parse_intermixed_args([*positionals(parser), *action.option_strings])
            assert "both are given" in capsys.readouterr().err


@pytest.mark.parametrize("flags", ["--conf a=1 --conf a=2", "--damping 0.85 --damping 0.5"])
def test_neither_a_setting_nor_a_default_that_was_typed_is_dropped(flags, capsys):
    with pytest.raises(SystemExit, match="2"):
        parser_of("pagerank").parse_intermixed_args(["g.tsv", *flags.split()])
    assert "is given twice" in capsys.readouterr().err


def test_only_the_jobs_that_write_links_offer_graphml():
    assert [name for name in JOBS if "graphml" in parser_of(name).format_help().lower()] == ["links", "linkgraph"]


def test_only_questions_offer_wikitext_and_spreadsheets():
    questions = {"pages", "wanted", "related", "path", "explain", "compare"}
    questions |= {"categories", "topics", "links", "lookup", "sql", "about", "suggest"}
    offering = {name for name in JOBS if "wikitext,xlsx" in parser_of(name).format_help()}
    assert offering == questions.intersection(JOBS)
