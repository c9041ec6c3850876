"""Ten rounds with Spark DataFrames. Usage: GRAPH.tsv OUT_DIRECTORY"""

import sys

from pyspark.sql import SparkSession
from pyspark.sql import functions as f

settings = {"spark.ui.enabled": "false", "spark.driver.memory": "6g", "spark.sql.shuffle.partitions": "8"}
spark = SparkSession.builder.master("local[*]").config(map=settings).getOrCreate()
edges = spark.read.csv(sys.argv[1], "source string, target string", sep="\t", quote="").distinct()
links = edges.join(edges.groupBy("source").count(), "source").cache()
pages = links.select(f.col("source").alias("title")).union(links.select("target")).distinct().cache()
ranks = pages.withColumn("rank", f.lit(1.0))
for _ in range(10):
    shares = links.join(ranks, links.source == ranks.title)
    got = shares.groupBy(f.col("target").alias("title")).agg(f.sum(f.col("rank") / f.col("count")).alias("got"))
    rank = 0.15 + 0.85 * f.coalesce("got", f.lit(0.0))
    ranks = pages.join(got, "title", "left").select("title", rank.alias("rank")).localCheckpoint()
ranks.write.csv(sys.argv[2], sep="\t", quote="")
