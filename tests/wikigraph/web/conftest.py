import pytest

from tests.wikigraph.web import chemistry, quarters
from tests.wikigraph.web.client import serving
from wikigraph import Index, sample_dump


@pytest.fixture(scope="session")
def wiki(tmp_path_factory):
    return Index.build(sample_dump(), tmp_path_factory.mktemp("web") / "index")


@pytest.fixture(scope="session")
def old(tmp_path_factory):
    """The sample before Moon got its links, and before Neptune was renamed."""
    folder = tmp_path_factory.mktemp("old")
    text = sample_dump().read_bytes().replace(b"[[Moon]]", b"[[Mars]]").replace(b"Neptune", b"Le Verrier")
    (folder / "old.xml").write_bytes(text)
    Index.build(folder / "old.xml", folder / "old")
    return folder / "old"


@pytest.fixture(scope="module")
def url(wiki, old):
    with serving(wiki.directory, "--against", old) as address:
        yield address


@pytest.fixture(scope="session")
def chemistry_index(tmp_path_factory):
    return chemistry.build(tmp_path_factory.mktemp("chemistry"))


@pytest.fixture(scope="session")
def chemistry_url(chemistry_index):
    with serving(chemistry_index) as address:
        yield address


@pytest.fixture(scope="session")
def quarters_wiki(tmp_path_factory):
    return quarters.build(tmp_path_factory.mktemp("quarters"))


@pytest.fixture(scope="session")
def quarters_url(quarters_wiki):
    with serving(quarters_wiki.directory) as address:
        yield address


@pytest.fixture(scope="session")
def mapped_sample(tmp_path_factory):
    sample = Index.build(sample_dump(), tmp_path_factory.mktemp("mapped") / "index")
    sample.map()
    sample.measure("bow-tie")
    return sample


@pytest.fixture(scope="session")
def mapped_url(mapped_sample):
    with serving(mapped_sample.directory) as address:
        yield address


@pytest.fixture
def visit(browser):
    """Opens a tab. By the test's end it must have had no error, and have asked no other server."""
    trouble = []

    def opened(url, path="/", **options):
        tab = browser.new_page(**options)
        tab.on("pageerror", trouble.append)
        tab.on("console", lambda said: "Content Security" in said.text and trouble.append(said.text))
        tab.on("request", lambda request: request.url.startswith(url) or trouble.append(request.url))
        tab.goto(url + path)
        return tab

    yield opened
    assert trouble == []
