"""Room on the disk."""

import shutil
from pathlib import Path

from humanize import naturalsize

from wikigraph.errors import OutputError


def check_room(directory: Path, needed: int) -> None:
    free = shutil.disk_usage(directory).free
    if needed > free:
        raise OutputError(
            f"the files need {naturalsize(needed)} more, and {directory} has room for {naturalsize(free)}. "
            "Make room, or write elsewhere."
        )
