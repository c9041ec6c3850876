"""Writing an RDD to files: as a result, or as a checkpoint that cuts its lineage."""

import errno
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import BinaryIO

from minispark.engine.driver import Driver
from minispark.engine.lineage import Kind, Node
from minispark.formats import pickles
from minispark.fs import Commit, PathLike, codec
from minispark.fs.finding import local_path
from minispark.operators import Records
from minispark.operators.dependencies import one_to_one

_CODECS = {"GzipCodec": ".gz", "BZip2Codec": ".bz2", "ZStandardCodec": ".zst"}
Writer = Callable[[Records, BinaryIO], None]


def save(driver: Driver, node: Node, path: PathLike, write: Writer, suffix: str = "") -> list[str]:
    """Write a part for each partition, and return their paths."""
    directory = Path(local_path(path)).absolute()
    if directory.exists():
        raise FileExistsError(errno.EEXIST, "the output directory already exists", str(directory))
    with Commit() as commit:
        staged = Path(commit.parts(directory, suffix))
        staged.mkdir()
        writing = one_to_one("save", (node,), partial(_write_part, staged, write, suffix), Kind.MAP, keeps_keys=False)
        return [str(directory / name) for name in driver.run(writing, iter)]


def write_checkpoint(driver: Driver, node: Node, parent: str) -> str:
    """Save a node in a new directory, which is returned, and make it read from there."""
    directory = os.path.join(parent, f"rdd-{node.id}-{os.urandom(4).hex()}")
    node.splits = save(driver, node, directory, pickles.write)
    node.name = "checkpoint"
    node.kind = Kind.READ
    node.compute = pickles.read
    node.parents = ()
    node.select = None
    return directory


def codec_suffix(hadoop_class: str | None) -> str:
    """The file suffix for the name of a Hadoop codec's class, with or without its package."""
    if not hadoop_class:
        return ""
    suffix = _CODECS.get(hadoop_class.split(".")[-1])
    if suffix is None:
        raise ValueError(f"the codecs are {', '.join(_CODECS)}, not {hadoop_class}")
    return suffix


def _write_part(directory: Path, write: Writer, suffix: str, index: int, records: Records) -> list[str]:
    name = f"part-{index:05}{suffix}"
    module = codec(suffix)
    open_part = module.open if module else open
    # Written under another name, so that an attempt which is cancelled or killed leaves no part.
    unfinished = directory / f".{os.urandom(8).hex()}"
    with open_part(unfinished, "wb") as file:
        write(records, file)
    unfinished.replace(directory / name)
    return [name]


def write_lines(records: Records, file: BinaryIO) -> None:
    file.writelines((record if isinstance(record, bytes) else str(record).encode()) + b"\n" for record in records)
