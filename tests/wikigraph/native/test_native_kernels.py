import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba.core import config

from tests.reference import pieces
from wikigraph.native import jit
from wikigraph.native.arrays import padded
from wikigraph.native.utf8 import find_bad_utf8
from wikigraph.read.tables.line_kernels import count_lines


@given(
    st.integers(0, 70),
    pieces(
        b"a",
        *(bytes([b]) for b in b"\x80\x8f\x90\x9f\xa0\xbf\xc0\xc2\xe0\xed\xef\xf0\xf4\xf5"),
        "é€😀".encode(),
        most=6,
    ),
)
def test_bad_utf8_is_found_where_python_finds_it(lead, rest):
    data = b"x" * lead + rest + b"\n"
    found = find_bad_utf8(padded(data), len(data))
    try:
        data.decode()
    except UnicodeDecodeError as error:
        assert error.start <= found <= error.start + 3
    else:
        assert found == -1


@pytest.mark.skipif(not config.BOUNDSCHECK, reason="runs with NUMBA_BOUNDSCHECK=1")
def test_vector_loads_are_checked_too():
    with pytest.raises(IndexError):
        count_lines(np.zeros(63, np.uint8), 10)


def test_the_cache_key_covers_every_kernel_source(monkeypatch):
    def key():
        return count_lines._cache._index_key((), count_lines.targetctx.codegen())

    before = key()
    monkeypatch.setattr(jit, "_sources_digest", lambda _: "after an edit to a helper")
    assert key() != before


def test_the_digest_follows_imports_through_other_modules(monkeypatch):
    def digest(edited):
        monkeypatch.setattr(
            jit, "_source_and_imports", lambda name: (read(name)[0] + b"#" * (name == edited), read(name)[1])
        )
        return jit._sources_digest.__wrapped__("wikigraph.columns.exchange_kernels")

    read = jit._source_and_imports
    assert digest("wikigraph.native.simd") != digest(None) == digest("wikigraph.read.tables.line_kernels")


@pytest.mark.slow
def test_a_kernel_is_compiled_again_if_its_cached_types_are_gone(tmp_path):
    """That is so after an upgrade which renames a named tuple."""
    source = """
from typing import NamedTuple
from wikigraph.native.jit import kernel
class NAME(NamedTuple):
    count: int
@kernel
def doubled(given):
    return 2 * given.count
print(doubled(NAME(21)))
"""
    for name in ("Earlier", "Later"):
        (tmp_path / "upgraded.py").write_text(source.replace("NAME", name))
        command = [sys.executable, "-c", "import upgraded"]
        assert subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout == "42\n"


@pytest.mark.slow
@pytest.mark.parametrize("last_step", ["_save_data", "_save_index"])
def test_a_kill_while_a_kernel_is_saved_does_not_bring_back_its_earlier_version(tmp_path, last_step):
    def printed(added, before=""):
        source = f"from wikigraph.native.jit import kernel\n@kernel\ndef add(number):\n    return number + {added}\n"
        (tmp_path / "edited.py").write_text(source)
        os.utime(tmp_path / "edited.py", (added, added))
        command = [sys.executable, "-B", "-c", f"{before}import edited; print(edited.add(1))"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout

    killing = f"import os, numba.core.caching as c; c.IndexDataCacheFile.{last_step} = lambda *_: os._exit(9); "
    assert [printed(1), printed(1000, killing), printed(1000), printed(1000)] == ["2\n", "", "1001\n", "1001\n"]
