// The pages as dots: which ones a view shows, how large they are, and their picture.
import { clamp } from "./camera.js";
import { Discs, pixelOf } from "./discs.js";
import { askForDots } from "./server.js";
import { Tiles } from "./tiles.js";

// A view shows as many of the highest pages as leaves each so many square pixels of the map.
// From afar they are a fine dust, which shows the shapes. From near they have room to be told apart.
const ROOM_FROM_AFAR = 8, ROOM_FROM_NEAR = 60;
// A dot's radius grows with a power of its rank. The power is higher in a wiki whose ranks differ less.
const LEAST_GROWTH = 0.28, MOST_GROWTH = 0.55;
const DIMMED = 0.2;
// A dot of this radius has a rim in the colour of the paper, which parts it from those beneath.
const RIMMED = 2.4;
// While the map moves, painting gets at most this share of the time. In between, the last picture is moved instead.
const SHARE_OF_TIME = 0.3;

export class Dots {
  #wiki;
  #waitFor;
  #tiles = null;
  #lit = null;
  #sample = null;
  #area = 1;
  #topic = null;
  #discs = new Discs();
  // The last picture: its view, the tiles in it, its scale of sizes, when it was finished and how long it took.
  #painted = null;
  #isStale = true;

  constructor(wiki, waitFor) {
    this.#wiki = wiki;
    this.#waitFor = waitFor;
  }

  // `lit` has the highest pages that pass the filters, if there are filters.
  colourBy(column, lit) {
    const needsFlags = lit && lit.count < this.#wiki.litPages;
    const filters = needsFlags ? this.#wiki.filters : [];
    this.#tiles = new Tiles(tile => askForDots("map_tile", [...Object.entries(tile), ["colour", column], ...filters]), this.#waitFor);
    this.#lit = lit;
    this.invalidate();
  }

  // An even sample of all pages tells the rank in any row. `area` is the share of the map that the pages fill.
  useSample(sample, area) {
    this.#sample = sample;
    this.#area = area;
    this.invalidate();
  }

  // All pages outside this topic or subtopic are dimmed, unless there are filters.
  stress(topic) {
    if (topic !== this.#topic) this.invalidate();
    this.#topic = topic;
  }

  invalidate() {
    this.#isStale = true;
  }

  // Draws the dots. Gives false if it has only moved an earlier picture, so that another frame is needed.
  draw(context, view, ratio, theme) {
    if (!this.#tiles || !this.#sample) return true;
    const scale = this.#scaleOf(view);
    const tiles = this.#tiles.inSight(view, scale.deepest);
    const last = this.#painted;
    const isCurrent = !this.#isStale && view.equals(last.view) && tiles.length === last.tiles.length;
    const mustWait = last && performance.now() - last.end < last.cost * (1 / SHARE_OF_TIME - 1);
    if (!isCurrent && !mustWait) this.#paint(view, tiles, scale, ratio, theme);
    const from = this.#painted.view, factor = view.size / from.size;
    const { canvas } = this.#discs;
    context.drawImage(canvas, view.screenX(from.mapX(0)), view.screenY(from.mapY(0)), factor * canvas.width / ratio, factor * canvas.height / ratio);
    return isCurrent || !mustWait;
  }

  // The radius of a page's dot in the last picture.
  radiusOf(rank) {
    return this.#painted ? radiusOn(this.#painted.scale, rank) : 2;
  }

  // The dot nearest to a pixel, if its edge lies within reach. One that is stressed wins over a dimmed one.
  nearest(view, pixelX, pixelY, reach) {
    const x = view.mapX(pixelX), y = view.mapY(pixelY);
    let best = null, least = Infinity;
    this.#eachShown(view, (dots, k, isStressed) => {
      const away = view.size * Math.sqrt((dots.x[k] - x) ** 2 + (dots.y[k] - y) ** 2);
      if (away > reach + 20) return;
      const gap = away - this.radiusOf(dots.rank[k]);
      const score = gap + (isStressed ? 0 : Math.min(reach, 20));
      if (gap > reach || score >= least) return;
      least = score;
      best = dotAt(dots, k);
    });
    return best;
  }

  // The highest stressed page in each cell of a grid, highest first. The grid lies on the map, so a drag keeps them.
  leaders(view, cellPixels) {
    const cells = 2 ** Math.round(Math.log2(view.size / cellPixels));
    const best = new Map();
    this.#eachShown(view, (dots, k, isStressed) => {
      if (!isStressed) return;
      const cell = Math.floor(dots.y[k] * 2 * cells) * (cells + 1) + Math.floor(dots.x[k] * cells);
      const leader = best.get(cell);
      if (!leader || dots.row[k] < leader.row) best.set(cell, dotAt(dots, k));
    });
    return [...best.values()].sort((a, b) => a.row - b.row);
  }

  // It changes with each new picture.
  get picture() {
    return this.#painted;
  }

  #scaleOf(view) {
    const { pages, pagesInLevel0 } = this.#wiki;
    const zoom = view.size / Math.min(view.width, view.height);
    const room = clamp(ROOM_FROM_AFAR * zoom ** 0.8, ROOM_FROM_AFAR, ROOM_FROM_NEAR);
    const rows = Math.max(pagesInLevel0, view.size ** 2 / room);
    const shown = Math.max(1, Math.min(pages, rows));
    const spacing = view.size * Math.sqrt(this.#area / shown);
    const least = clamp(0.26 * spacing ** 0.78, 0.55, 4.2);
    const sampled = this.#sample.rank.subarray(0, Math.ceil(this.#sample.count * shown / pages));
    const most = Math.min(17, 1 + 4.4 * least, 0.022 * view.size);
    const lowestRank = sampled.findLast(rank => rank > 0) ?? 1;
    const growth = Math.log(1.5 * most / least) / Math.log(sampled[0] / lowestRank);
    return {
      rows,
      deepest: Math.max(0, Math.ceil(Math.log2(shown / pagesInLevel0) / 2)),
      least,
      most,
      lowestRank,
      growth: clamp(growth, LEAST_GROWTH, MOST_GROWTH),
      // The fewer pages are lit, the larger they must be to be found.
      leastLit: clamp(0.11 * view.size / Math.sqrt(this.#wiki.litPages), 0.9, 3.4),
    };
  }

  // Calls `visit` for each dot of the last picture that lies in the view, the lowest first and the lit ones last.
  #eachShown(view, visit) {
    if (!this.#painted) return;
    const { tiles, scale } = this.#painted, lit = this.#lit, topic = this.#topic;
    const left = view.mapX(-scale.most), right = view.mapX(view.width + scale.most);
    const top = view.mapY(-scale.most), bottom = view.mapY(view.height + scale.most);
    const lastOfLit = lit?.row.at(-1) ?? -1;
    for (const dots of [...tiles].reverse().concat(lit ?? [])) {
      const { x, y, row } = dots;
      for (let k = dots.count - 1; k >= 0; k--) {
        if (x[k] < left || x[k] > right || y[k] < top || y[k] > bottom) continue;
        if (dots !== lit && (row[k] >= scale.rows || dots.isLit[k] && row[k] <= lastOfLit)) continue;
        const isInTopic = !topic || (topic.subtopic ? dots.subtopic[k] === topic.subtopic : dots.topic[k] === topic.topic);
        // The panel counts all pages that pass the filters, so a chosen topic must dim none of them.
        visit(dots, k, lit ? dots.isLit[k] === 1 : isInTopic);
      }
    }
  }

  #paint(view, tiles, scale, ratio, theme) {
    const start = performance.now();
    this.#painted = { view, tiles, scale };
    const discs = this.#discs, colours = theme.shades.map(pixelOf), paper = pixelOf(theme.paper);
    discs.clear(Math.round(view.width * ratio), Math.round(view.height * ratio));
    this.#eachShown(view, (dots, k, isStressed) => {
      const x = ratio * view.screenX(dots.x[k]), y = ratio * view.screenY(dots.y[k]);
      const isLit = dots.isLit[k] && isStressed;
      const radius = Math.max(radiusOn(scale, dots.rank[k]), isLit ? scale.leastLit : 0);
      // The lowest rows that are shown fade in, so that no dot pops up in a zoom.
      const fade = dots === this.#lit ? 1 : Math.min(1, 2.5 * (1 - dots.row[k] / scale.rows));
      if (isStressed && radius >= RIMMED) discs.add(x, y, ratio * (radius + 0.8), paper, 0.85);
      const strength = !isStressed ? DIMMED : isLit ? 1 : Math.min(1, 0.68 + 0.16 * radius);
      discs.add(x, y, ratio * radius, colours[dots.shade[k]], fade * strength);
    });
    discs.finish();
    this.#painted.end = performance.now();
    this.#painted.cost = this.#painted.end - start;
    this.#isStale = false;
  }
}

// The radius nears the largest one without a kink, so that the highest pages still differ.
function radiusOn({ least, most, lowestRank, growth }, rank) {
  if (!(rank > lowestRank) || most <= least) return least;
  const more = least * ((rank / lowestRank) ** growth - 1), room = most - least;
  return least + more * room / Math.sqrt(more * more + room * room);
}

const dotAt = (dots, k) => ({ row: dots.row[k], x: dots.x[k], y: dots.y[k], rank: dots.rank[k] });
