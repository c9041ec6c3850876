"""Temporary directories carry their owner's name, so that a later run can remove those of a process that was killed."""

import os
import re
import socket
import zlib
from functools import cache

_PID_NAMESPACE = "/proc/self/ns/pid"


def owned_name(prefix: str) -> str:
    """A new name that tells this machine and this process."""
    return f"{prefix}-{_host()}-{os.getpid()}-{os.urandom(4).hex()}"


def is_owned_name(name: str, prefix: str) -> bool:
    """Whether `owned_name` made the name, on any machine."""
    return bool(re.fullmatch(rf"{re.escape(prefix)}-[0-9a-f]+-\d+-[0-9a-f]{{8}}", name))


def owner_is_alive(name: str, prefix: str) -> bool | None:
    """None if that cannot be known, as of a process on another machine, or if `owned_name` did not make the name."""
    import psutil  # It takes a tenth of a question's time to import.

    match = re.fullmatch(rf"{re.escape(prefix)}-{_host()}-(\d+)-[0-9a-f]{{8}}(\..*)?", name)
    try:
        return match and psutil.Process(int(match[1])).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
    except psutil.Error:
        return None


@cache
def _host() -> str:
    """Containers can share a host name and not their process ids. On Linux, a namespace tells them apart."""
    namespace = os.readlink(_PID_NAMESPACE) if os.path.islink(_PID_NAMESPACE) else ""
    return f"{zlib.crc32((socket.gethostname() + namespace).encode()):x}"
