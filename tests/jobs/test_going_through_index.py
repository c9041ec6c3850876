"""The commands and the web app use only the public members of Index. import-linter sees imports, but not these."""

import ast
from pathlib import Path

import jobs
import wikigraph.web


def private_members_used(source):
    """Each `x._name` whose x is not the method's own object."""
    return [
        ast.unparse(node)
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Attribute)
        and node.attr.startswith("_")
        and not node.attr.endswith("__")
        and ast.unparse(node.value) != "self"
    ]


def test_no_private_member_of_another_object_is_used():
    assert private_members_used("self._wiki._store.pages") == ["self._wiki._store"]
    files = [path for package in (jobs, wikigraph.web) for path in Path(package.__file__).parent.rglob("*.py")]
    used = {member for path in files for member in private_members_used(path.read_bytes())}
    # These two are public, in spite of their names.
    assert {member for member in used if not member.endswith(("os._exit", "._asdict"))} == set()
