"""What import-linter cannot see."""

import ast
import importlib
import subprocess
import sys
from pathlib import Path

import wikigraph

PUBLIC = "minispark", "minispark.fs", "minispark.streaming"


def test_the_packages_depend_one_way():
    code = "import sys, minispark.streaming; assert 'wikigraph' not in sys.modules\n"
    code += "from wikigraph import *; assert 'jobs' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_wikigraph_uses_only_public_names_of_minispark():
    used = {
        (node.module, alias.name)
        for path in Path(wikigraph.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("minispark")
        for alias in node.names
    }
    public = {(module, name) for module in PUBLIC for name in importlib.import_module(module).__all__}
    assert used <= public
    assert {name for name in public if name[0] == "minispark.fs"} <= used
