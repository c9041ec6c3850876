"""How kernels are compiled and cached."""

import hashlib
import logging
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from numba.core import config, types
from numba.core.caching import (
    CompileResultCacheImpl,
    FunctionCache,
    IndexDataCacheFile,
    NullCache,
    UserWideCacheLocator,
)
from numba.core.registry import CPUDispatcher

from wikigraph.native.compilers import HelperCompiler, KernelCompiler

F = TypeVar("F", bound=Callable[..., Any])

# Without Numba's runtime there is no reference counting in the loops, and a cached kernel loads faster.
_OPTIONS = {"nopython": True, "nogil": True, "_nrt": False, "no_cfunc_wrapper": True, "error_model": "numpy"}
_IMPORT = re.compile(r"\nfrom (wikigraph\S*) import (\([^)]*\)|.*)")


def kernel(function: F) -> F:
    """A compiled function that Python calls. It is cached on disk."""
    dispatcher = _Dispatcher(function, targetoptions=dict(_OPTIONS), pipeline_class=KernelCompiler)
    try:
        dispatcher._cache = _Cache(function)
    except RuntimeError:  # Numba found no directory that it may write to.
        dispatcher._cache = _NoCache()
    return cast(F, dispatcher)


def helper(function: F) -> F:
    """A compiled function for kernels only, inlined into each."""
    options = {**_OPTIONS, "forceinline": True, "no_cpython_wrapper": True}
    return cast(F, _Dispatcher(function, targetoptions=options, pipeline_class=HelperCompiler))


def long_helper(function: F) -> F:
    """A helper that is called and not inlined, as each copy of it would take seconds to compile."""
    options = {**_OPTIONS, "no_cpython_wrapper": True}
    return cast(F, _Dispatcher(function, targetoptions=options, pipeline_class=HelperCompiler))


def is_missing_from_cache(function: Callable[..., Any]) -> bool:
    """Whether a kernel has a cache, and has not been saved there for any types of arguments."""
    dispatcher = cast(_Dispatcher, function)
    return isinstance(dispatcher._cache, _Cache) and not dispatcher._cache.has_any(dispatcher.targetctx.codegen())


class _Dispatcher(CPUDispatcher):
    def get_call_template(self, args: tuple[Any, ...], kws: dict[str, Any]) -> Any:
        # Numba would compile a helper once more for each constant that is passed to it.
        named = {name: types.unliteral(kind) for name, kind in kws.items()}
        return super().get_call_template(tuple(map(types.unliteral, args)), named)


class _ShippedLocator(UserWideCacheLocator):
    """Spark gives each job's executors the code in a new archive. Key its cache on the content, not the path."""

    def __init__(self, function: Any, file: str) -> None:
        super().__init__(function, file)
        self._digest = _sources_digest(function.__module__)

    def get_cache_path(self) -> str:
        parent = config.CACHE_DIR or Path(super().get_cache_path()).parent
        return str(Path(parent, f"wikigraph-{self._digest}"))

    def get_source_stamp(self) -> str:
        return self._digest

    @classmethod
    def from_function(cls, function: Any, file: str) -> Any:
        return cls(function, file) if not Path(file).exists() else None


class _CacheImpl(CompileResultCacheImpl):
    _locator_classes = (_ShippedLocator, *CompileResultCacheImpl._locator_classes)


class _CacheFiles(IndexDataCacheFile):
    """Numba numbers a kernel's files from 1, and lists each before it writes it. After a kill, or beside another
    process, the list could then lead to the code of an earlier version or of other types."""

    def save(self, key: tuple[Any, ...], data: Any) -> None:
        digest = hashlib.sha256(repr(key).encode()).digest()
        name = self._data_name(int.from_bytes(digest[:8]))
        self._save_data(name, data)
        self._save_index(self._load_index() | {key: name})


class _Cache(FunctionCache):
    _impl_class = _CacheImpl

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CacheFiles(self._cache_path, self._impl.filename_base, stamp)

    def _index_key(self, sig: Any, codegen: Any) -> tuple[Any, ...]:
        # Numba's own key misses an edit to a helper in another file, and whether bounds are checked.
        return *super()._index_key(sig, codegen), _sources_digest(self._py_func.__module__), bool(config.BOUNDSCHECK)

    def has_any(self, codegen: Any) -> bool:
        _, *wanted = self._index_key(None, codegen)
        with suppress(OSError, ImportError, AttributeError):
            return any(rest == wanted for _, *rest in self._cache_file._load_index())
        return False

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # The base class first imports all that the compiler can do, which takes longer than a small job.
        with self._guard_against_spurious_io_errors():
            try:
                if (compiled := self._load_overload(sig, target_context)) is not None:
                    return compiled
            except (ImportError, AttributeError):
                # An earlier version cached the kernel for a named tuple that has since been renamed or moved.
                self.flush()
        _announce_compiling()
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except OSError:
            _announce_no_cache()


class _NoCache(NullCache):
    def load_overload(self, sig: Any, target_context: Any) -> None:
        _announce_no_cache()


@cache
def _sources_digest(module: str) -> str:
    """A digest of a module and of all in this project that it imports, however indirectly."""
    digest, modules = hashlib.sha256(), [module]
    for name in modules:
        source, imported = _source_and_imports(name)
        digest.update(source)
        modules += [each for each in imported if each not in modules]
    return digest.hexdigest()[:24]


@cache
def _source_and_imports(module: str) -> tuple[bytes, list[str]]:
    loaded: Any = sys.modules[module]
    source = loaded.__loader__.get_data(loaded.__file__)  # Also from the archive that Spark's executors get.
    names = [
        name
        for parent, listed in _IMPORT.findall(source.decode())
        for name in (parent, *(f"{parent}.{word}" for word in re.findall(r"\w+", listed)))
    ]
    return source, [name for name in dict.fromkeys(names) if name in sys.modules]


@cache
def _announce_compiling() -> None:
    logging.getLogger(__name__).info("compiling kernels for this machine; later runs reuse them")


@cache
def _announce_no_cache() -> None:
    logging.getLogger(__name__).warning(
        "compiled kernels cannot be saved, so each run compiles them. Set NUMBA_CACHE_DIR to a directory with room"
    )
