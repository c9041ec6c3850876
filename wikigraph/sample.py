"""The bundled sample: Skywiki, a made-up wiki of some ninety pages. `data/README.md` describes its files."""

from pathlib import Path

from wikigraph.errors import OutputError

DISAMBIGUATION_TEMPLATE = "Disambiguation"

_COPIED_FILES = (
    "sample.xml",
    "page_props.sql",
    "pageviews-202512-user",
    "quality.csv",
    "reading-list.csv",
    "german/pages.xml",
    "german/page_props.sql",
)


def sample_directory() -> Path:
    """The sample's files lie inside the package in a wheel, and beside the package in a clone."""
    package = Path(__file__).parent
    in_wheel = package / "data"
    return in_wheel if in_wheel.exists() else package.parent / "data"


def sample_dump() -> Path:
    """The bundled dump: a small wiki about the Solar System, spaceflight, chemistry and the gods of antiquity."""
    return sample_directory() / "sample.xml"


def sample_index() -> Path:
    """The sample's index, with views, a map and suggested links. Callers must not write to it.

    The index is bundled so that a newcomer need not wait while the kernels that build it are compiled.
    """
    return sample_directory() / "sample-index"


def copy_sample(directory: Path) -> int:
    """Write the files that the manual's examples read, and return their number. No file is overwritten."""
    contents = {directory / name: (sample_directory() / name).read_bytes() for name in _COPIED_FILES}
    for path, content in contents.items():
        if path.exists() and path.read_bytes() != content:
            raise OutputError(f"{path} exists, and is not the sample's. Move it away, or name another directory.")
    for path, content in contents.items():
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    return len(contents)
