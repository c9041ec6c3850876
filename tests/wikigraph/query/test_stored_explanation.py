"""An explanation that a release pickled opens, although its classes have moved to another folder."""

from pathlib import Path

from minispark import SparkContext
from wikigraph import Contribution


def test_a_pickled_explanation_opens():
    with SparkContext() as context:
        (moon,) = context.pickleFile(Path(__file__).parent / "stored/explanation-pickles-1").collect()
    assert (moon.title, moon.place, moon.links_in) == ("Moon", 4, 13)
    earth = moon.contributions[0]
    assert isinstance(earth, Contribution)
    assert (earth.title, earth.links) == ("Earth", 6)
