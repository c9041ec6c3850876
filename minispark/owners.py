"""Temporary directories carry their owner's name, so that a later run can clear up after a killed process."""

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
    """Whether the process that made a name is still running.

    The answer is None if it cannot be known: the process is on another machine or cannot be inspected, or `owned_name`
    did not make the name.
    """
    import psutil  # It takes a tenth of a question's time to import.

    match = re.fullmatch(rf"{re.escape(prefix)}-{_host()}-(\d+)-[0-9a-f]{{8}}(\..*)?", name)
    if not match:
        return None
    try:
        return psutil.Process(int(match[1])).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
    except psutil.Error:
        return None


@cache
def _host() -> str:
    """A short code for this machine.

    Containers can share a host name and not their process ids, so on Linux the code covers the PID namespace too.
    """
    namespace = os.readlink(_PID_NAMESPACE) if os.path.islink(_PID_NAMESPACE) else ""
    return f"{zlib.crc32((socket.gethostname() + namespace).encode()):x}"
