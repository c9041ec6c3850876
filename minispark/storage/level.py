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

    def __bool__(self) -> bool:
        return self.useDisk or self.useMemory

    def __repr__(self) -> str:
        return f"StorageLevel{astuple(self)}"

    def __str__(self) -> str:
        places = "Disk " * self.useDisk + "Memory " * self.useMemory + "OffHeap " * self.useOffHeap
        return f"{places}{'Deserialized' if self.deserialized else 'Serialized'} {self.replication}x Replicated"


StorageLevel.NONE = StorageLevel(useDisk=False, useMemory=False)
StorageLevel.DISK_ONLY = StorageLevel(useDisk=True, useMemory=False)
StorageLevel.MEMORY_ONLY = StorageLevel(useDisk=False, useMemory=True)
StorageLevel.MEMORY_AND_DISK = StorageLevel(useDisk=True, useMemory=True)
StorageLevel.MEMORY_AND_DISK_DESER = StorageLevel(useDisk=True, useMemory=True, deserialized=True)
