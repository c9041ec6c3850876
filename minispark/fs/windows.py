"""Where Windows' files differ from those of other systems. Its shell also leaves wildcards to `find_files`."""

import errno
import os
import re
import sys
import time

IS_WINDOWS = sys.platform == "win32"
_PATIENCE_SECONDS = 10.0
_PAUSE_SECONDS = 0.05


def replace(source: str, target: str) -> None:
    """`os.replace`, which on Windows fails for as long as a reader or a virus scanner has either file open."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            return os.replace(source, target)
        except PermissionError as error:
            if not IS_WINDOWS:
                raise
            if time.monotonic() > deadline:
                raise PermissionError(errno.EACCES, "another program has it open", target) from error
            time.sleep(_PAUSE_SECONDS)


def sync(path: str) -> None:
    """Wait until a file or a directory is on the disk. Windows syncs only files, and only those open for writing."""
    if IS_WINDOWS and os.path.isdir(path):
        return
    descriptor = os.open(path, os.O_RDWR if IS_WINDOWS else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # Some network and FUSE file systems cannot.
            raise
    finally:
        os.close(descriptor)


def is_closed_pipe(error: BaseException) -> bool:
    """Whether writing failed because the reader has gone, which on Windows is EINVAL."""
    is_einval = isinstance(error, OSError) and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (IS_WINDOWS and is_einval)


def without_slash_before_drive(path: str) -> str:
    return path[1:] if IS_WINDOWS and re.match(r"/[A-Za-z]:", path) else path
