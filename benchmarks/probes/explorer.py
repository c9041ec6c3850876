"""How soon the explorer is up, and how long its answers take, from a client on the same machine."""

import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import numpy as np

import wikigraph

REQUESTS, CLIENTS = 200, 32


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
    command = [sys.executable, "-m", "jobs.explore", index, "--port", "0", "--no-browser", "-q"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        host, own = urlsplit(server.stdout.readline()).netloc, threading.local()

        def timed(path):
            own.connection = getattr(own, "connection", None) or HTTPConnection(host)
            before = time.perf_counter()
            own.connection.request("GET", path)
            with own.connection.getresponse() as response:
                if response.status != 200 or not response.read():
                    raise RuntimeError(f"{path} gave {response.status}")
            return 1000 * (time.perf_counter() - before)

        try:
            timed("/")
            print(f"The overview is there {time.perf_counter() - start:.2f} s after the start.\n")
            print("| Request | Median, ms | 95th percentile | Most |\n| --- | --- | --- | --- |")
            rows = {name: list(map(timed, paths)) for name, paths in kinds.items()}
            with ThreadPoolExecutor(CLIENTS) as pool:
                mixed = rng.permutation([path for paths in kinds.values() for path in paths]).tolist()
                rows[f"all of these, from {CLIENTS} clients at once"] = list(pool.map(timed, mixed))
            for name, times in rows.items():
                print(f"| {name} | " + " | ".join(f"{each:.0f}" for each in np.percentile(times, [50, 95, 100])) + " |")
        finally:
            server.terminate()
