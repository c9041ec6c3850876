"""The simple rules with Spark's XML source. Usage: DUMP.xml OUT_DIRECTORY"""

import sys

from pyspark.sql import SparkSession
from pyspark.sql import functions as f

LINK = r"\[\[(?!\[)([^\[\]]*+(?:(?:\[(?!\[)|\](?!\]))[^\[\]]*+)*+)\]\]"

spark = (
    SparkSession.builder.master("local[*]")
    .config(map={"spark.ui.enabled": "false", "spark.driver.memory": "6g"})
    .getOrCreate()
)
pages = (
    spark.read.format("xml")
    .option("rowTag", "page")
    .schema("title string, revision struct<text: string>")
    .load(sys.argv[1])
)
links = pages.select(
    f.lower("title").alias("source"), f.explode(f.regexp_extract_all("revision.text", f.lit(LINK))).alias("link")
)
links = links.select("source", f.lower(f.btrim(f.substring_index("link", "|", 1), f.lit(" \t\r\n"))).alias("target"))
is_allowed = ~links.target.contains(":") | links.target.startswith("category:")
kept = links.where((links.target != "") & ~links.target.rlike("[#\t\r\n]") & is_allowed)
kept.select(f.concat_ws("\t", "source", "target")).write.text(sys.argv[2])
