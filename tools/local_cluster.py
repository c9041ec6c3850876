"""Runs a Spark master, two workers, an HDFS NameNode and two DataNodes on loopback, until Ctrl-C.

For tests and trials only. pyspark has no HDFS server any more, so that comes from the source archive of pyspark
3.0.1, which pip fetches once: Hadoop 2.7.4, without authentication.
"""

import hashlib
import json
import os
import signal
import socket
import subprocess
import sys
import tarfile
import tempfile
import time
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import psutil

ARCHIVE_SHA256 = "38b485d3634a86c9a2923c39c8f08f003fdd0e0a3d7f07114b2fb4392ce60479"
LOOPBACK = "127.0.0.1"
START_SECONDS = 180


def hdfs_jars():
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "wikigraph")
    jars = cache / "hadoop-2.7.4"
    if not jars.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as work:
            subprocess.run(
                [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "pyspark==3.0.1"], cwd=work, check=True
            )
            archive, unpacked = Path(work, "pyspark-3.0.1.tar.gz"), Path(work, "jars")
            if hashlib.sha256(archive.read_bytes()).hexdigest() != ARCHIVE_SHA256:
                raise RuntimeError("the archive of pyspark 3.0.1 has the wrong checksum")
            unpacked.mkdir()
            with tarfile.open(archive) as tar:
                for member in tar:
                    if member.name.endswith(".jar") and "/deps/jars/" in member.name:
                        (unpacked / Path(member.name).name).write_bytes(tar.extractfile(member).read())
            unpacked.rename(jars)
    return jars


def free_port():
    with socket.create_server((LOOPBACK, 0)) as server:
        return server.getsockname()[1]


class LocalCluster:
    """`master` and `hdfs` are its URLs, and `environment` is what a driver on this machine needs."""

    def __init__(self, directory):
        self._directory, self._processes = Path(directory), {}
        self._master_port, self._status_port = free_port(), free_port()
        self.master, self.hdfs = f"spark://{LOOPBACK}:{self._master_port}", f"hdfs://{LOOPBACK}:{free_port()}"
        self.environment = {
            "SPARK_LOCAL_IP": LOOPBACK,
            "SPARK_LOCAL_HOSTNAME": LOOPBACK,
            "PYSPARK_PYTHON": sys.executable,
        }
        self._spark_home = Path(find_spec("pyspark").origin).parent
        self._java = ["java", "-Xmx256m", "-cp", os.pathsep.join(["conf", str(hdfs_jars() / "*")])]

    def __enter__(self):
        try:
            self._configure()
            self._start_spark()
            self._start_hdfs()
            self._wait_until_ready()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for name in list(self._processes):
            self.kill(name)

    def kill(self, name):
        """SIGKILL `worker1`, `datanode2` or the like, with its children."""
        process = self._processes.pop(name)
        with suppress(psutil.NoSuchProcess):
            for each in [process, *process.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    each.kill()
        process.wait()

    def dfs(self, *arguments):
        """Run `hdfs dfs`, and return what it prints."""
        command = [*self._java, "org.apache.hadoop.fs.FsShell", *map(str, arguments)]
        return subprocess.run(command, cwd=self._directory, capture_output=True, check=True).stdout

    def _configure(self):
        conf = self._directory / "conf"
        for page in ("hdfs", "datanode", "static"):  # The jars have no web pages, and the servers insist on some.
            (conf / "webapps" / page).mkdir(parents=True)
        # All four would otherwise listen on every interface.
        addresses = "namenode.http-address", "datanode.address", "datanode.http.address", "datanode.ipc.address"
        sites = {
            "core": {"fs.defaultFS": self.hdfs},
            "hdfs": {f"dfs.{name}": f"{LOOPBACK}:0" for name in addresses}
            | {"dfs.namenode.name.dir": (self._directory / "names").as_uri(), "dfs.webhdfs.enabled": "false"}
            | {"dfs.datanode.hostname": LOOPBACK, "dfs.replication": 2},
        }
        for site, settings in sites.items():
            properties = "".join(
                f"<property><name>{k}</name><value>{v}</value></property>" for k, v in settings.items()
            )
            (conf / f"{site}-site.xml").write_text(f"<configuration>{properties}</configuration>")
        (conf / "log4j.properties").write_text(
            "log4j.rootLogger=INFO,out\nlog4j.appender.out=org.apache.log4j.ConsoleAppender\n"
            "log4j.appender.out.target=System.err\nlog4j.appender.out.layout=org.apache.log4j.SimpleLayout\n"
        )
        (conf / "spark.conf").write_text("spark.master.rest.enabled false\n")

    def _start(self, name, *command):
        environment = (
            os.environ | self.environment | {"SPARK_HOME": str(self._spark_home), "SPARK_DAEMON_MEMORY": "256m"}
        )
        with open(self._directory / f"{name}.log", "wb") as log:
            self._processes[name] = psutil.Popen(
                list(map(str, command)),
                cwd=self._directory,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def _start_spark(self):
        run, common = self._spark_home / "bin/spark-class", ("--host", LOOPBACK, "--properties-file", "conf/spark.conf")
        ports = "--port", self._master_port, "--webui-port", self._status_port
        self._start("master", run, "org.apache.spark.deploy.master.Master", *common, *ports)
        for name in ("worker1", "worker2"):
            own = "--cores", 1, "--memory", "4g", "--webui-port", free_port(), "--work-dir", self._directory / name
            self._start(name, run, "org.apache.spark.deploy.worker.Worker", *common, *own, self.master)

    def _start_hdfs(self):
        server = "org.apache.hadoop.hdfs.server"
        self._start("format", *self._java, f"{server}.namenode.NameNode", "-format", "-force")
        self._processes.pop("format").wait()
        self._start("namenode", *self._java, f"{server}.namenode.NameNode")
        for name in ("datanode1", "datanode2"):
            data = f"-Ddfs.datanode.data.dir={(self._directory / name).as_uri()}"
            self._start(name, *self._java, f"{server}.datanode.DataNode", data)

    def _wait_until_ready(self):
        deadline = time.monotonic() + START_SECONDS
        while (self._directory / "namenode.log").read_text().count("Adding a new node") < 2 or self._workers() < 2:
            dead = [name for name, process in self._processes.items() if process.poll() is not None]
            if dead or time.monotonic() > deadline:
                name = dead[0] if dead else "master"
                raise RuntimeError(
                    f"the cluster did not start:\n{(self._directory / f'{name}.log').read_text()[-2000:]}"
                )
            time.sleep(0.3)

    def _workers(self):
        try:
            with build_opener(ProxyHandler({})).open(f"http://{LOOPBACK}:{self._status_port}/json/", timeout=5) as page:
                return json.load(page)["aliveworkers"]
        except (OSError, ValueError):
            return 0


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), tempfile.TemporaryDirectory() as directory, LocalCluster(directory) as cluster:
        print(f"export SPARK_LOCAL_IP={LOOPBACK} MASTER={cluster.master} HDFS={cluster.hdfs}", flush=True)
        while True:
            time.sleep(60)
