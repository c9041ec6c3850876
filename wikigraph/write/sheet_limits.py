"""What one sheet of Excel can hold."""

from wikigraph.errors import OutputError

# A sheet has 1,048,576 rows, and the header takes one.
MOST_ROWS = 1_048_575
MOST_COLUMNS = 16_384
# The most characters of one cell.
MOST_CHARACTERS = 32_767


def check_sheet_size(rows: int, columns: int = 1) -> None:
    """Raise OutputError unless a sheet can hold so many rows under its header."""
    if rows > MOST_ROWS:
        raise OutputError(
            f"a spreadsheet holds {MOST_ROWS:,} rows under its header, and there are more. "
            "Ask for fewer rows, or write CSV or Parquet."
        )
    if columns > MOST_COLUMNS:
        raise OutputError(f"a spreadsheet holds {MOST_COLUMNS:,} columns, and there are {columns:,}.")
