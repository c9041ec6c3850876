"""The poster of a map, as PNG and as SVG in a browser."""

import io
from dataclasses import replace
from itertools import combinations
from unittest.mock import patch
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.font_manager import FontEntry, fontManager
from matplotlib.image import imread

from wikigraph.write.poster.content import LabelKind, PosterContent, PosterLabel
from wikigraph.write.poster.drawing import SheetSize, draw_poster
from wikigraph.write.poster.fonts import _installed_families

SMALL = SheetSize(6, 50, has_heading=False)


def content_with(texts, pages=50, title="A wiki"):
    """Topic 1 fills the upper left quarter of the map."""
    rng = np.random.default_rng(1)
    x, y = rng.uniform(0, 0.5, (2, pages))
    kinds = list(LabelKind)
    labels = [
        PosterLabel(kinds[number % 3], text, 1, *rng.uniform(0.3, 0.7, 2), radius=0.005 if number % 3 == 2 else 0.1)
        for number, text in enumerate(texts)
    ]
    return PosterContent(title, "A caption.", x, y, np.ones(pages), np.ones(pages, np.int64), labels)


def texts_in(svg):
    return [text.text for text in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize("pages", [300, 60_000])
def test_pages_are_drawn_where_they_lie(pages):
    pixels = imread(io.BytesIO(draw_poster(content_with([], pages), "png", SMALL)))
    is_painted = np.abs(pixels[..., :3] - pixels[0, 0, :3]).max(axis=2) > 0.02
    middle_row, middle_column = np.array(is_painted.shape) // 2
    assert is_painted[25 : middle_row - 10, 45 : middle_column - 10].mean() > 0.95
    assert not is_painted[middle_row + 40 : -60, middle_column + 40 : -70].any()


@pytest.mark.parametrize("text", ["$a_1$ and $\\b$", "<b>&amp;</b>", "الأرض", "地球", "\U0010fffd"])
def test_a_title_stays_text(text, caplog):
    assert texts_in(draw_poster(content_with([text], title=text), "svg")) == [text, text, "A caption."]
    assert not caplog.text


def test_control_characters_are_shown_as_codes():
    assert texts_in(draw_poster(content_with(["a\x1b\uffff"]), "svg", SMALL)) == ["a\\x1b\ufffd"]


def test_a_name_without_a_font_is_left_out_of_pixels_and_counted(caplog):
    with patch("wikigraph.write.poster.fonts._installed_families", return_value=[]):
        assert draw_poster(content_with(["Earth", "地球"]), "png", SMALL) == draw_poster(
            content_with(["Earth"]), "png", SMALL
        )
    assert "no font on this machine has: 1, such as '地球'" in caplog.text


def test_the_name_of_a_topic_makes_way_for_an_earlier_label():
    labels = [PosterLabel(kind, kind.name, 1, 0.5, 0.5, 0.1) for kind in (LabelKind.SUBTOPIC, *[LabelKind.TOPIC] * 4)]
    svg = draw_poster(replace(content_with([]), labels=labels), "svg")
    assert texts_in(svg)[:5] == ["SUBTOPIC", *["TOPIC"] * 4]


def test_a_language_gets_its_own_forms_of_letters():
    installed = [FontEntry(name=f"Sans CJK {forms}", weight=400) for forms in ("HK", "JP", "SC")]
    with patch.object(fontManager, "ttflist", installed):
        assert [_installed_families(language)[0][-2:] for language in ("ja", "zh", None)] == ["JP", "SC", "HK"]


def test_the_same_map_gives_the_same_bytes():
    assert draw_poster(content_with(["Earth"]), "svg", SMALL) == draw_poster(content_with(["Earth"]), "svg", SMALL)


def test_no_labels_overlap_in_a_browser(browser, tmp_path):
    (tmp_path / "map.svg").write_bytes(draw_poster(content_with([f"Name {number}" for number in range(300)]), "svg"))
    tab = browser.new_page()
    tab.goto((tmp_path / "map.svg").as_uri())
    boxes = tab.evaluate("[...document.querySelectorAll('text')].map(text => text.getBoundingClientRect().toJSON())")
    assert 60 < len(boxes) < 300
    for one, other in combinations(boxes, 2):
        side_by_side = one["right"] <= other["left"] or other["right"] <= one["left"]
        assert side_by_side or one["bottom"] <= other["top"] or other["bottom"] <= one["top"]
