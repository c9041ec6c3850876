"""There only to be imported: minispark has no SQL."""

from minispark.sql.absent import absent

__all__: list[str] = []
__getattr__ = absent
