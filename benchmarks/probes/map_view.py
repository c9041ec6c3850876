"""The explorer's map of an index that has one: how soon Chromium shows it, and how long its tiles and frames take."""

import argparse
import shutil
import time

import numpy as np

import wikigraph
from benchmarks.probes.explorer import _serving, _Timer
from wikigraph.query.map_tiles import MapTile

TILES = 300
WINDOW = {"width": 1440, "height": 900}
# The script in the page notes the moment after the first frame that has dots and names.
NOTE_FIRST_PICTURE = """
const hasTile = () => performance.getEntriesByType('resource').some(each => each.name.includes('map_tile?z=0'));
window.firstPicture = (async () => {
  while (!hasTile() || !document.querySelector('.label')) await new Promise(requestAnimationFrame);
  for (const _ of ['painted', 'shown']) await new Promise(requestAnimationFrame);
  return performance.now();
})();
"""
# Holds an arrow key and then another, and gives the milliseconds between the frames.
TIME_FRAMES = """async () => {
  const times = [];
  for (let frame = 0; frame < 120; frame++) {
    const key = frame % 40 < 20 ? 'ArrowLeft' : 'ArrowRight';
    document.querySelector('canvas').dispatchEvent(new KeyboardEvent('keydown', { key, repeat: true }));
    times.push(await new Promise(requestAnimationFrame));
  }
  return times.slice(1).map((time, k) => time - times[k]);
}"""


def report_map_view(index):
    wiki_map = wikigraph.Index(index).wiki_map()
    with _serving(index) as (_, host):
        rows = _in_chromium(host, wiki_map)
        timed = _Timer(host)
        tiles = _tiles_under_pages(wiki_map)
        rows["a tile"] = [timed(tile) for tile in tiles]
        # The browser asks for these two before any tile, and the server remembers their work.
        timed("/api/map_key?colour=links_in")
        timed("/map?where=links_out>3")
        rows["a tile, coloured by a column"] = [timed(f"{tile}&colour=links_in") for tile in tiles]
        rows["a tile, lit by a filter"] = [timed(f"{tile}&where=links_out>3") for tile in tiles]
    print("| Of | Median, ms | 95th percentile | Most |\n| --- | --- | --- | --- |")
    for name, times in rows.items():
        print(f"| {name} | " + " | ".join(f"{each:.0f}" for each in np.percentile(times, [50, 95, 100])) + " |")


def _in_chromium(host, wiki_map):
    """Prints the time to the first picture, from a server that has just started. Gives the times of frames."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport=WINDOW)
        tab.add_init_script(NOTE_FIRST_PICTURE)
        start = time.perf_counter()
        tab.goto(f"http://{host}/map")
        first_picture = tab.evaluate("() => window.firstPicture")
        tab.wait_for_selector(".stage[aria-busy=false]")
        whole = time.perf_counter() - start
        print(f"{len(wiki_map):,} pages. The first picture is there after {first_picture / 1000:.2f} s,", end=" ")
        print(f"and all its tiles after {whole:.2f} s.\n")

        frames = {}
        top = wiki_map.dots(np.array([0]))
        for zoom in (1, 8):
            tab.goto(f"http://{host}/map?at={top.x[0]:.5f},{top.y[0]:.5f},{zoom}")
            tab.wait_for_selector(".stage[aria-busy=false]")
            frames[f"a frame while moving, at zoom {zoom}"] = tab.evaluate(TIME_FRAMES)
        return frames


def _tiles_under_pages(wiki_map):
    """The addresses of tiles at random pages, as many for each level."""
    levels = 1
    while MapTile(levels, 0, 0).page_rows.start < len(wiki_map):
        levels += 1
    dots = wiki_map.dots(np.random.default_rng(1).integers(0, len(wiki_map), TILES))
    addresses = []
    for number, place in enumerate(zip(dots.x, dots.y, strict=True)):
        level = number % levels
        column, row = (min(int(each * 2**level), 2**level - 1) for each in place)
        addresses.append(f"/api/map_tile?z={level}&x={column}&y={row}")
    return addresses


def main():
    parser = argparse.ArgumentParser("python -m benchmarks.probes.map_view", description=__doc__)
    parser.add_argument("index", metavar="INDEX")
    report_map_view(parser.parse_args().index)


if __name__ == "__main__":
    main()
