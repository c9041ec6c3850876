"""The rank filter in Spark Structured Streaming. Usage: RANKS_DIRECTORY OUT_DIRECTORY"""

import sys
import tempfile

from pyspark.sql import SparkSession

spark = SparkSession.builder.config("spark.ui.enabled", "false").config("spark.driver.host", "127.0.0.1").getOrCreate()
ranks = spark.readStream.csv(sys.argv[1], "title string, rank double", sep="\t", quote="")
writer = ranks.where("rank > 0.5 and not isnan(rank)").writeStream.format("csv").options(sep="\t", quote="")
with tempfile.TemporaryDirectory() as checkpoint:
    writer.start(sys.argv[2], checkpointLocation=checkpoint).awaitTermination()
