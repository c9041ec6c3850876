"""Reads a .7z archive through the installed 7-Zip."""

import io
import re
import shutil
import subprocess
from typing import cast

from wikigraph.errors import InputError
from wikigraph.io.streams import WritableBuffer

_PROGRAMS = "7z", "7zz", "7za", "7zr"
# Without `-p` an encrypted archive would ask for its password, and with `-spd` a name is no pattern.
_SWITCHES = "-p", "-spd", "-sccUTF-8"


def open_seven_zip(name: str, path: str) -> io.RawIOBase:
    """The archive's only file; or of several, as in wikiteam's archives, the only one of XML."""
    program = _installed_program(name)
    command = [program, "e", "-so", *_SWITCHES, "--", path]
    members = _members(name, program, path)
    if len(members) > 1:
        command.append(_only_xml(name, members))
    process = subprocess.Popen(
        command, bufsize=0, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    return _SevenZipOutput(name, process)


def _installed_program(name: str) -> str:
    for program in _PROGRAMS:
        if path := shutil.which(program):
            return path
    raise InputError(f"{name} is a .7z archive. Install 7-Zip, so that `7z` is on PATH, or unpack it first.")


def _members(name: str, program: str, path: str) -> list[str]:
    """The names of the archive's files that are not empty."""
    command = [program, "l", "-slt", *_SWITCHES, "--", path]
    listing = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    if listing.returncode:
        raise _damaged(name)
    text = listing.stdout.decode("utf-8", "replace").replace("\r", "")
    _, _, entries = text.partition("\n----------\n")
    return re.findall(r"^Path = (.*)\nSize = [1-9]", entries, re.MULTILINE)


def _only_xml(name: str, members: list[str]) -> str:
    xml = [member for member in members if member.lower().endswith(".xml")]
    if len(xml) != 1:
        raise InputError(
            f"{name} holds {len(members)} files, such as {', '.join(members[:3])}. Unpack the one to read."
        )
    return xml[0]


def _damaged(name: str) -> InputError:
    return InputError(f"{name} is a .7z archive that is damaged, unfinished or encrypted. Fetch it again.")


class _SevenZipOutput(io.RawIOBase):
    """What a running 7-Zip writes. Closing it ends the process."""

    def __init__(self, name: str, process: "subprocess.Popen[bytes]") -> None:
        self._name = name
        self._process = process
        self._output = cast(io.FileIO, process.stdout)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: WritableBuffer) -> int:
        count = self._output.readinto(buffer)
        if not count and self._process.wait():
            raise _damaged(self._name)
        return count or 0

    def close(self) -> None:
        if not self.closed:
            with self._process:
                self._process.kill()
        super().close()
