"""Micro-batches from a directory or a TCP socket, each an RDD that is handed to a function.

- `batch`: `Stream`, and the batches and chunks that every stream yields.
- `directory`: the stream of the files in a directory.
- `followed_file`: tells what is new in one of these files.
- `tcp`: the stream of the lines from a socket.
"""

from minispark.streaming.batch import Batch, Chunk, StreamError
from minispark.streaming.directory import DirectoryStream
from minispark.streaming.tcp import SocketStream

__all__ = ["Batch", "Chunk", "DirectoryStream", "SocketStream", "StreamError"]
