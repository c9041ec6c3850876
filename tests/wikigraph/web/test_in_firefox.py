"""One pass through the explorer in Firefox, on the bundled sample. The other tests of screens use Chromium."""

import pytest

from tests.wikigraph.web.client import DESK, serving

COUNT_COLOURS = """
const canvas = document.querySelector("canvas");
const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
return new Set(new Uint32Array(pixels.buffer)).size;
"""


class Window:
    """Selenium's driver, with elements named by CSS selectors and waited for."""

    def __init__(self, driver):
        self.driver = driver

    def wait_until(self, is_so):
        from selenium.common import StaleElementReferenceException
        from selenium.webdriver.support.wait import WebDriverWait

        wait = WebDriverWait(self.driver, 60, poll_frequency=0.05, ignored_exceptions=[StaleElementReferenceException])
        return wait.until(lambda _: is_so())

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def find(self, selector, text=""):
        return self.wait_until(lambda: next((each for each in self.all(selector) if text in each.text), None))

    def texts(self, selector):
        return [element.text for element in self.all(selector)]

    def go_to(self, view, heading):
        self.find("header nav a", view).click()
        self.find("h1", heading)


@pytest.fixture
def firefox(package, program, tmp_path):
    """By the test's end, no script may have failed."""
    package("selenium")
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox")
    options.add_argument("--headless")
    options.enable_bidi = True
    options.set_preference("browser.download.folderList", 2)  # The folder that the next line names.
    options.set_preference("browser.download.dir", str(tmp_path))
    # With the driver's path, Selenium fetches nothing.
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        errors = []
        driver.script.add_javascript_error_handler(errors.append)
        driver.set_window_size(**DESK)
        yield Window(driver)
    assert errors == []


def test_a_newcomers_first_visit(firefox, tmp_path):
    from selenium.webdriver import ActionChains, Keys

    with serving() as url:
        firefox.driver.get(url)
        assert "Skywiki" in firefox.find("h1").text

        # The search box leads to a page, by the keyboard alone.
        ActionChains(firefox.driver).send_keys("/", "galilean").perform()
        firefox.find("[role=option]", "Galilean moons")
        ActionChains(firefox.driver).send_keys(Keys.DOWN, Keys.ENTER).perform()
        firefox.find("h1", "Galilean moons")
        assert firefox.find("#could-be-linked-from mark").text == "Galilean moons"
        assert firefox.find("#could-be-linked-from code").text == "[[Galilean moons]]"

        # The map is drawn, zooms, and shows the topic that is chosen.
        firefox.go_to("Map", "Skywiki")
        firefox.find(".stage[aria-busy=false]")
        assert {"Chemistry", "Mythology", "Spaceflight"} <= set(firefox.texts(".label"))
        assert firefox.driver.execute_script(COUNT_COLOURS) > 10
        ActionChains(firefox.driver).move_to_element(firefox.find("canvas")).perform()
        ActionChains(firefox.driver).scroll_from_origin(_middle_of(firefox.find("canvas")), 0, -300).perform()
        firefox.wait_until(lambda: "at=" in firefox.driver.current_url)
        assert float(firefox.driver.current_url.rpartition(",")[2]) > 1
        firefox.find(".places a", "Mythology").click()
        assert "Zeus" in firefox.find("#chosen", "Mythology").text
        firefox.find(".stage[aria-busy=false]")

        firefox.go_to("Paths", "Paths")
        firefox.find("[name=from]").send_keys("Apollo 11")
        firefox.find("[name=to]").send_keys("Neptune", Keys.ENTER)
        firefox.find("main", "2 shortest chains of 3 links")

        # A work list is filtered, and then downloaded.
        firefox.go_to("Pages", "Pages")
        firefox.find("[name=orphans]").click()
        firefox.find("[name=category]").send_keys("Moons", Keys.ENTER)
        firefox.wait_until(lambda: firefox.texts("#rows td.title") == ["Galilean moons"])
        firefox.find("a[href^='/pages.wiki']").click()
        saved = firefox.wait_until(lambda: "".join(path.read_text("utf-8") for path in tmp_path.glob("*.wiki")))
        assert "[[Galilean moons]]" in saved


def _middle_of(element):
    from selenium.webdriver.common.actions.wheel_input import ScrollOrigin

    return ScrollOrigin.from_element(element)
