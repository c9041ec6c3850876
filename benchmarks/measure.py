"""Runs the contenders of a case in turn, checks their answers, and reports their medians."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

from benchmarks.answers import digest

# The launcher is a small process of its own, since a child's peak memory starts at that of its parent.
_LAUNCHER = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[2:], stdout=open(sys.argv[1], "wb")).pid, 0)
peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak)
sys.exit(os.waitstatus_to_exitcode(status))
"""
_SAMPLE_SECONDS = 0.5


@dataclass
class Contender:
    """`command` has `{out}` or `{directory}` where its output goes, unless it `prints` that.

    `answers` maps names to functions of the output. All contenders must agree on the answer of a name.
    `before` is called before each run.
    """

    name: str
    command: list
    answers: dict = field(default_factory=dict)
    most_runs: int = 1000
    prints: bool = False
    env: dict = field(default_factory=dict)
    directory: Path | None = None
    before: object = None

    def with_workers(self, count):
        return replace(self, name=f"{self.name}, --workers {count}", command=[*self.command, "--workers", count])


@dataclass
class Case:
    """The first contender is ours. `expected` maps the names of answers to functions that work them out.

    If it `warms_up`, ours is run once before any is timed.
    """

    contenders: list
    expected: dict = field(default_factory=dict)
    warms_up: bool = True

    def against(self, checkout, same_bytes):
        """Our jobs alone, each followed by the same command in another checkout."""
        contenders = []
        for ours in self.contenders:
            if any(str(word).startswith("jobs.") for word in ours.command):
                is_compared = same_bytes and "{out}" in ours.command
                ours = replace(ours, answers={f"bytes of {ours.name}": digest} if is_compared else {})
                contenders += [ours, replace(ours, name=f"{ours.name} ({checkout.name})", directory=checkout)]
        return Case(contenders)


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: float
    scratch_bytes: int
    unmapped_bytes: int = 0


def run_case(case, directory, runs, warm_up):
    """The runs of each contender, by name. Exits if one fails or gives another answer."""
    results = {contender.name: [] for contender in case.contenders}
    answers = {}
    for contender in {each.directory: each for each in reversed(case.contenders)}.values():
        if warm_up and contender.most_runs > 1:
            _run(contender, directory)  # Compiles kernels, and brings the input into the page cache.
    for turn in range(runs):
        for contender in case.contenders:
            if turn < contender.most_runs:
                results[contender.name].append(run := _run(contender, directory))
                print(f"{contender.name}: {run.seconds:.2f} s", file=sys.stderr, flush=True)
            for name, read in contender.answers.items() if turn == 0 else ():
                if name in case.expected and name not in answers:
                    answers[name] = case.expected[name]()
                answer = read(directory / "out.tsv")
                if name in answers and answers[name] != answer:
                    sys.exit(f"{contender.name} disagrees on the {name}")
                answers.setdefault(name, answer)
    _clear(directory)
    return results


def print_table(results):
    print("| Program | Runs | Seconds | Range | Ratio | CPU, s | Peak MB | Unmapped MB | Scratch MB |")
    print("| --- " * 9 + "|")
    ours = median(run.seconds for run in next(iter(results.values())))
    for name, runs in results.items():
        times, middle = [run.seconds for run in runs], Run(*map(median, zip(*runs, strict=True)))
        print(
            f"| {name} | {len(runs)} | {middle.seconds:.2f} | {min(times):.2f}-{max(times):.2f} "
            f"| {middle.seconds / ours:.2f} | {middle.cpu_seconds:.1f} | {middle.peak_bytes / 1e6:.0f} "
            f"| {middle.unmapped_bytes / 1e6:.0f} | {middle.scratch_bytes / 1e6:.0f} |",
            flush=True,
        )


def filled(command, directory):
    return [str(word).format(out=directory / "out.tsv", directory=directory / "out") for word in command]


def _run(contender, directory):
    _clear(directory)
    os.sync()  # What the program before wrote must not slow this one.
    if contender.before:
        contender.before()
    (scratch := directory / "scratch").mkdir()
    stdout = directory / "out.tsv" if contender.prints else os.devnull
    launcher = subprocess.Popen(
        [sys.executable, "-S", "-c", _LAUNCHER, stdout, *filled(contender.command, directory)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        cwd=contender.directory,
        env=os.environ | {"TMPDIR": str(scratch), "XDG_CACHE_HOME": str(scratch)} | contender.env,
    )
    sampled, outputs = _Samples(psutil.Process(launcher.pid), directory), None
    while outputs is None:
        try:
            outputs = launcher.communicate(timeout=_SAMPLE_SECONDS)
        except subprocess.TimeoutExpired:
            sampled.take()
    if launcher.returncode:
        sys.exit(f"{contender.name} failed:\n{outputs[1][-3000:]}")
    seconds, cpu, peak = map(float, outputs[0].split())
    cpu = max(cpu, sum(sampled.cpu.values()))
    return Run(seconds, cpu, max(peak, sampled.peak_bytes), sampled.scratch_bytes, sampled.unmapped_bytes)


@dataclass
class _Samples:
    """What the launcher cannot see: scratch files, processes taken together, and a JVM that nobody waits for.

    `unmapped_bytes` is the peak without the pages of mapped files, which only Linux tells apart.
    """

    launcher: psutil.Process
    directory: Path
    cpu: dict = field(default_factory=dict)
    peak_bytes: int = 0
    unmapped_bytes: int = 0
    scratch_bytes: int = 0

    def take(self):
        with suppress(psutil.NoSuchProcess):
            processes = self.launcher.children(recursive=True)
            memory = [process.memory_info() for process in processes]
            resident = sum(each.rss for each in memory)
            mapped = sum(getattr(each, "shared", 0) for each in memory)
            self.peak_bytes = max(self.peak_bytes, resident)
            self.unmapped_bytes = max(self.unmapped_bytes, resident - mapped)
            self.cpu |= {process.pid: sum(process.cpu_times()[:2]) for process in processes}
        # Our jobs' scratch files lie beside their output, or in it. Other programs' lie in the temporary directory.
        ours = [*self.directory.glob(".minispark-*"), *self.directory.glob("out*/.minispark-*")]
        self.scratch_bytes = max(self.scratch_bytes, sum(map(_bytes_under, [*ours, self.directory / "scratch"])))


def _bytes_under(directory):
    total = 0
    for parent, _, names in os.walk(directory):
        for name in names:
            with suppress(FileNotFoundError):
                total += os.path.getsize(os.path.join(parent, name))
    return total


def _clear(directory):
    for path in (directory / "out.tsv", directory / "out", directory / "scratch"):
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
