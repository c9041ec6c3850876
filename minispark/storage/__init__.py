"""Where records are kept: in memory up to a budget, and in scratch files past it.

- `blocks`: writes and reads a block, the stored form of a cached partition or of a map task's shuffle output.
- `frames`: how the records of a block lie in a scratch file.
- `store`: the scheduler's index of the blocks.
- `level`: PySpark's `StorageLevel`, which says where a cached partition may be kept.
- `sizes`: estimates the memory that records hold.
- `budget`: counts that memory against a limit.
- `heap`: uses freed memory again, or gives it back to the system.
- `scratch`: the directory for data that does not fit.
- `shelf`: keeps the driver's own values in the same way, outside any RDD.
"""
