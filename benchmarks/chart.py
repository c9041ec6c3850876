"""Draws the median times of the main cases."""

import json
from statistics import median

import matplotlib as mpl
from matplotlib.figure import Figure

from benchmarks.measure import Run

PANELS = {
    "links": "Links of 1 GB of XML",
    "bzip2": "Links of the same as bzip2",
    "ranks": "Ranks of 9 M links",
    "large-ranks": "Ranks of 93 M links",
}
OURS, THEIRS = "#1f6fb2", "#a5adb5"


def draw(work, path):
    """A panel for each main case that has been run, with ours and its peers but not our variants."""
    panels = {title: _medians(file) for case, title in PANELS.items() if (file := work / f"{case}.json").exists()}
    figure = Figure(figsize=(7.5, 0.3 * sum(len(times) + 2 for times in panels.values())), layout="constrained")
    grid = figure.subplots(len(panels), squeeze=False, height_ratios=[len(times) for times in panels.values()])
    for (axes,), (title, times) in zip(grid, panels.items(), strict=True):
        colours = [OURS if name == "wikigraph" else THEIRS for name in times]
        bars = axes.barh(list(times), list(times.values()), height=0.7, color=colours)
        axes.bar_label(bars, [f"{seconds:.{int(seconds < 10)}f} s" for seconds in times.values()], padding=4)
        axes.set_title(title, loc="left", fontsize=10, fontweight="bold")
        axes.set(xticks=[], xmargin=0.1, frame_on=False, ylim=(len(times) - 0.5, -0.5))
        axes.tick_params(length=0)
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "fixed"}):
        figure.savefig(path, format="svg", metadata={"Date": None, "Creator": None})


def _medians(file):
    results = json.loads(file.read_text())
    times = {name: median(Run(*run).seconds for run in runs) for name, runs in results.items()}
    shown = [name for name in times if name == "wikigraph" or not name.startswith("wikigraph")]
    return {name: times[name] for name in sorted(shown, key=times.get)}
