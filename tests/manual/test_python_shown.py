"""The manual's Python runs. In a `pycon` block, it also prints what is shown."""

import shutil
import subprocess
import sys

import pytest

from tests.manual.examples import ROOT, blocks_in, pages_with

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("page", pages_with("python"), ids=lambda page: page.name)
def test_programs(page, tmp_path):
    shutil.copy(ROOT / "README.md", tmp_path)
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    for program in blocks_in(page, "python"):
        subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)


@pytest.mark.parametrize("page", pages_with("pycon"), ids=lambda page: page.name)
def test_dialogues(page, tmp_path):
    """The blocks of one page are one dialogue."""
    (tmp_path / "dialogue.txt").write_text("\n".join(blocks_in(page, "pycon")), "utf-8")
    doctest = [sys.executable, "-m", "doctest", "-o", "ELLIPSIS", "-o", "NORMALIZE_WHITESPACE", "dialogue.txt"]
    subprocess.run(doctest, cwd=tmp_path, check=True)


def test_the_notebook(package):
    nbclient, nbformat, *_ = map(package, ["nbclient", "nbformat", "ipykernel", "igraph", "matplotlib", "pandas"])
    notebook = nbformat.read(ROOT / "docs/tour.ipynb", 4)
    nbclient.NotebookClient(notebook, timeout=300).execute()
    assert any("image/png" in output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", []))
