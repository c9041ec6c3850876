"""All that is particular to Apache Spark: its session, its files through Hadoop, and its errors."""
