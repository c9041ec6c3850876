"""A newcomer who searches for a class finds one."""

import ast
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_no_two_classes_share_a_name():
    names = Counter(
        node.name
        for package in ("jobs", "wikigraph", "minispark")
        for path in (ROOT / package).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ClassDef)
    )
    assert "Index" in names
    assert [name for name, count in names.items() if count > 1] == []
