"""How many cores and how much memory this process may use."""

import math
import os
import re
from pathlib import Path

_CGROUP_ROOT = Path("/sys/fs/cgroup")
_OWN_CGROUPS = Path("/proc/self/cgroup")
_UNITS = {"": 1, "K": 1 << 10, "M": 1 << 20, "G": 1 << 30, "T": 1 << 40}


def parse_size(size: int | str) -> int:
    """Bytes in a size such as `512M`, `1.5G` or `5 GiB`. Units are powers of 1024."""
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?([KMGT]?)(?:I?B)?", str(size).strip().upper())
    count = int(float(match[1]) * _UNITS[match[2]]) if match else 0
    if count < 1:
        raise ValueError(f"{size!r} is not a size: write it as 512M or 5G")
    return count


def usable_cores() -> int:
    """The cores that the affinity mask and any container's CPU quota leave to this process."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quotas = _cgroup_numbers("", "cpu.max") + _cgroup_numbers("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us")
    return min([cores, *(math.ceil(quota / period) for quota, period in quotas)])


def usable_memory() -> int:
    """The machine's memory in bytes, or a container's limit where that is lower."""
    import psutil

    limits = _cgroup_numbers("", "memory.max") + _cgroup_numbers("memory", "memory.limit_in_bytes")
    return min([psutil.virtual_memory().total, *(limit for (limit,) in limits)])


def _cgroup_numbers(controller: str, *names: str) -> list[list[int]]:
    """The numbers in the named files of each enclosing cgroup that sets a limit. Outside Linux there are none.

    `controller` names a hierarchy of cgroups version 1, or is empty for version 2.
    """
    found = []
    for line in _read(_OWN_CGROUPS).splitlines():
        _, controllers, path = line.split(":", 2)
        if controller in controllers.split(","):
            own = Path(path.lstrip("/"))
            for group in (own, *own.parents):
                words = " ".join(_read(_CGROUP_ROOT / controller / group / name) for name in names).split()
                if words and all(word.isdigit() for word in words):
                    found.append([int(word) for word in words])
    return found


def _read(path: Path) -> str:
    try:
        return path.read_text()
    except OSError:
        return ""
