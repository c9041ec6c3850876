"""A limit on the bytes kept in memory."""

import threading
from collections import Counter

from minispark.storage.sizes import Footprint


class Budget:
    """Thread-safe. A buffer that several blocks share is charged until the last of them is released."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.used = 0
        self._holders: Counter[int] = Counter()  # For each buffer's identity, the reservations that include it.
        self._lock = threading.Lock()

    def reserve(self, size: Footprint) -> bool:
        """Charge for `size` if it fits under the limit, and return whether it did."""
        with self._lock:
            cost = size.objects + sum(nbytes for key, nbytes in size.buffers.items() if key not in self._holders)
            if self.used + cost > self.limit:
                return False
            self.used += cost
            self._holders.update(size.buffers.keys())
            return True

    def release(self, size: Footprint) -> None:
        with self._lock:
            self.used -= size.objects
            for key, nbytes in size.buffers.items():
                self._holders[key] -= 1
                if not self._holders[key]:
                    del self._holders[key]
                    self.used -= nbytes
