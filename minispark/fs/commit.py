"""The output committer: files and directories of parts appear whole or not at all."""

import errno
import logging
import os
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Self

from minispark.fs.finding import REPLACING, SUCCESS, PathLike, is_any_tools_part, is_part, join
from minispark.fs.incoming import INCOMING, list_replaced, move_up
from minispark.fs.system import FileSystem, LocalFileSystem
from minispark.owners import is_owned_name, owned_name, owner_is_alive

log = logging.getLogger(__name__)

_STAGING, _CLAIM = ".staged", ".claim"
# The parts that jobs here write as text. Parts under any other name are another tool's, and are never replaced.
_OWN_PART = re.compile(r"part-\d{5,}\.(tsv|csv|jsonl)")


@dataclass
class _Output:
    """One file; or parts, which have a `suffix`; or the files of a directory, which replace those that it `owns`."""

    staged: str
    target: str
    suffix: str | None = None
    finished: bool = True
    owns: Collection[str] | None = None


class Commit:
    """Gives out hidden paths to write to. If its `with` block ends without an error, they all get their names.

    >>> import os, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     with Commit() as commit, open(commit.file(f"{folder}/a.txt"), "w"):
    ...         print(os.path.exists(f"{folder}/a.txt"))
    ...     print(os.listdir(folder))
    False
    ['a.txt']
    """

    def __init__(self, files: FileSystem | None = None) -> None:
        self._files = files or LocalFileSystem()
        self._staging: dict[str, str] = {}
        self._created: list[str] = []
        self._claimed: set[str] = set()
        self._outputs: list[_Output] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if not failure:
                self.publish()
        finally:
            for staging in self._staging.values():
                self._files.remove(staging)
            with suppress(OSError):
                for directory in sorted(self._created, key=len, reverse=True):
                    if not self._files.entries(directory):
                        self._files.remove(directory)

    def file(self, path: PathLike) -> str:
        """Where to write what becomes `path`: a file of that name in a hidden directory."""
        target = self._files.resolve(os.fspath(path))
        self._outputs.append(_Output(join(self._staging_in(os.path.dirname(target)), os.path.basename(path)), target))
        return self._outputs[-1].staged

    def parts(self, directory: PathLike, suffix: str = "", *, finished: bool = True) -> str:
        """A directory to make, and to write parts to. Numbered anew, and with `suffix`, they replace the parts in
        `directory`, whose other files stay. `_SUCCESS` is absent meanwhile, and comes last if `finished`."""
        target = self.claim_parts(directory, suffix)
        self._outputs.append(_Output(join(self._staging_in(target), "parts"), target, suffix, finished))
        return self._outputs[-1].staged

    def directory(self, path: PathLike, owns: Collection[str]) -> str:
        """A directory to make and fill. Its files then replace, all at once, the files in `path` whose names it
        `owns`. Any other file there stays, and it is an error if a new file has its name. Read the result with
        `open_committed`."""
        target = self.claim(path)
        self._outputs.append(_Output(join(self._staging_in(target), "files"), target, owns=owns))
        return self._outputs[-1].staged

    def claim(self, directory: PathLike) -> str:
        """Be the one job that writes to a directory, until the block ends; or raise if another on this machine is."""
        directory = self._files.resolve(os.fspath(directory))
        if directory in self._claimed:
            return directory
        own = self._staging_in(directory)
        self._files.create(join(own, _CLAIM)).close()
        for name in self._files.entries(directory):
            staging = join(directory, name)
            if staging != own and owner_is_alive(name, _STAGING) and self._files.status(join(staging, _CLAIM)):
                raise OSError(errno.EBUSY, f"another job is writing to it (in {name})", directory)
        self._claimed.add(directory)
        move_up(self._files, directory)  # A job that was killed may have left files to move.
        return directory

    def claim_parts(self, directory: PathLike, suffix: str = ".tsv") -> str:
        """As `claim`, but also raise if the directory has parts that another tool wrote."""
        directory = self.claim(directory)
        entries = self._files.entries(directory)
        if foreign := sorted(filter(is_any_tools_part, entries.keys() - _left_by_a_job(entries, suffix))):
            raise OSError(errno.ENOTEMPTY, f"it holds another tool's parts, such as {foreign[0]}", directory)
        return directory

    def publish(self, staged: str | None = None) -> None:
        """Give its name now to all that has been written so far, or to one `staged` path."""
        chosen = [output for output in self._outputs if staged in (None, output.staged)]
        self._outputs = [output for output in self._outputs if output not in chosen]
        for output in chosen:
            if output.owns is not None:
                self._refuse_to_overwrite(output, output.owns)
                list_replaced(self._files, output.staged, output.owns)
        moves = [self._moves(output) for output in chosen]
        for source, _ in (move for each in moves for move in each):
            for name in self._files.entries(source) if self._files.is_directory(source) else ():
                self._files.sync(join(source, name))
            self._files.sync(source)
        directories = [output for output in chosen if output.suffix is not None]
        steps: list[Callable[[], None]] = [partial(self._remove, each.target, SUCCESS) for each in directories]
        steps += [partial(self._rename, *move) for each in moves for move in each]
        steps += [partial(self._finish, *pair) for pair in zip(chosen, moves, strict=True)]
        for output in directories:
            self._mark(output.target)
        _run_to_the_end(steps)
        for directory in self._created:
            self._files.sync(os.path.dirname(directory))
        self._created.clear()

    def remove_parts(self, directory: PathLike, keep: Collection[str] = (), *, suffix: str = ".tsv") -> None:
        """At once, take `_SUCCESS` and the parts out of a directory, which is claimed."""
        self._remove_parts(self.claim_parts(directory, suffix), suffix, keep)

    def _remove_parts(self, directory: str, suffix: str, keep: Collection[str]) -> None:
        self._remove(directory, SUCCESS)
        names = self._files.entries(directory)
        parts = [name for name, is_file in names.items() if is_file and _is_own_part(name, suffix)]
        marks = [name for name in names if is_owned_name(name, REPLACING)]
        # Part 0 goes last, because `_left_by_a_job` looks for it if this job is killed now.
        for name in sorted(parts, reverse=True) + marks:
            if name not in keep:
                self._remove(directory, name)

    def _refuse_to_overwrite(self, output: _Output, owns: Collection[str]) -> None:
        others = self._files.entries(output.target).keys() - set(owns)
        if taken := sorted(others.intersection(self._files.entries(output.staged))):
            raise OSError(errno.ENOTEMPTY, f"it holds a {taken[0]} that this job did not write", output.target)

    def _moves(self, output: _Output) -> list[tuple[str, str]]:
        if output.owns is not None:
            return [(output.staged, join(output.target, INCOMING))]
        if output.suffix is None:
            return [(output.staged, output.target)]
        written = sorted(filter(is_part, self._files.entries(output.staged)), key=lambda name: (len(name), name))
        return [
            (join(output.staged, name), join(output.target, f"part-{k:05}{output.suffix}"))
            for k, name in enumerate(written)
        ]

    def _mark(self, directory: str) -> None:
        """Tell readers, and jobs on other machines, that the parts are being swapped."""
        self._files.create(join(directory, own := owned_name(REPLACING))).close()
        for name in self._files.entries(directory):
            if name.startswith(REPLACING) and name != own and owner_is_alive(name, REPLACING) is not False:
                self._files.remove(join(directory, own))
                raise OSError(errno.EBUSY, f"another job is replacing its parts; if none is, remove {name}", directory)

    def _finish(self, output: _Output, moves: list[tuple[str, str]]) -> None:
        if output.owns is not None:
            self._files.sync(output.target)
            try:
                move_up(self._files, output.target)
            except PermissionError as error:
                # Windows removes no file that is open. Readers find the new files all the same.
                log.warning(
                    "%s is in use, so the new files stay in %s until the next job that writes there",
                    error.filename,
                    join(output.target, INCOMING),
                )
            return
        if output.suffix is None:
            self._files.sync(os.path.dirname(output.target))
            return
        self._remove_parts(output.target, output.suffix, keep={os.path.basename(target) for _, target in moves})
        self._files.remove(output.staged)
        self._files.sync(output.target)
        if output.finished:
            self._files.create(join(output.target, SUCCESS)).close()
            self._files.sync(output.target)

    def _rename(self, staged: str, target: str) -> None:
        if self._files.status(staged):
            self._remove_checksum(*os.path.split(target))
            self._files.replace(staged, target)

    def _remove(self, directory: str, name: str) -> None:
        self._files.remove(join(directory, name))
        self._remove_checksum(directory, name)

    def _remove_checksum(self, directory: str, name: str) -> None:
        """Hadoop refuses to read a file beside a stale checksum."""
        with suppress(OSError):  # Such as a name that is too long to have one.
            self._files.remove(join(directory, f".{name}.crc"))

    def _staging_in(self, directory: str) -> str:
        if directory not in self._staging:
            missing = directory
            while not self._files.status(missing) and missing not in self._created:
                self._created.append(missing)
                missing = os.path.dirname(missing)
            self._files.make_directory(directory)
            for name in self._files.entries(directory):
                if name.startswith(_STAGING) and owner_is_alive(name, _STAGING) is False:
                    self._files.remove(join(directory, name))
            self._staging[directory] = join(directory, owned_name(_STAGING))
            self._files.make_directory(self._staging[directory])
        return self._staging[directory]


def _is_own_part(name: str, suffix: str) -> bool:
    """Whether a job that writes parts with this suffix may replace the file."""
    return bool(_OWN_PART.fullmatch(name) or re.fullmatch(rf"part-\d{{5,}}{re.escape(suffix)}", name))


def _left_by_a_job(entries: dict[str, bool], suffix: str) -> set[str]:
    """The parts among a directory's entries that an earlier job here may have written.

    A job writes one format. It writes part 0 first, and removes it last. Parts of another format than `suffix` count
    only if their job finished.
    """
    alike = {name for name, is_file in entries.items() if is_file and _is_own_part(name, suffix)}
    if any(is_owned_name(name, REPLACING) for name in entries):  # A swap was cut short, and left some of each run.
        return alike
    of_this_format = {name for name in alike if name.endswith(suffix)}
    if SUCCESS not in entries:
        return of_this_format if f"part-00000{suffix}" in of_this_format else set()
    formats = {os.path.splitext(name)[1] for name in alike}
    return alike if len(formats) == 1 else of_this_format


def _run_to_the_end(steps: list[Callable[[], None]]) -> None:
    """Ctrl-C or a signal between two renames waits until all are done. Each step may be run twice."""
    interruption = None
    steps.reverse()
    while steps:
        try:
            steps[-1]()
            steps.pop()
        except (KeyboardInterrupt, SystemExit) as caught:
            interruption = caught
    if interruption:
        raise interruption
