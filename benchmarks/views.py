"""Page views: a generated file of one day, and `attach` beside `lbzip2 -dc | awk`."""

import shlex
import subprocess
import sys
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

import wikigraph
from benchmarks.commands import job, link_index
from benchmarks.measure import Case, Contender
from wikigraph.columns.arrow import string_buffers

PROJECT = "en.wikipedia"
FILE_NAME = "pageviews-20260101-user.bz2"
TITLES = 9_000_000
# Each project's share of the rows, in thousandths, as in 1,000 real hourly rows. Small wikis share the rest.
SHARES = {
    PROJECT: 395, "ja.wikipedia": 99, "zh.wikipedia": 60, "ru.wikipedia": 55, "es.wikipedia": 50, "de.wikipedia": 43,
    "fr.wikipedia": 24, "it.wikipedia": 19, "fa.wikipedia": 15, "en.wiktionary": 13, "pl.wikipedia": 13,
    "ko.wikipedia": 12, "nl.wikipedia": 12, "commons.wikimedia": 11, "pt.wikipedia": 11, "wikidata": 4,
}  # fmt: skip
_SMALL_WIKIS = [f"{first}{second}.wikipedia" for first in "abcghmstuv" for second in "aeioulnr"]
# The share of a project's titles that have a row for each device.
_DEVICES = {"desktop": 0.75, "mobile-app": 0.1, "mobile-web": 0.6}
# The share of titles that name no page of the index, as those of other namespaces do not.
_WITHOUT_A_PAGE = 0.2
_TITLES_AT_A_TIME = 200_000
_AWK = f'$1 == "{PROJECT}" {{ views[$2] += $5 }} END {{ for (title in views) print title "\\t" views[title] }}'


def write_views(index, path, count=TITLES):
    """About `count` titles in all. Every project draws its own from the index."""
    rng = np.random.default_rng(1)
    titles = pa.ipc.open_file(pa.memory_map(str(index / "pages.arrow"))).read_all()["title"].combine_chunks()
    shares = dict.fromkeys(_SMALL_WIKIS, (1000 - sum(SHARES.values())) / len(_SMALL_WIKIS)) | SHARES
    with open(path, "wb") as file, subprocess.Popen(["lbzip2", "-c"], stdin=subprocess.PIPE, stdout=file) as packer:
        for project in sorted(shares):
            viewed = _viewed_titles(titles, int(count * shares[project] / 1000), rng)
            for start in range(0, len(viewed), _TITLES_AT_A_TIME):
                data, _ = string_buffers(_rows(project, viewed.slice(start, _TITLES_AT_A_TIME), rng))
                packer.stdin.write(data)


def _viewed_titles(titles, count, rng):
    chosen = pc.replace_substring(titles.take(rng.choice(len(titles), count, replace=False)), " ", "_")
    return pc.if_else(rng.random(count) < _WITHOUT_A_PAGE, _joined("Talk:", chosen), chosen).sort()


def _rows(project, titles, rng):
    """A row for some of each title's devices. Most rows have a view or two, and a few have thousands."""
    has_row = rng.random((len(titles), len(_DEVICES))) < list(_DEVICES.values())
    of_title, of_device = np.nonzero(has_row)
    ids = pc.if_else(rng.random(len(titles)) < 0.1, "null", _text(rng.integers(1, 78_000_000, len(titles))))
    popularity = np.minimum(rng.pareto(1.0, len(titles)), 1e6)[of_title]
    hours = rng.poisson(popularity[:, None] / 24, (len(of_title), 24))
    hours[np.arange(len(hours)), rng.integers(0, 24, len(hours))] += 1
    devices = _text(list(_DEVICES)).take(of_device)
    fields = project, titles.take(of_title), ids.take(of_title), devices, _text(hours.sum(axis=1)), _breakdowns(hours)
    return _joined(_joined(*fields, between=" "), "\n")


def _breakdowns(hours):
    """A letter and a count for each hour that has views."""
    _, hour = np.nonzero(hours)
    pairs = _joined(_text([chr(ord("A") + each) for each in range(24)]).take(hour), _text(hours[hours > 0]))
    offsets = np.concatenate([[0], np.count_nonzero(hours, axis=1).cumsum()])
    return pc.binary_join(pa.LargeListArray.from_arrays(offsets, pairs), _text([""])[0])


def _text(values):
    return pa.array(values).cast(pa.large_string())


def _joined(*columns, between=""):
    texts = [_text([each])[0] if isinstance(each, str) else each for each in (*columns, between)]
    return pc.binary_join_element_wise(*texts)


def views(inputs):
    index = inputs["93m-index"]
    file = inputs.directory / FILE_NAME
    if not file.exists():
        print(f"building {FILE_NAME}", file=sys.stderr, flush=True)
        write_views(index, unfinished := file.with_suffix(".tmp"))
        unfinished.rename(file)

    copy = inputs.directory / "out"  # It is cleared away after each run.
    attach = job("attach", "{directory}", file, "--project", PROJECT)
    ours = partial(Contender, answers={"sums": lambda _: _attached(copy)}, before=partial(link_index, index, copy))
    # A contender's command is a format string.
    awk = f"lbzip2 -dc {shlex.quote(str(file))} | LC_ALL=C awk '{_AWK}'".replace("{", "{{").replace("}", "}}")
    return Case(
        [
            ours("wikigraph", attach),
            ours("wikigraph, --memory 256M", [*attach, "--memory", "256M"]),
            Contender("lbzip2 -dc, then awk", ["sh", "-c", awk], {"sums": partial(_summed, index)}, prints=True),
            Contender("lbzip2 -dc, only unpacking", ["lbzip2", "-dc", file], most_runs=1),
        ]
    )


def _attached(index):
    return wikigraph.Index(index).pages["views"].to_numpy().tobytes()


def _summed(index, path):
    """The views of each page of the index, by the peer's sums."""
    sums = pa.csv.read_csv(
        path,
        pa.csv.ReadOptions(column_names=["title", "views"]),
        pa.csv.ParseOptions(delimiter="\t", quote_char=False),
        pa.csv.ConvertOptions(column_types={"title": pa.large_string(), "views": pa.int64()}),
    )
    rows = pc.index_in(wikigraph.Index(index).pages["title"], pc.replace_substring(sums["title"], "_", " "))
    return sums["views"].take(rows).fill_null(0).to_numpy().tobytes()
