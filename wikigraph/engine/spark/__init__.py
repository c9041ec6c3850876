"""All that is particular to Apache Spark.

engine      `SparkEngine`
session     starts a context, ships this project to the executors, and explains Spark's errors
hadoop      the file system for URLs
reading     has Spark's tasks read a file at a URL
writing     has Spark's tasks write a result
streaming   `watch` as a Structured Streaming query
daemon      starts Python workers with Numba already loaded
"""
