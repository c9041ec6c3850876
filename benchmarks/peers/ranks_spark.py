"""Ten rounds with Spark DataFrames, on integer ids. Usage: GRAPH.tsv OUT_DIRECTORY"""

import sys

from pyspark.sql import SparkSession
from pyspark.sql import functions as f

settings = {"spark.ui.enabled": "false", "spark.driver.memory": "6g", "spark.sql.shuffle.partitions": "4"}
spark = SparkSession.builder.master("local[*]").config(map=settings).getOrCreate()
rows = spark.read.csv(sys.argv[1], "source string, target string", sep="\t", quote="")
titles = rows.select(f.explode(f.array("source", "target")).alias("title")).distinct()
pages = titles.withColumn("id", f.monotonically_increasing_id()).localCheckpoint()
for end in ("source", "target"):
    numbered = f.broadcast(pages.toDF(end, f"{end}_id"))
    rows = rows.join(numbered, end).drop(end)
# Cached by target and joined with a broadcast, the links are never shuffled again.
links = rows.repartition("target_id").distinct().cache()
degrees = links.groupBy(f.col("source_id").alias("id")).count().cache()
got = degrees.select("id", f.lit(1.0).alias("got"))
rank = 0.15 + 0.85 * f.coalesce("got", f.lit(0.0))
for _ in range(10):
    shares = degrees.join(got, "id", "left").select(f.col("id").alias("source_id"), (rank / f.col("count")).alias("x"))
    sums = links.join(f.broadcast(shares), "source_id").groupBy("target_id").sum("x")
    got = sums.toDF("id", "got").localCheckpoint()
pages.join(got, "id", "left").select("title", rank).write.csv(sys.argv[2], sep="\t", quote="")
