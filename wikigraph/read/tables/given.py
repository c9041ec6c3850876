"""What a user can give as a table. This is apart from `inputs`, since the readers take a while to import."""

from typing import TYPE_CHECKING, TypeAlias

from minispark.fs import Paths

if TYPE_CHECKING:
    import pyarrow as pa

TableInput: TypeAlias = "Paths | pa.Table"


def is_table(given: object) -> bool:
    """Whether it is an Arrow table or can become one, as a DataFrame of pandas or Polars can."""
    return hasattr(given, "__arrow_c_stream__")
