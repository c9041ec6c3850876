"""Running another program on a partition."""

import os
import shlex
import subprocess
import threading
from contextlib import suppress

from minispark.engine.task import current_task
from minispark.operators import Records
from minispark.storage.blocks import read_parts


def piped(records: Records, command: str, env: dict[str, str], *, check: bool) -> Records:
    """The lines that `command` prints when it is fed the records, one on a line."""
    # The records are stored first, so that the steps that make them run in the task's thread and not in the feeder.
    task = current_task()
    parts = task.temporary(task.workspace.writer().write(records)).parts()
    process = subprocess.Popen(
        shlex.split(command), env=os.environ | env, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    stdin, stdout = process.stdin, process.stdout
    assert stdin and stdout
    errors: list[Exception] = []

    def feed() -> None:
        try:
            with suppress(BrokenPipeError), stdin:
                stdin.writelines(str(record).rstrip("\n").encode() + b"\n" for record in read_parts(parts))
        except Exception as error:
            errors.append(error)

    feeder = threading.Thread(target=feed, name="minispark-pipe", daemon=True)
    feeder.start()
    try:
        for line in stdout:
            task.check_cancelled()
            yield line.rstrip(b"\r\n").decode()
        process.wait()
    finally:
        process.kill()
        process.wait()
        feeder.join()
        stdout.close()
    if errors:
        raise errors[0]
    if check and process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
