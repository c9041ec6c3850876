"""Finds the commands that a page of the manual shows, and runs them on a terminal as a reader would.

A `console` block runs anywhere. A `shell-session` block needs outside data, such as a site of dumps.
Among the lines below a command, `...` stands for any lines, and a last `^C` ends a command that would go on.
"""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from typing import NamedTuple

from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
CTRL_C = "^C"

_EXAMPLE = re.compile(r"^\$ (?P<command>.*)\n(?P<shown>(?:(?!\$ |```).*\n)*)", re.MULTILINE)
# Times, the last digits of ranks, and the port that the explorer takes if its own is busy.
_VARYING = re.compile(r"(?<= in )[0-9.]+(?= s\b)|(?<=\.[0-9]{10})[0-9]+|(?<=127\.0\.0\.1:)[0-9]+")


class Example(NamedTuple):
    """`start` and `end` are where the lines that are `shown` stand in the page."""

    command: str
    shown: list
    start: int
    end: int


class Printed(NamedTuple):
    status: int
    lines: list


def pages_with(language):
    return [page for page in PAGES if blocks_in(page, language)]


def _find_blocks(text, language):
    return re.finditer(rf"```{language}\n(.*?)```", text, re.DOTALL)


def blocks_in(page, language):
    return [block[1] for block in _find_blocks(page.read_text("utf-8"), language)]


def examples_in(page, language):
    text = page.read_text("utf-8")
    for block in _find_blocks(text, language):
        for found in _EXAMPLE.finditer(text, *block.span(1)):
            yield Example(found["command"], found["shown"].splitlines(), *found.span("shown"))


def agrees(example, printed):
    """Whether the command printed what is shown, and failed if and only if an error is shown."""
    patterns = ["(?:.*\n)*" if line == "..." else re.escape(_on_any_machine(line) + "\n") for line in example.shown]
    text = "".join(_on_any_machine(line) + "\n" for line in printed.lines)
    shows_an_error = any(line.startswith("error:") for line in example.shown)
    return bool(re.fullmatch("".join(patterns), text)) and shows_an_error == bool(printed.status)


def _on_any_machine(line):
    return _VARYING.sub("", line)


class Terminal:
    """A shell in `folder`, where `wikigraph` and `python` are this clone's, and `download` asks only the `mirror`."""

    def __init__(self, folder, mirror=None):
        self.folder = folder
        self._mirror = mirror

    def write_the_sample(self):
        """What the recipes start with, and every other page takes as given."""
        for command in ("wikigraph sample", "wikigraph index skywiki -o sky"):
            printed = self.run(command)
            assert printed.status == 0, printed
        shutil.copytree(ROOT / "examples", self.folder / "examples")

    def run_example(self, example):
        is_interrupted = example.shown[-1:] == [CTRL_C]
        return self.run(example.command, interrupt_after=len(example.shown) - 1 if is_interrupted else None)

    def run(self, command, interrupt_after=None):
        """With `interrupt_after`, Ctrl-C is pressed once so many lines have been printed."""
        import pty  # Windows has none.

        ours, theirs = pty.openpty()
        streams = {"stdin": subprocess.DEVNULL, "stdout": theirs, "stderr": theirs}
        shell = ["sh", "-c", self._as_script(command)]
        with subprocess.Popen(shell, cwd=self.folder, env=_environment(), start_new_session=True, **streams) as process:
            os.close(theirs)
            output = b""
            with suppress(OSError):  # That is how Linux tells that the other end is closed.
                while piece := os.read(ours, 1 << 16):
                    output += piece
                    if output.endswith(b"\n") and len(_lines_of(output)) == interrupt_after:
                        os.killpg(process.pid, signal.SIGINT)
                        os.close(ours)
                        return Printed(0, [*_lines_of(output), CTRL_C])
            os.close(ours)
        return Printed(process.returncode, _lines_of(output))

    def _as_script(self, command):
        if "wikigraph download" in command:
            assert self._mirror, "a command that downloads belongs in a shell-session block"
            command = command.replace("wikigraph download", f"wikigraph download --mirror {self._mirror}")
        python = shlex.quote(sys.executable)
        return f'python() {{ {python} "$@"; }}; wikigraph() {{ python -m jobs "$@"; }}; {command}'


def _environment():
    no_distractions = {"TQDM_DISABLE": "1", "BROWSER": "true"}
    return os.environ | no_distractions | {"PYTHONPATH": str(ROOT), "COLUMNS": "120"}


def _lines_of(output):
    lines = output.decode(errors="replace").replace("\r", "").splitlines()
    return [line.rstrip() for line in lines if "compiling kernels" not in line]
