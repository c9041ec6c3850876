"""Micro-batches from a directory or a TCP socket, each an RDD that is handed to a function."""

from minispark.streaming.batch import Batch, Chunk, StreamError
from minispark.streaming.directory import DirectoryStream
from minispark.streaming.tcp import SocketStream

__all__ = ["Batch", "Chunk", "DirectoryStream", "SocketStream", "StreamError"]
