import pytest
from urllib3 import Retry

from tests.dump_site import FILES, downloaded_in
from wikigraph.download import client
from wikigraph.download.folder import planned
from wikigraph.options import DownloadOptions


@pytest.fixture
def fetch(site, tmp_path, monkeypatch):
    """Downloads xwiki, whose site starts with the run of 20261001. Returns the directory's files."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("WIKIGRAPH_CONTACT", raising=False)
    monkeypatch.setattr(client, "_AFTER_FAILURES", Retry(total=2))
    site.jobs = site.add_run("xwiki", "20261001", FILES)

    def run(output=None, **options):
        with planned("xwiki", output, DownloadOptions(**{"mirror": site.url} | options)) as download:
            download.fetch(lambda _: None)
        return downloaded_in(download.directory)

    return run
