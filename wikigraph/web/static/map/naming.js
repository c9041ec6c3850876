// Chooses what to name in a view: topics from afar, subtopics from nearer, and pages from near.
// It makes the offers that labels.js places.
import { clamp } from "./camera.js";
import { askFor } from "./server.js";
import { Tiles } from "./tiles.js";

// How a region is named depends on its radius on the screen, in pixels. Below the last `least`, it is not.
const STYLES = {
  topic: [
    { least: 170, kind: "topic major", lines: 2 },
    { least: 62, kind: "topic", lines: 2 },
    { least: 36, kind: "topic middling", lines: 2 },
    { least: 8, kind: "topic minor", lines: 1 },
  ],
  subtopic: [{ least: 70, kind: "subtopic", lines: 2 }, { least: 30, kind: "subtopic minor", lines: 1 }],
};
// Up to this zoom, all topics are named and no subtopic is.
const FROM_AFAR = 1.7;
// Past it, a region loses its name once its radius is this share of the screen's shorter side,
const MOST_RADIUS = 0.45;
// or once its pages lie so far apart that their own titles say more.
const MOST_SPREAD = 19;
// Square pixels of the screen for each title, where there are the most.
const ROOM_OF_A_TITLE = 7500;
const CELL_PIXELS = 44;
const NEIGHBOURS_NAMED = 60;
const DEEPEST_LEVEL = 12;

// What tells the label of one page or region from all others.
export const keyOf = target => "row" in target ? `page ${target.row}` : `region ${target.topic}/${target.subtopic}`;

// Topics before subtopics, and the larger first.
const byClaim = (a, b) => Boolean(a.subtopic) - Boolean(b.subtopic) || b.pages - a.pages;

export class Naming {
  #wiki;
  #dots;
  #titles;
  #names;
  #leaders = { picture: null, dots: [] };

  constructor(wiki, dots, titles, waitFor) {
    this.#wiki = wiki;
    this.#dots = dots;
    this.#titles = titles;
    this.#names = new Tiles(async tile => (await askFor("map_names", tile)).rows, waitFor);
  }

  // The offers, the strongest claim first, and how many plain titles may be shown.
  offersFor(view, choice, tintOf) {
    const regions = this.#regions(view, tintOf);
    const topics = regions.filter(offer => !offer.target.subtopic);
    if (choice.path || choice.page) {
      const others = this.#ofLeaders(view, this.#mostTitles(view, false) >> 1, "faint");
      return { offers: [...this.#ofChoice(choice), ...topics, ...others], mostTitles: this.#mostTitles(view, true) };
    }
    const mostTitles = this.#mostTitles(view, this.#wiki.litPages > 0);
    const titles = this.#ofLeaders(view, 3 * mostTitles, "title");
    // A few lit pages are the point of the view, so they come before the regions.
    if (this.#wiki.litPages) return { offers: [...titles.slice(0, 12), ...topics, ...titles.slice(12)], mostTitles };
    const isWithin = ({ target }) => !choice.topic || !target.subtopic || target.topic === choice.topic.topic;
    return { offers: [...regions.filter(isWithin), ...titles], mostTitles };
  }

  ofPage(page, kind, leastRadius = 0) {
    const radius = Math.max(leastRadius, this.#dots.radiusOf(page.rank));
    return { key: keyOf(page), text: page.title ?? this.#titles.get(page.row), kind, x: page.x, y: page.y, radius, target: page };
  }

  // Titles come in as one zooms, and sooner if the wiki is so small that they do not crowd it.
  #mostTitles(view, areFew) {
    const most = view.width * view.height / ROOM_OF_A_TITLE;
    const zoom = view.size / Math.min(view.width, view.height);
    const byZoom = clamp(Math.log2(zoom / 1.4) / 3, 0, 1) ** 1.3;
    const bySize = clamp(1.25 - this.#wiki.pages / (4 * most * zoom * zoom), 0, 1);
    return Math.round(most * Math.max(byZoom, bySize, areFew ? 0.35 : 0));
  }

  #ofLeaders(view, count, kind) {
    if (!count) return [];
    if (this.#leaders.picture !== this.#dots.picture) {
      this.#leaders = { picture: this.#dots.picture, dots: this.#dots.leaders(view, CELL_PIXELS) };
    }
    const leaders = this.#leaders.dots.slice(0, count);
    this.#titles.want(leaders.map(dot => dot.row));
    return leaders.map(dot => this.ofPage(dot, kind, this.#wiki.litPages ? 3.4 : 0)).filter(offer => offer.text !== undefined);
  }

  #ofChoice({ page, path }) {
    const chosen = each => this.ofPage(each, "chosen", 9);
    if (path) {
      const stops = (path.chains[0] ?? []).slice(0, NEIGHBOURS_NAMED);
      const others = path.pages.slice(0, NEIGHBOURS_NAMED);
      return [...path.ends.map(chosen), ...stops.map(each => this.ofPage(each, "stop", 6)), ...others.map(each => this.ofPage(each, "title", 3))];
    }
    const neighbours = [...page.links_in.rows, ...page.links_out.rows].sort((a, b) => a.row - b.row);
    return [chosen(page), ...neighbours.map(each => this.ofPage(each, "title", 2))];
  }

  #regions(view, tintOf) {
    const shorterSide = Math.min(view.width, view.height);
    const zoom = view.size / shorterSide;
    const level = clamp(Math.floor(Math.log2(zoom)), 0, DEEPEST_LEVEL);
    // A tile names the largest of its regions, so most of those of its parent come again.
    const inSight = this.#names.inSight(view, level).flat().filter(region => view.shows(region));
    const regions = new Map(inSight.map(region => [keyOf(region), region]));
    const offers = [];
    for (const [key, region] of [...regions].sort(([, a], [, b]) => byClaim(a, b))) {
      const radius = region.radius * view.size;
      const isTooNear = zoom > FROM_AFAR && (radius > MOST_RADIUS * shorterSide || radius / Math.sqrt(region.pages) > MOST_SPREAD);
      const style = STYLES[region.subtopic ? "subtopic" : "topic"].find(({ least }) => radius >= least);
      if (isTooNear || !style) continue;
      // The topics come first, and a subtopic that only repeats the name of its own is left out.
      const isRepeat = offers.some(({ target }) => target.topic === region.topic && target.name === region.name);
      if (region.subtopic && (zoom <= FROM_AFAR || isRepeat)) continue;
      // A name such as "Film · Actor" has a part on each line.
      const text = region.name.split(" · ").slice(0, style.lines).join("\n");
      offers.push({ key, text, kind: style.kind, x: region.x, y: region.y, slack: 0.6 * radius, colour: tintOf(region.topic), target: region });
    }
    return offers;
  }
}
