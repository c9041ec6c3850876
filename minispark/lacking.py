"""What PySpark has and minispark does not, so that a program that needs it is told so."""

_NO_SQL = "minispark has only RDDs: no DataFrames, rows or SQL"
_REASONS = {
    "toDF": _NO_SQL,
    **dict.fromkeys(
        ["countApprox", "sumApprox", "meanApprox", "countApproxDistinct"], "on one machine, ask for the exact answer"
    ),
    **dict.fromkeys(
        [
            "saveAsSequenceFile",
            "saveAsHadoopFile",
            "saveAsHadoopDataset",
            "saveAsNewAPIHadoopFile",
            "saveAsNewAPIHadoopDataset",
            "hadoopFile",
            "hadoopRDD",
            "newAPIHadoopFile",
            "newAPIHadoopRDD",
            "_jsc",
            "_jvm",
        ],
        "there is no JVM, and so no Hadoop",
    ),
    **dict.fromkeys(
        [
            "setJobGroup",
            "cancelJobGroup",
            "cancelAllJobs",
            "setJobDescription",
            "setLocalProperty",
            "getLocalProperty",
            "statusTracker",
            "uiWebUrl",
            "barrier",
            "withResources",
            "getResourceProfile",
            "addArchive",
            "resources",
        ],
        "there is no cluster to manage",
    ),
}


def lacking(owner: str, name: str) -> AttributeError:
    if name in _REASONS:
        return AttributeError(f"minispark lacks PySpark's {owner}.{name}: {_REASONS[name]}")
    return AttributeError(f"{owner!r} object has no attribute {name!r}")


def no_sql(name: str) -> NotImplementedError:
    return NotImplementedError(f"{name} cannot be used: {_NO_SQL}. Use `spark.sparkContext`, or PySpark itself")
