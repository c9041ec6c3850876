"""Reading graphs and ranks: two-column tables in text, in Parquet or in memory."""
