"""How soon a small new file shows in a running watcher's output, and what an idle watcher costs."""

import statistics
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.answers import files_of

FILES, IDLE_SECONDS, PATIENCE_SECONDS = 15, 10, 120


def report_latency(commands):
    print("| Program | Median latency, s | Worst, s | Idle CPU, % of a core |\n| --- | --- | --- | --- |")
    for name, command in commands.items():
        with tempfile.TemporaryDirectory() as work:
            ranks, out = Path(work, "ranks"), Path(work, "out.tsv")
            ranks.mkdir()
            words = [str(word).format(ranks=ranks, out=out) for word in command]
            process = psutil.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            try:
                latencies = [_latency(ranks, out, k) for k in range(FILES + 1)][1:]  # The first includes start-up.
                before = _cpu_seconds(process)
                time.sleep(IDLE_SECONDS)
                idle = 100 * (_cpu_seconds(process) - before) / IDLE_SECONDS
            finally:
                for each in [*process.children(recursive=True), process]:
                    each.kill()
                process.wait()
        print(f"| {name} | {statistics.median(latencies):.2f} | {max(latencies):.2f} | {idle:.1f} |", flush=True)


def _latency(ranks, out, number):
    time.sleep(0.3)
    (ranks / ".next").write_text(f"page {number}\t2\nlow {number}\t0.15\n")
    start = time.perf_counter()
    (ranks / ".next").rename(ranks / f"part-{number:05}.tsv")
    while time.perf_counter() - start < PATIENCE_SECONDS:
        with suppress(FileNotFoundError):
            if any(f"page {number}\t" in path.read_text() for path in files_of(out)):
                return time.perf_counter() - start
        time.sleep(0.003)
    raise TimeoutError("the row never showed")


def _cpu_seconds(process):
    return sum(sum(each.cpu_times()[:2]) for each in [process, *process.children(recursive=True)])
