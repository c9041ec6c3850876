"""Storage levels for `RDD.persist`."""

from dataclasses import astuple, dataclass
from typing import ClassVar


@dataclass(frozen=True, repr=False)
class StorageLevel:
    """Where a persisted partition may be kept. On one machine only `useDisk` and `useMemory` matter."""

    useDisk: bool
    useMemory: bool
    useOffHeap: bool = False
    deserialized: bool = False
    replication: int = 1

    NONE: ClassVar["StorageLevel"]
    DISK_ONLY: ClassVar["StorageLevel"]
    MEMORY_ONLY: ClassVar["StorageLevel"]
    MEMORY_AND_DISK: ClassVar["StorageLevel"]
    MEMORY_AND_DISK_DESER: ClassVar["StorageLevel"]
    DISK_ONLY_2: ClassVar["StorageLevel"]
    DISK_ONLY_3: ClassVar["StorageLevel"]
    MEMORY_ONLY_2: ClassVar["StorageLevel"]
    MEMORY_AND_DISK_2: ClassVar["StorageLevel"]
    OFF_HEAP: ClassVar["StorageLevel"]

    def __bool__(self) -> bool:
        return self.useDisk or self.useMemory

    def __repr__(self) -> str:
        return f"StorageLevel{astuple(self)}"

    def __str__(self) -> str:
        words = []
        if self.useDisk:
            words.append("Disk")
        if self.useMemory:
            words.append("Memory")
        if self.useOffHeap:
            words.append("OffHeap")
        words.append("Deserialized" if self.deserialized else "Serialized")
        words.append(f"{self.replication}x Replicated")
        return " ".join(words)


StorageLevel.NONE = StorageLevel(useDisk=False, useMemory=False)
StorageLevel.DISK_ONLY = StorageLevel(useDisk=True, useMemory=False)
StorageLevel.MEMORY_ONLY = StorageLevel(useDisk=False, useMemory=True)
StorageLevel.MEMORY_AND_DISK = StorageLevel(useDisk=True, useMemory=True)
StorageLevel.MEMORY_AND_DISK_DESER = StorageLevel(useDisk=True, useMemory=True, deserialized=True)
StorageLevel.DISK_ONLY_2 = StorageLevel(useDisk=True, useMemory=False, replication=2)
StorageLevel.DISK_ONLY_3 = StorageLevel(useDisk=True, useMemory=False, replication=3)
StorageLevel.MEMORY_ONLY_2 = StorageLevel(useDisk=False, useMemory=True, replication=2)
StorageLevel.MEMORY_AND_DISK_2 = StorageLevel(useDisk=True, useMemory=True, replication=2)
StorageLevel.OFF_HEAP = StorageLevel(useDisk=True, useMemory=True, useOffHeap=True)
