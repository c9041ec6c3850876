"""The seam between the jobs and what runs them: minispark on this machine, or Apache Spark.

protocols   `Engine`, which is all that a job may ask of what runs it
choice      `open_engine`, which gives the engine that suits a context
local       the engine for minispark
spark/      the engine for Apache Spark. It is imported only when it is used
"""
