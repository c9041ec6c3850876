"""Room on the disk."""

import shutil
from pathlib import Path

from wikigraph.errors import OutputError


def in_units(size: float) -> str:
    unit = next((k for k in (3, 2, 1) if size >= 1000**k), 0)
    return f"{size / 1000**unit:.1f} {' kMG'[unit]}B" if unit else f"{size:.0f} B"


def check_room(directory: Path, needed: int) -> None:
    if needed > (free := shutil.disk_usage(directory).free):
        raise OutputError(
            f"the files need {in_units(needed)} more, and {directory} has room for {in_units(free)}. "
            "Make room, or write elsewhere."
        )
