"""Reads a .7z archive through the installed 7-Zip."""

import io
import re
import shutil
import subprocess
from typing import Any

from wikigraph.errors import InputError

# Without `-p` an encrypted archive would ask for its password, and with `-spd` a name is no pattern.
_SWITCHES = "-p", "-spd", "-sccUTF-8"


class SevenZipReader(io.RawIOBase):
    """The archive's only file; or of several, as in wikiteam's archives, the only one of XML."""

    _process: "subprocess.Popen[bytes] | None" = None

    def __init__(self, name: str, path: str) -> None:
        self._name = name
        if not (program := next(filter(None, map(shutil.which, ("7z", "7zz", "7za", "7zr"))), None)):
            raise InputError(f"{name} is a .7z archive. Install 7-Zip, so that `7z` is on PATH, or unpack it first.")
        listing = subprocess.run(
            [program, "l", "-slt", *_SWITCHES, "--", path], stdin=subprocess.DEVNULL, capture_output=True
        )
        if listing.returncode:
            raise self._damaged()
        entries = listing.stdout.decode("utf-8", "replace").replace("\r", "").partition("\n----------\n")[2]
        members = re.findall(r"^Path = (.*)\nSize = [1-9]", entries, re.MULTILINE)
        chosen = members if len(members) < 2 else [member for member in members if member.lower().endswith(".xml")]
        if len(members) > 1 and len(chosen) != 1:
            raise InputError(
                f"{name} holds {len(members)} files, such as {', '.join(members[:3])}. Unpack the one to read."
            )
        command = [program, "e", "-so", *_SWITCHES, "--", path, *chosen * (len(members) > 1)]
        self._process = subprocess.Popen(
            command, bufsize=0, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        assert self._process
        count = self._process.stdout.readinto(buffer)  # type: ignore[union-attr]
        if not count and self._process.wait():
            raise self._damaged()
        return count

    def close(self) -> None:
        if self._process:
            with self._process:
                self._process.kill()
        self._process = None
        super().close()

    def _damaged(self) -> InputError:
        return InputError(f"{self._name} is a .7z archive that is damaged, unfinished or encrypted. Fetch it again.")
