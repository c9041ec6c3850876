import os
import shutil
import signal
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, settings

from tests.dump_site import REAL_STATUS, DumpSite

ROOT = Path(__file__).resolve().parent.parent
SHARED = Path(os.environ.get("WIKIGRAPH_SHARED", ROOT.parent / "shared"))

# A script's `&` leaves SIGINT ignored, and the tests of Ctrl-C would wait for ever.
signal.signal(signal.SIGINT, signal.default_int_handler)

# A long run, as in `HYPOTHESIS_PROFILE=long`, tries many more cases, and new ones each time.
COMMON = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", derandomize=True, max_examples=100, **COMMON)
settings.register_profile("long", max_examples=3000, **COMMON)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.hookimpl(tryfirst=True)  # Before `-m` picks the tests.
def pytest_collection_modifyitems(items):
    """A test that starts a browser or Spark is slow without saying so."""
    for item in items:
        if {"chromium", "firefox"} & set(item.fixturenames):
            item.add_marker("browser")
        if "spark" in item.fixturenames:
            item.add_marker("spark")
        if item.get_closest_marker("browser") or item.get_closest_marker("spark"):
            item.add_marker("slow")


def pytest_make_parametrize_id(val, argname):
    """Bytes do not go into a test's name. Those of gzip hold the time, and all workers must agree on the names."""
    return argname if isinstance(val, bytes) else None


def require(is_there, reason):
    """Skip where something from outside is missing; in CI, fail."""
    if not is_there:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session", autouse=True)
def kernels_read_small_dumps():
    """Most dumps here are small, and should test what reads the large ones. A command's own process is as users' is."""
    with patch("wikigraph.read.xml.reader._SMALL_BYTES", 0):
        yield


@pytest.fixture(scope="session")
def shared():
    """The folder of real dumps and of other programs' answers, which is not part of the repository."""
    require((SHARED / "data").is_dir(), "the real dumps are absent; set WIKIGRAPH_SHARED")
    return SHARED


@pytest.fixture(scope="session")
def program():
    def find(name):
        require(shutil.which(name), f"{name} is not installed")
        return shutil.which(name)

    return find


@pytest.fixture(scope="session")
def package():
    def load(name):
        require(find_spec(name), f"{name} is not installed")
        return __import__(name)

    return load


@pytest.fixture(scope="session")
def spark(package, program):
    """A SparkContext of Apache Spark, in local mode."""
    from wikigraph.engine.spark.session import local_settings

    program("java")
    pyspark = package("pyspark")
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    options = {"spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false", "spark.log.level": "ERROR"}
    options |= local_settings("local[2]", {})
    with pyspark.SparkContext("local[2]", "tests", conf=pyspark.SparkConf().setAll(options.items())) as context:
        yield context


@pytest.fixture
def start_job(tmp_path):
    """Start `python -m jobs.NAME` in the test's directory. It is killed, if need be, when the test ends."""
    started = []

    def start(name, *arguments, env=None, **options):
        command = [sys.executable, "-m", f"jobs.{name}", *map(str, arguments)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        environment = os.environ | {"PYTHONPATH": str(ROOT)} | (env or {})
        started.append(subprocess.Popen(command, cwd=tmp_path, env=environment, **pipes | options))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def job(start_job):
    """Run a job to its end, check its status, and return what it printed."""

    def run(name, *arguments, status=0, stdin=b"", **options):
        process = start_job(name, *arguments, **options)
        out, err = process.communicate(stdin, timeout=300)
        err = "".join(line for line in err.decode().splitlines(keepends=True) if "compiling kernels" not in line)
        assert process.returncode == status, err
        assert "Traceback" not in err or "--debug" in arguments
        return subprocess.CompletedProcess(process.args, status, (out or b"").decode(), err)

    return run


@pytest.fixture
def site(shared, monkeypatch):
    """A site of dumps on loopback. No proxy of this machine's stands between."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with DumpSite((shared / REAL_STATUS).read_text()) as running:
        yield running
        running.shutdown()


@pytest.fixture(scope="module")
def chromium(package, program):
    """It ends with the module, since Playwright's event loop would be in the way of a test that runs its own."""
    package("playwright")
    from playwright.sync_api import sync_playwright

    flags = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program("chromium"), args=flags)


@pytest.fixture
def browser(chromium):
    """Each of its new pages has a profile of its own, so nothing passes from one test to the next."""
    yield chromium
    for context in chromium.contexts:
        context.close()
