"""Writing an RDD to files: as a result, or as a checkpoint that cuts its lineage."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import BinaryIO

from minispark.engine.lineage import Kind
from minispark.formats import pickles
from minispark.formats.commit import staged_parts
from minispark.formats.files import PathLike, codec
from minispark.rdd.core import Records
from minispark.rdd.sampling import Sampling

_CODECS = {"GzipCodec": ".gz", "BZip2Codec": ".bz2", "ZStandardCodec": ".zst"}
Writer = Callable[[Records, BinaryIO], None]


class Saving(Sampling):
    is_checkpointed = False
    _checkpoint_is_local = False
    _checkpoint_file: str | None = None

    def saveAsTextFile(self, path: PathLike, compressionCodecClass: str | None = None) -> None:
        """Write `part-00000` and on, a line a record, and then `_SUCCESS`.

        Unlike Spark, this replaces the parts of a directory that exists, and only once all new ones are whole.
        """
        suffix = _CODECS.get(compressionCodecClass.rpartition(".")[2]) if compressionCodecClass else ""
        if suffix is None:
            raise ValueError(f"the codecs are {', '.join(_CODECS)}, not {compressionCodecClass}")
        self._save(path, _write_lines, suffix)

    def saveAsPickleFile(self, path: PathLike, batchSize: int = 10) -> None:
        """Write parts that this engine's `pickleFile` reads. They are not Spark's SequenceFiles."""
        self._save(path, partial(pickles.write, batch_size=batchSize))

    def checkpoint(self) -> None:
        """At the next action that needs this RDD, save it under the checkpoint directory and forget its lineage."""
        if self.context.getCheckpointDir() is None:
            raise RuntimeError("call setCheckpointDir on the context first")
        self._request_checkpoint()

    def localCheckpoint(self) -> None:
        """As `checkpoint`, but among the scratch files."""
        self._checkpoint_is_local = True
        self._request_checkpoint()

    def isCheckpointed(self) -> bool:
        return self._checkpoint_file is not None

    def isLocallyCheckpointed(self) -> bool:
        return self._checkpoint_is_local

    def getCheckpointFile(self) -> str | None:
        return None if self._checkpoint_is_local else self._checkpoint_file

    def _request_checkpoint(self) -> None:
        if not self.is_checkpointed:
            self.is_checkpointed = True
            self.context._due_checkpoints[self._node] = self._write_checkpoint

    def _write_checkpoint(self) -> None:
        parent = self.context._scratch.made() if self._checkpoint_is_local else self.context.getCheckpointDir()
        directory = os.path.join(parent or "", f"rdd-{self.id()}-{os.urandom(4).hex()}")
        node = self._node
        node.splits = self._save(directory, pickles.write)
        node.name, node.kind, node.compute, node.parents, node.select = "checkpoint", Kind.READ, pickles.read, (), None
        self._checkpoint_file = directory

    def _save(self, path: PathLike, write: Writer, suffix: str = "") -> list[str]:
        directory = Path(os.fspath(path).removeprefix("file://")).absolute()
        with staged_parts(directory) as staged:
            names = self._narrow("save", partial(_write_part, staged, write, suffix), False).collect()
        return [str(directory / name) for name in names]


def _write_part(directory: Path, write: Writer, suffix: str, index: int, records: Records) -> list[str]:
    name, module = f"part-{index:05}{suffix}", codec(suffix)
    # Written under another name, so that an attempt which is cancelled or killed leaves no part.
    unfinished = directory / f".{os.urandom(8).hex()}"
    with (module.open if module else open)(unfinished, "wb") as file:
        write(records, file)
    unfinished.replace(directory / name)
    return [name]


def _write_lines(records: Records, file: BinaryIO) -> None:
    file.writelines((record if isinstance(record, bytes) else str(record).encode()) + b"\n" for record in records)
