"""The seam between the jobs and what runs them: minispark on this machine, or Apache Spark."""
