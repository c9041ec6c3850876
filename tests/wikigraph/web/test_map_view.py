"""The map in a real browser. `quarters` says where its pages lie."""

import math
from itertools import combinations
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest

from tests.reference import dump, page
from tests.wikigraph.web.client import DESK, PHONE, press, said, serving, titles
from tests.wikigraph.web.quarters import APART, ODD, PAGES, TOPICS
from wikigraph import Index

BOXES = "all => all.map(each => each.getBoundingClientRect().toJSON())"


def are_apart(a, b):
    return a["right"] <= b["left"] or b["right"] <= a["left"] or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]


class MapTab:
    """A tab with the map. Motion is reduced unless a test asks for it, so that no test waits for a flight."""

    def __init__(self, visit, url, path="/map", **options):
        self.tab = visit(url, path, **{"viewport": DESK, "reduced_motion": "reduce"} | options)
        self.rest()

    def rest(self):
        self.tab.wait_for_selector(".stage[aria-busy=false]")

    def asked(self, name):
        return parse_qs(urlsplit(self.tab.evaluate("location.href")).query).get(name, [None])[0]

    def place(self):
        self.rest()
        return [float(number) for number in (self.asked("at") or "0.5,0.5,1").split(",")]

    def side(self):
        """The length of the map's side in pixels. At zoom 1, it fills nearly all of the stage."""
        box = self.tab.locator("canvas").bounding_box()
        return 0.977 * min(box["width"], box["height"]) * self.place()[2]

    def pixel_of(self, x, y):
        box = self.tab.locator("canvas").bounding_box()
        middle_x, middle_y, _ = self.place()
        right, down = (x - middle_x) * self.side(), (y - middle_y) * self.side()
        return box["x"] + box["width"] / 2 + right, box["y"] + box["height"] / 2 + down

    def colour_at(self, x, y):
        script = """(canvas, [x, y]) => {
          const box = canvas.getBoundingClientRect(), ratio = canvas.width / box.width;
          const pixel = canvas.getContext('2d').getImageData((x - box.x) * ratio, (y - box.y) * ratio, 1, 1);
          return [...pixel.data.slice(0, 3)];
        }"""
        return self.tab.locator("canvas").evaluate(script, self.pixel_of(x, y))

    def stands_out(self, x, y):
        """How far the colour there is from that of the empty sea."""
        sea = self.tab.locator(".stage").evaluate("stage => getComputedStyle(stage).backgroundColor.match(/\\d+/g)")
        return math.dist(self.colour_at(x, y), list(map(int, sea)))

    def labels(self, kind=""):
        self.rest()
        return self.tab.locator(f".label{kind}").all_inner_texts()

    def card(self, heading):
        self.tab.locator("#chosen").get_by_role("heading", name=heading, exact=True).wait_for()
        self.rest()
        return said(self.tab, "#chosen")

    def check_labels(self):
        """No label touches another, a control or the edge."""
        self.rest()
        labels = self.tab.locator(".label").evaluate_all(BOXES)
        controls = self.tab.locator(".floating:visible, .side, header").evaluate_all(BOXES)
        assert labels
        for a, b in [*combinations(labels, 2), *((label, control) for label in labels for control in controls)]:
            assert are_apart(a, b)
        size = self.tab.viewport_size
        assert all(
            box["left"] >= 0 and box["right"] <= size["width"] and box["bottom"] <= size["height"] for box in labels
        )


def test_topics_from_afar_subtopics_from_nearer_and_titles_from_near(visit, quarters_url, quarters_wiki):
    view = MapTab(visit, quarters_url)
    assert sorted(view.labels()) == sorted(TOPICS)
    assert "Half 1" in MapTab(visit, quarters_url, "/map?at=0.24,0.24,2.5").labels(".subtopic")

    view = MapTab(visit, quarters_url, "/map?at=0.3,0.3,40")
    near = quarters_wiki.select(where=["x>0.28", "x<0.32", "y>0.285", "y<0.315"])["title"].to_pylist()
    assert len(view.labels()) > 30 and set(view.labels()) <= set(near)
    view.check_labels()
    # Only the tiles in sight were loaded.
    loaded = view.tab.evaluate("performance.getEntriesByType('resource').map(each => each.name)")
    tiles = {urlsplit(each).query.removesuffix("&colour=topic") for each in loaded if "map_tile" in each}
    assert tiles == {"z=0&x=0&y=0", "z=1&x=0&y=0", "z=2&x=1&y=1"}


@pytest.mark.parametrize(
    "options", [{"viewport": PHONE, "device_scale_factor": 2.625}, {"color_scheme": "dark"}], ids=str
)
def test_labels_never_overlap(visit, mapped_url, options):
    view = MapTab(visit, mapped_url, **options)
    for query in ("colour=bytes", "at=0.4,0.6,2", "title=Sun", "from=Moon&to=Pluto", "topic=1", "match=a"):
        view.tab.goto(f"{mapped_url}/map?{query}")
        view.check_labels()
        assert view.tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert len({box["top"] for box in view.tab.locator("header nav a").evaluate_all(BOXES)}) == 1


def test_labels_do_not_overlap_during_a_flight(visit, quarters_url):
    view = MapTab(visit, quarters_url, "/map?at=0.3,0.3,30", reduced_motion="no-preference")
    frames = view.tab.evaluate("""async () => {
      document.querySelector('[data-zoom=all]').click();
      const frames = [];
      while (document.querySelector('.stage').ariaBusy === 'true') {
        await new Promise(requestAnimationFrame);
        frames.push([...document.querySelectorAll('.label')].map(each => each.getBoundingClientRect().toJSON()));
      }
      return frames;
    }""")
    assert len(set(map(str, frames))) > 2
    assert all(are_apart(a, b) for boxes in frames for a, b in combinations(boxes, 2))


def test_the_mouse_pans_and_zooms_around_its_pointer(visit, quarters_url):
    view = MapTab(visit, quarters_url)
    mouse = view.tab.mouse
    x, y = view.pixel_of(0.5, 0.5)
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + 100, y - 50, steps=3)
    mouse.up()
    assert view.place() == pytest.approx([0.5 - 100 / view.side(), 0.5 + 50 / view.side(), 1], abs=0.002)

    pointer = view.pixel_of(0.3, 0.7)
    mouse.dblclick(*pointer)
    assert view.place()[2] == 2
    mouse.wheel(0, -240)
    view.tab.wait_for_url("**/map?at=*,4")
    assert view.pixel_of(0.3, 0.7) == pytest.approx(pointer, abs=4)
    view.tab.get_by_role("button", name="Zoom out").click()
    assert view.place()[2] == 2
    view.tab.get_by_role("button", name="Show the whole map").click()
    assert (view.place(), view.asked("title")) == ([0.5, 0.5, 1], None)


def test_fingers_pinch_drag_and_tap(visit, quarters_url):
    view = MapTab(visit, quarters_url, viewport=PHONE, has_touch=True)
    session = view.tab.context.new_cdp_session(view.tab)
    x, y = view.pixel_of(0.5, 0.5)

    def swipe(starts, ends):
        for kind, offsets in (("touchStart", starts), ("touchMove", ends), ("touchEnd", [])):
            points = [{"x": x + right, "y": y, "id": finger} for finger, right in enumerate(offsets)]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    swipe([-30, 30], [-90, 90])
    assert view.place() == pytest.approx([0.5, 0.5, 3], abs=0.01)
    swipe([0], [60])
    assert view.place() == pytest.approx([0.5 - 60 / view.side(), 0.5, 3], abs=0.01)
    view.tab.touchscreen.tap(*view.pixel_of(*APART["P0"]))
    view.card("P0")
    view.tab.get_by_role("button", name="Enlarge this panel").click()
    assert view.tab.locator(".side").bounding_box()["height"] > PHONE["height"] / 2


def test_the_keyboard_moves_and_chooses(visit, quarters_url):
    view = MapTab(visit, quarters_url)
    view.tab.locator("canvas").focus()
    for key in ("+", "+", "-", "ArrowRight", "ArrowUp"):
        view.tab.keyboard.press(key)
    x, y, zoom = view.place()
    assert x > 0.5 > y and zoom == 2
    view.tab.keyboard.press("0")
    view.rest()
    view.tab.keyboard.press("Enter")
    view.card("P0")
    view.tab.keyboard.press("Escape")
    view.rest()
    assert (said(view.tab, "#chosen"), view.asked("title")) == ("", None)


def test_hovering_names_a_page_and_a_click_shows_its_links(visit, quarters_url):
    view = MapTab(visit, quarters_url)
    view.tab.mouse.move(*view.pixel_of(*APART["P1"]))
    assert view.tab.locator(".label.hover").inner_text() == "P1"
    view.check_labels()
    # The link from P1 to P2 bows to its left, by 7% of its length.
    assert max(view.stands_out(0.5 + 0.042 + step / 1000, 0.5) for step in (-1, 0, 1)) < 10
    view.tab.mouse.click(*view.pixel_of(*APART["P1"]))
    assert "1 link in\nP0\n2 links out\nP0" in view.card("P1")
    assert max(view.stands_out(0.5 + 0.042 + step / 1000, 0.5) for step in (-1, 0, 1)) > 60

    view.tab.locator("#chosen").get_by_role("link", name="P0").first.click()
    card = view.card("P0")
    assert f"{PAGES - 1:,} links in" in card and "The highest 250 are drawn" in card
    press(view.tab, view.tab.get_by_role("link", name="Open its view"))
    assert view.tab.inner_text("h1") == "P0"


def test_a_search_flies_to_a_page_and_back_returns(visit, quarters_url, quarters_wiki):
    view = MapTab(visit, quarters_url, "/map?at=0.2,0.3,2&colour=even", reduced_motion="no-preference")
    lowest = quarters_wiki.page("P54321")
    view.tab.fill("#q", "P54321")
    view.tab.get_by_role("option", name="P54321").click()
    view.card("P54321")
    x, y, zoom = view.place()
    assert (x, y) == pytest.approx((lowest["x"], lowest["y"]), abs=1e-4) and zoom > 5
    assert view.labels(".chosen") == ["P54321"]
    view.tab.select_option("#colour", "kind")
    view.rest()

    view.tab.reload()
    view.card("P54321")
    assert (view.place(), view.tab.input_value("#colour")) == ([x, y, zoom], "kind")
    view.tab.go_back()
    view.tab.get_by_role("heading", name="even").wait_for()
    view.tab.go_back()
    view.tab.locator("#chosen section").wait_for(state="detached")
    assert (view.place(), view.tab.input_value("#colour")) == ([0.2, 0.3, 2], "even")


def test_a_filter_lights_the_lowest_page_from_afar_and_its_title_stays_text(visit, quarters_url):
    view = MapTab(visit, quarters_url, "/map?at=0.5,0.5,1&colour=even", viewport={"width": 800, "height": 500})
    unlit = view.stands_out(*APART["P1"])
    assert view.stands_out(*APART[ODD]) == 0 < unlit
    view.tab.get_by_text("Light up pages by filters").click()
    view.tab.get_by_label("Orphans").check()
    press(view.tab, view.tab.get_by_role("button", name="Show", exact=True))
    assert (view.place(), view.asked("colour"), said(view.tab, "#found h2")) == ([0.5, 0.5, 1], "even", "1 page is lit")
    assert view.stands_out(*APART[ODD]) > 100 and view.stands_out(*APART["P1"]) < unlit / 2
    assert view.labels(".title") == [ODD]
    view.tab.mouse.click(*view.pixel_of(*APART[ODD]))
    assert "It is in no topic" in view.card(ODD)
    assert (view.tab.locator("main img, main b").count(), view.tab.evaluate("window.hit")) == (0, None)
    press(view.tab, view.tab.get_by_role("link", name="Clear the filters"))
    assert (view.asked("orphans"), view.asked("title")) == (None, ODD)


def test_lit_pages_beyond_the_bound_light_up_from_near(visit, quarters_url, quarters_wiki):
    low = quarters_wiki.select(offset=59_000, limit=1).to_pylist()[0]
    strengths = []
    for name in ("where", "not_where"):
        query = urlencode({"at": f"{low['x']:.6f},{low['y']:.6f},80", name: f"n={low['n']}"})
        view = MapTab(visit, quarters_url, f"/map?{query}")
        strengths.append(view.stands_out(low["x"], low["y"]))
    # Now it is the only page that is not lit. Only lit pages get titles.
    assert strengths[0] > 2 * strengths[1] and len(view.labels(".title")) > 10
    beyond_the_bound = quarters_wiki.pages["title"][50_001:].to_pylist()
    assert low["title"] not in view.labels() and set(view.labels()) & set(beyond_the_bound)


@pytest.mark.parametrize(("scheme", "ratio"), [("light", 1), ("dark", 1.5)])
def test_a_dot_has_the_colour_that_the_key_gives_its_value(visit, quarters_url, scheme, ratio):
    view = MapTab(visit, quarters_url, "/map?colour=kind", color_scheme=scheme, device_scale_factor=ratio)
    assert view.tab.locator(".key li").all_inner_texts() == ["common", "<i>rare", "no value"]
    key = view.tab.locator(".key li").evaluate_all(
        "all => all.map(e => getComputedStyle(e, '::before').backgroundColor)"
    )
    assert [f"rgb{tuple(view.colour_at(*APART[title]))}" for title in ("P0", "P1")] == key[:2]


def test_a_path_is_chosen_and_drawn(visit, quarters_url):
    view = MapTab(visit, quarters_url, f"/map?{urlencode({'title': ODD})}")
    view.tab.get_by_role("link", name="A path from here").click()
    view.tab.get_by_text("Now choose its end").wait_for()
    view.tab.fill("#q", "p2")
    view.tab.keyboard.press("Enter")
    assert "1 shortest chain of 3 links" in view.card(f"{ODD} → P2")
    assert sorted(view.labels(":is(.chosen, .stop)")) == [ODD, "P0", "P1", "P2"]
    # The arrow lies in the middle of the first link, which bows to its left.
    assert math.dist(view.colour_at(0.35, 0.5 - 0.021), view.colour_at(0.35, 0.5 + 0.021)) > 100
    view.tab.get_by_role("link", name="The other way").click()
    assert "No chain of links leads there: no other page links to" in view.card(f"P2 → {ODD}")


def test_a_topic_is_chosen_from_the_list_or_by_its_name(visit, quarters_url):
    view = MapTab(visit, quarters_url)
    view.tab.locator(".places").get_by_role("link", name="North-east").click()
    assert "2 subtopics" in view.card("North-east")
    assert view.place()[:2] == pytest.approx([0.76, 0.24], abs=0.01)
    view.tab.locator("#chosen").get_by_role("link", name="Half 3").click()
    assert "in North-east" in view.card("Half 3")
    view.tab.get_by_role("button", name="Show the whole map").click()
    view.tab.mouse.click(*view.pixel_of(0.24, 0.76))
    view.card("South-west")


def test_the_other_views_lead_to_the_map(visit, mapped_url, mapped_sample):
    tab = visit(mapped_url, reduced_motion="reduce")
    category = mapped_sample.categories(limit=1).to_pylist()[0]
    for path, heading in [
        ("/page?title=Moon", "Moon"),
        ("/path?from=Moon&to=Pluto", "Moon → Pluto"),
        (
            "/pages?links_to=Moon&sort=bytes",
            f"{mapped_sample.page('Moon')['links_in']} pages that link to Moon are lit",
        ),
        (f"/category?name={category['name']}", f"{category['pages']} pages in {category['name']} are lit"),
    ]:
        tab.goto(mapped_url + path)
        press(tab, tab.get_by_role("link", name="Show on the map"))
        tab.locator(".sheet").get_by_role("heading", name=heading, exact=True).wait_for()
    tab.goto(mapped_url + "/map")
    tab.fill("#q", category["name"])
    press(tab, tab.get_by_role("option", name=f"{category['name']} category").first)
    assert said(tab, "#found h2") == heading


def test_enter_takes_a_category_if_no_title_matches(visit, mapped_url):
    view = MapTab(visit, mapped_url)
    view.tab.fill("#q", "Small bodies")
    view.tab.keyboard.press("Enter")
    view.tab.locator("#found").get_by_role("heading", name="pages in Small bodies are lit").wait_for()


def test_a_subtopic_needs_no_topic_and_dims_no_lit_page(visit, quarters_url):
    view = MapTab(visit, quarters_url, "/map?at=0.5,0.5,1&subtopic=3&orphans=true")
    assert "in North-east" in view.card("Half 3")
    assert view.labels(".title") == [ODD]


def test_only_columns_with_values_are_offered_as_colours(visit, quarters_url):
    offered = MapTab(visit, quarters_url).tab.locator("#colour option").all_inner_texts()
    assert {"Rank", "views"} <= set(offered)
    assert not {"Bytes", "Wikidata", "Categories"} & set(offered)


def test_topics_need_no_script(visit, quarters_url, quarters_wiki):
    tab = visit(quarters_url, "/map", java_script_enabled=False, viewport=PHONE)
    press(tab, tab.get_by_role("link", name=TOPICS[3]))
    assert tab.inner_text("h1").strip() == TOPICS[3]
    press(tab, tab.get_by_role("link", name="Half 8", exact=True))
    expected = quarters_wiki.select(where="subtopic=8", limit=50)["title"].to_pylist()
    assert titles(tab) == expected
    press(tab, tab.get_by_role("link", name=expected[0], exact=True))
    assert f"In the topic {TOPICS[3]}, and its subtopic Half 8." in said(tab)


def test_what_is_wrong_is_said_and_the_map_stays(visit, mapped_url):
    view = MapTab(visit, mapped_url, "/map?title=Jupitr&colour=nope&category=Nope&at=x")
    alerts = " ".join(view.tab.get_by_role("alert").all_inner_texts())
    assert "must be x, y" in alerts and "no column 'nope'" in alerts and "Jupitr" in alerts
    view.tab.locator("#chosen").get_by_role("link", name="Jupiter", exact=True).click()
    view.card("Jupiter")
    view.check_labels()
    view.tab.route("**/api/**", lambda route: route.abort())
    view.tab.select_option("#colour", "bytes")
    view.tab.locator(".trouble").get_by_text("The server does not answer").wait_for()


@pytest.mark.parametrize("names", [[], ["Alone", "Apart"]], ids=len)
def test_a_wiki_without_links(visit, tmp_path, names):
    (tmp_path / "wiki.xml").write_bytes(
        dump(*(page(name, "", namespace=0) for name in names), page("Talk:A", "", namespace=1))
    )
    Index.build(tmp_path / "wiki.xml", tmp_path / "index").map()
    with serving(tmp_path / "index") as url:
        view = MapTab(visit, url)
        assert (sorted(view.labels()), said(view.tab, "#topics")) == (names, "0 topics")
        assert not view.tab.get_by_role("alert").count()


def test_the_bow_tie_leads_to_its_pages(visit, mapped_url, mapped_sample):
    parts = mapped_sample.pages["bow_tie"].to_pylist()
    tab = visit(mapped_url, viewport=PHONE)
    for name, term in zip(("in", "core", "out", "other"), tab.locator("#bow-tie dt").all_inner_texts(), strict=True):
        assert term.startswith(f"{name.title()}: {parts.count(name)} page")
        assert term.endswith(f" {100 * parts.count(name) / len(parts):.1f}%")
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    press(tab, tab.locator("#bow-tie .core a"))
    assert said(tab, "#found") == f"{parts.count('core')} pages"
