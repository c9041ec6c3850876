"""How evenly a star of five million links keeps the workers busy, read from the engine's trace."""

import json
import time
from collections import Counter

import numpy as np
import pyarrow as pa

import minispark
import wikigraph

LEAVES, STEPS = 5_000_000, 20


class Gathers(wikigraph.VertexProgram):
    """Only the hub is active, and its link to itself keeps it so."""

    def start(self, pages):
        self.hub, self.started = pages.find("0"), None
        return np.zeros(len(pages), np.uint8)

    def first_active(self, values):
        return np.arange(len(values)) == self.hub

    def gather(self, values, neighbours):
        return values[neighbours].astype(np.float64)

    def apply(self, values, pages, gathered):
        if values[self.hub] == 1:  # By now the lists of links are built.
            self.started = time.monotonic()
        values[self.hub] = min(values[self.hub] + 1, STEPS)


def report_star(trace):
    program = Gathers()
    with minispark.SparkContext(metrics=trace) as sc:
        program.run(pa.table({"source": np.arange(LEAVES + 1), "target": np.zeros(LEAVES + 1, int)}), sc)
    busy = Counter()
    for event in json.loads(trace.read_text())["traceEvents"]:
        if event["ph"] == "X" and event["ts"] > 1e6 * program.started:
            busy[event["tid"]] += event["dur"] / 1e6
    print("| Worker | Busy seconds |\n| --- | --- |")
    for worker, seconds in sorted(busy.items()):
        print(f"| {worker} | {seconds:.2f} |")
