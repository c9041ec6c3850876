import pytest

from minispark import SparkContext


@pytest.fixture
def sc(tmp_path):
    with SparkContext("local[3]", scratch=tmp_path / "scratch") as context:
        yield context


@pytest.fixture
def tight(tmp_path):
    """A context with so little memory that nearly everything spills."""
    with SparkContext("local[2]", memory="200K", scratch=tmp_path / "scratch") as context:
        yield context
