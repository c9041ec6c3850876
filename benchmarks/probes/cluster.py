"""Ten rounds of PageRank on the loopback cluster, with one thing changed at a time."""

import hashlib
import os
import subprocess
import sys
import tempfile
import threading
import time

from tools.local_cluster import LocalCluster

# Name, workers, block size in MB, replication, and whether a worker and a DataNode are killed halfway.
SETUPS = [
    ("two workers, 128 MB blocks, replication 2", 2, 128, 2, False),
    ("one worker", 1, 128, 2, False),
    ("4 MB blocks", 2, 4, 2, False),
    ("replication 1", 2, 128, 1, False),
    ("a worker and a DataNode killed halfway", 2, 128, 2, True),
]


def report_cluster(graph):
    print("| Set-up | Seconds |\n| --- | --- |")
    times, answers = [], set()
    with tempfile.TemporaryDirectory() as directory, LocalCluster(directory) as cluster:
        for k, (name, workers, megabytes, replication, kills) in enumerate(SETUPS):
            hdfs = [f"dfs.blocksize={megabytes << 20}", f"dfs.replication={replication}"]
            cluster.dfs(*(f"-D{setting}" for setting in hdfs), "-put", graph, f"/graph{k}.tsv")
            command = [
                sys.executable,
                "-m",
                "jobs.pagerank",
                f"{cluster.hdfs}/graph{k}.tsv",
                "-o",
                f"{cluster.hdfs}/out{k}",
            ]
            command += ["--master", cluster.master, "--workers", str(workers), "--conf", "spark.ui.enabled=false"]
            command += [f"--conf=spark.hadoop.{setting}" for setting in hdfs]
            if kills:
                threading.Timer(times[0] / 2, lambda: [cluster.kill(each) for each in ("worker1", "datanode1")]).start()
            start = time.perf_counter()
            done = subprocess.run(
                command, env=os.environ | cluster.environment, capture_output=True, text=True, check=False
            )
            times.append(time.perf_counter() - start)
            if done.returncode:
                sys.exit(done.stderr)
            print(f"| {name} | {times[-1]:.0f} |", flush=True)
            answers.add(hashlib.sha256(cluster.dfs("-cat", f"/out{k}/part-*")).digest())
    if len(answers) > 1:
        sys.exit("the set-ups disagree")
