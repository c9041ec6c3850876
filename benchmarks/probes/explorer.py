"""The explorer from a client on the same machine: its answers' times, and what clients that leave or stall cost it."""

import argparse
import os
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import numpy as np
import psutil

import wikigraph

REQUESTS, CLIENTS = 200, 32
DOWNLOADS, SCANS = 1000, 100
SORTED_DOWNLOAD = "/pages.csv?sort=title"
LIGHT = "/static/style.css", "/api/search?q=sa", "/pages"


def report_explorer(index):
    titles, rng = wikigraph.Index(index).pages["title"], np.random.default_rng(1)
    some = [titles[int(row)].as_py() for row in rng.integers(0, len(titles), REQUESTS)]
    kinds = {
        "search, 1 to 12 letters": [
            f"/api/search?{urlencode({'q': title[: 1 + k % 12]})}" for k, title in enumerate(some)
        ],
        "a page": [f"/page?{urlencode({'title': title})}" for title in some],
        "the largest hub's page": [f"/page?{urlencode({'title': titles[0].as_py()})}"] * (REQUESTS // 4),
        "paths": [f"/path?{urlencode({'from': a, 'to': b})}" for a, b in zip(some, some[::-1], strict=True)],
        "a list by rank": [f"/pages?offset={offset}" for offset in rng.integers(0, len(titles), REQUESTS)],
        "a list that needs a scan": ["/pages?sort=title", "/pages?match=zzz", "/pages?orphans=1&sort=links_out"],
    }
    start = time.perf_counter()
    with _serving(index) as (_, host):
        timed = _Timer(host)
        timed("/")
        print(f"The overview is there {time.perf_counter() - start:.2f} s after the start.\n")
        print("| Request | Median, ms | 95th percentile | Most |\n| --- | --- | --- | --- |")
        rows = {name: list(map(timed, paths)) for name, paths in kinds.items()}
        with ThreadPoolExecutor(CLIENTS) as pool:
            mixed = rng.permutation([path for paths in kinds.values() for path in paths]).tolist()
            rows[f"all of these, from {CLIENTS} clients at once"] = list(pool.map(timed, mixed))
        for name, times in rows.items():
            print(f"| {name} | " + " | ".join(f"{each:.0f}" for each in np.percentile(times, [50, 95, 100])) + " |")


def report_memory(index, downloads=DOWNLOADS, checkout=None):
    """The server's memory as downloads are abandoned, and then as readers stop reading and stay connected."""
    print("| After | Resident, MB |\n| --- | --- |")
    with _serving(index, checkout) as (server, host), ExitStack() as stalled:
        for done in range(1, downloads + 1):
            with _sent(host, SORTED_DOWNLOAD) as connection:
                connection.recv(100)
            if done in (1, 10, 100, downloads):
                print(f"| {done:,} abandoned downloads | {server.memory_info().rss / 1e6:,.0f} |", flush=True)
        for done in range(1, downloads // 10 + 1):
            stalled.enter_context(_sent(host, SORTED_DOWNLOAD)).recv(100)
            if done in (10, downloads // 10):
                print(f"| and {done:,} stalled readers | {server.memory_info().rss / 1e6:,.0f} |", flush=True)


def report_waiting(index, checkout=None):
    """How long light requests take while heavy ones are in the queue."""
    print(f"| With {SCANS} scans | A style sheet, ms | A search | A list by rank |\n| --- | --- | --- | --- |")
    for state in ("not asked for", "abandoned", "waiting"):
        with _serving(index, checkout) as (_, host), ExitStack() as waiting:
            timed = _Timer(host)
            for path in LIGHT:
                timed(path)
            for number in range(0 if state == "not asked for" else SCANS):
                connection = waiting.enter_context(_sent(host, f"/api/pages?match=zq{number}"))
                if state == "abandoned":
                    connection.close()
            print(f"| {state} | " + " | ".join(f"{timed(path):.0f}" for path in LIGHT) + " |", flush=True)


@contextmanager
def _serving(index, checkout=None):
    """The server's process, and its host and port."""
    command = [sys.executable, "-m", "jobs.explore", os.path.abspath(index), "--port", "0", "--no-browser", "-q"]
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True, cwd=checkout) as server:
        try:
            yield server, urlsplit(server.stdout.readline()).netloc
        finally:
            server.kill()


def _sent(host, path):
    """A connection on which a request has been sent, and nothing read."""
    name, _, port = host.partition(":")
    connection = socket.create_connection((name, int(port)))
    connection.sendall(f"GET {path} HTTP/1.1\r\nHost: {host}\r\n\r\n".encode())
    return connection


class _Timer:
    """Gives a request's milliseconds. Each thread keeps a connection of its own."""

    def __init__(self, host):
        self._host = host
        self._own = threading.local()

    def __call__(self, path):
        if not hasattr(self._own, "connection"):
            self._own.connection = HTTPConnection(self._host)
        before = time.perf_counter()
        self._own.connection.request("GET", path)
        with self._own.connection.getresponse() as response:
            if response.status != 200 or not response.read():
                raise RuntimeError(f"{path} gave {response.status}")
        return 1000 * (time.perf_counter() - before)


def main():
    parser = argparse.ArgumentParser("python -m benchmarks.probes.explorer", description=__doc__)
    parser.add_argument("index", metavar="INDEX")
    parser.add_argument("--only", choices=("memory", "waiting"), help="(default: both)")
    parser.add_argument("--downloads", type=int, default=DOWNLOADS, metavar="N", help="(default: %(default)s)")
    parser.add_argument("--checkout", metavar="DIR", help="run the explorer of another checkout")
    args = parser.parse_args()
    if args.only != "waiting":
        report_memory(args.index, args.downloads, args.checkout)
        print()
    if args.only != "memory":
        report_waiting(args.index, args.checkout)


if __name__ == "__main__":
    main()
