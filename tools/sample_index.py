"""Builds the bundled index of the sample, which `wikigraph explore` shows when it is given none.

Run it after a change to the sample, or to what an index holds:

    python -m tools.sample_index
"""

import shutil
from pathlib import Path

from wikigraph import Index
from wikigraph.sample import sample_directory, sample_dump, sample_index


def build_sample_index(directory: Path) -> Index:
    wiki = Index.build([sample_dump(), sample_directory() / "page_props.sql"], directory)
    wiki.attach(sample_directory() / "pageviews-202512-user")
    wiki.measure("bow-tie")
    wiki.map()
    wiki.mentions(sample_dump())
    return wiki


if __name__ == "__main__":
    # A build over the old index would carry its views over, and so number the files of the columns otherwise.
    if sample_index().exists():
        shutil.rmtree(sample_index())
    print(build_sample_index(sample_index()))
