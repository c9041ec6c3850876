"""Runs the commands that pages of the manual show, and writes what they print below those that are out of date.

    python -m tools.manual_outputs docs/recipes.md

Read the change before you commit it. This only copies, and cannot tell a right answer from a wrong one.
"""

import sys
import tempfile
from pathlib import Path

from tests.conftest import SHARED
from tests.dump_site import REAL_STATUS, DumpSite
from tests.manual import outside_data
from tests.manual.examples import Terminal, agrees, examples_in


def refresh(page: Path, language: str, terminal: Terminal) -> None:
    text = page.read_text("utf-8")
    terminal.write_the_sample()
    results = [(example, terminal.run_example(example)) for example in examples_in(page, language)]
    for example, printed in reversed(results):  # From the end, so that the places of the others stay right.
        if not agrees(example, printed):
            print(f"{page}: {example.command} (status {printed.status})")
            text = text[: example.start] + "".join(f"{line}\n" for line in printed.lines) + text[example.end :]
    page.write_text(text, "utf-8")


def main() -> None:
    for page in map(Path, sys.argv[1:]):
        if any(examples_in(page, "console")):
            with tempfile.TemporaryDirectory() as folder:
                refresh(page, "console", Terminal(Path(folder)))
        if any(examples_in(page, "shell-session")):
            with tempfile.TemporaryDirectory() as folder, DumpSite((SHARED / REAL_STATUS).read_text()) as site:
                outside_data.lay_out(SHARED, site, Path(folder))
                refresh(page, "shell-session", Terminal(Path(folder), site.url))
                site.shutdown()


if __name__ == "__main__":
    main()
