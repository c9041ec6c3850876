"""The output committer: files and directories of parts appear whole or not at all."""

import errno
import logging
import os
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

from minispark.fs.finding import REPLACING, SUCCESS, PathLike, is_any_tools_part, is_part, join
from minispark.fs.incoming import INCOMING, list_replaced, move_up
from minispark.fs.system import FileSystem, LocalFileSystem
from minispark.owners import is_owned_name, owned_name, owner_is_alive

log = logging.getLogger(__name__)

# A job writes its outputs in a hidden staging directory, whose name starts with this, beside their final places.
_STAGING = ".staged"
# A job that has this file in its staging directory is the only one that may write to the directory around it.
_CLAIM = ".claim"
# The parts that jobs here write as text. Parts under any other name are another tool's, and are never replaced.
_OWN_PART = re.compile(r"part-\d{5,}\.(tsv|csv|jsonl)")


@dataclass
class _Output:
    """What is written at the path `staged`, and is to appear at `target`. There are three kinds.

    A directory of parts has a `suffix` for them, and gets `_SUCCESS` if it is `finished`. A directory of named files
    has `owns`, the names of the earlier files to replace. A single file has neither a `suffix` nor `owns`.
    """

    staged: str
    target: str
    suffix: str | None = None
    finished: bool = True
    owns: Collection[str] | None = None


class _Rename(NamedTuple):
    staged: str
    target: str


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
        self._staging: dict[str, str] = {}  # For each output directory, the staging directory in it.
        self._created: list[str] = []  # The directories that this commit made, and removes again if they stay empty.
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
        staged = join(self._staging_in(os.path.dirname(target)), os.path.basename(path))
        self._outputs.append(_Output(staged, target))
        return staged

    def parts(self, directory: PathLike, suffix: str = "", *, finished: bool = True) -> str:
        """The path of a directory for the caller to make, and to write parts to.

        The parts are numbered anew, get `suffix`, and replace the parts in `directory`, whose other files stay.
        `_SUCCESS` is absent meanwhile, and is written last if `finished`.
        """
        target = self.claim_parts(directory, suffix)
        staged = join(self._staging_in(target), "parts")
        self._outputs.append(_Output(staged, target, suffix, finished))
        return staged

    def directory(self, path: PathLike, owns: Collection[str]) -> str:
        """The path of a directory for the caller to make and fill.

        Its files then replace, all at once, the files in `path` whose names are in `owns`. Any other file there stays,
        and it is an error if a new file has the same name. Read the result with `open_committed`.
        """
        target = self.claim(path)
        staged = join(self._staging_in(target), "files")
        self._outputs.append(_Output(staged, target, owns=owns))
        return staged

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
        """Move the outputs to their final names before the block ends: all so far, or only the one at `staged`."""
        chosen = [output for output in self._outputs if staged in (None, output.staged)]
        self._outputs = [output for output in self._outputs if output not in chosen]
        for output in chosen:
            if output.owns is not None:
                self._refuse_to_overwrite(output, output.owns)
                list_replaced(self._files, output.staged, output.owns)
        renames_by_output = [self._renames(output) for output in chosen]
        all_renames = [rename for renames in renames_by_output for rename in renames]
        for rename in all_renames:
            self._sync_with_contents(rename.staged)

        with_parts = [output for output in chosen if output.suffix is not None]
        steps: list[Callable[[], None]] = [partial(self._remove, output.target, SUCCESS) for output in with_parts]
        steps += [partial(self._rename, rename.staged, rename.target) for rename in all_renames]
        for output, renames in zip(chosen, renames_by_output, strict=True):
            steps.append(partial(self._finish, output, renames))
        for output in with_parts:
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

    def _renames(self, output: _Output) -> list[_Rename]:
        if output.owns is not None:
            return [_Rename(output.staged, join(output.target, INCOMING))]
        if output.suffix is None:
            return [_Rename(output.staged, output.target)]
        # Shorter names go first, so that part-100000 follows part-99999.
        written = sorted(filter(is_part, self._files.entries(output.staged)), key=lambda name: (len(name), name))
        return [
            _Rename(join(output.staged, name), join(output.target, f"part-{number:05}{output.suffix}"))
            for number, name in enumerate(written)
        ]

    def _sync_with_contents(self, path: str) -> None:
        """Sync a file, or a directory and the files in it."""
        if self._files.is_directory(path):
            for name in self._files.entries(path):
                self._files.sync(join(path, name))
        self._files.sync(path)

    def _mark(self, directory: str) -> None:
        """Tell readers, and jobs on other machines, that the parts are being swapped."""
        own = owned_name(REPLACING)
        self._files.create(join(directory, own)).close()
        for name in self._files.entries(directory):
            if name.startswith(REPLACING) and name != own and owner_is_alive(name, REPLACING) is not False:
                self._files.remove(join(directory, own))
                raise OSError(errno.EBUSY, f"another job is replacing its parts; if none is, remove {name}", directory)

    def _finish(self, output: _Output, renames: list[_Rename]) -> None:
        """Complete an output whose renames are done."""
        if output.owns is not None:
            self._finish_directory(output.target)
        elif output.suffix is not None:
            self._finish_parts(output, output.suffix, renames)
        else:
            self._files.sync(os.path.dirname(output.target))

    def _finish_directory(self, directory: str) -> None:
        self._files.sync(directory)
        try:
            move_up(self._files, directory)
        except PermissionError as error:
            # Windows removes no file that is open. Readers find the new files all the same.
            log.warning(
                "%s is in use, so the new files stay in %s until the next job that writes there",
                error.filename,
                join(directory, INCOMING),
            )

    def _finish_parts(self, output: _Output, suffix: str, renames: list[_Rename]) -> None:
        new_parts = {os.path.basename(rename.target) for rename in renames}
        self._remove_parts(output.target, suffix, keep=new_parts)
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
        """This commit's staging directory in `directory`. The first call makes both, and clears up after dead jobs."""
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
    """Run all the steps, and only then raise any Ctrl-C or exit that came meanwhile.

    A step that is interrupted is run again, so each step must be safe to repeat.
    """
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
