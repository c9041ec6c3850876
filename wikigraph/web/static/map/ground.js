// The land under each large topic. It has a coast where the topic's pages thin out, and rises where they crowd.
import { clamp } from "./camera.js";
import { outline } from "./contours.js";

// Heights are worked out on a grid that reaches a little beyond the map.
const SIDE = 256, BEYOND = 0.08;
const CELLS_IN_A_UNIT = SIDE / (1 + 2 * BEYOND);
const MOST_TOPICS = 60;
const LEAST_SHARE = 0.002;
// The coast and the lines within it, as shares of the height at a usual page of the topic.
const LEVELS = [0.17, 0.75];
// A shelf is a wider, fainter outline, which joins the islands of one topic. It needs fewer pages.
const LEVEL_OF_A_SHELF = 0.11;
const POINTS_OF_SHELVES = 4000;

export class Ground {
  #lands;

  // `sample` has some dots that are spread evenly over all pages.
  constructor(sample) {
    const spacing = 1 / Math.sqrt(sample.count);
    const topics = largeTopics(sample);
    const lands = outlines(topics, clamp(0.7 * spacing, 0.0065, 0.045), LEVELS);
    const fewer = topics.map(({ points }) => ({ points: points.filter((_, k) => k % Math.ceil(sample.count / POINTS_OF_SHELVES) === 0) }));
    const shelves = outlines(fewer, clamp(0.7 * spacing, 0.02, 0.045), [LEVEL_OF_A_SHELF]);
    this.#lands = topics.map(({ topic }, k) => ({ topic, shelf: shelves[k][0], coast: lands[k][0], slopes: lands[k].slice(1) }));
  }

  // `tintOf` gives a topic's colour, and `strengthOf` how strongly it shows, from 0 to 1.
  draw(context, view, tintOf, strengthOf) {
    const cell = view.size / CELLS_IN_A_UNIT;
    // From near, the outlines are too coarse to mean anything, and only a faint tint stays.
    const sharpness = clamp(1.6 - cell / 25, 0, 1);
    context.save();
    context.translate(view.screenX(-BEYOND), view.screenY(-BEYOND));
    context.scale(cell, cell);
    context.lineWidth = 1 / cell;
    for (const { topic, shelf, coast, slopes } of this.#lands) {
      const strength = strengthOf(topic);
      context.fillStyle = context.strokeStyle = tintOf(topic);
      context.globalAlpha = strength * 0.065;
      context.fill(shelf);
      context.globalAlpha = strength * (0.03 + 0.05 * sharpness);
      context.fill(coast);
      if (!sharpness) continue;
      context.globalAlpha = strength * sharpness * 0.32;
      context.stroke(coast);
      context.globalAlpha = strength * sharpness * 0.06;
      for (const slope of slopes) context.fill(slope);
    }
    context.restore();
  }
}

// The share of the map that all `pages` would fill if each were as crowded as a usual one is.
// It is told from how many pairs of the sample share a cell of a grid.
export function filledArea({ count, x, y }, pages) {
  const across = Math.ceil(Math.sqrt(Math.min(pages, 9 * count) / 2));
  const inCell = new Uint32Array((across + 1) ** 2);
  let pairs = 0;
  for (let k = 0; k < count; k++) pairs += inCell[Math.floor(y[k] * across) * (across + 1) + Math.floor(x[k] * across)]++;
  return pairs ? clamp(count * count / (2 * pairs * across * across), 0.02, 0.6) : 0.6;
}

// For each topic, an outline at each of the levels. `blur` is the width of the hill that one page raises.
function outlines(topics, blur, levels) {
  const hillsOf = topics.map(({ points }) => hills(points, blur * CELLS_IN_A_UNIT));
  const all = new Float32Array(SIDE * SIDE);
  for (const { heights, box } of hillsOf) eachPlaceIn(box, k => { all[k] += heights[k]; });
  return topics.map(({ points }, place) => {
    const { heights, box } = hillsOf[place];
    const atPages = Float32Array.from(points, ({ x, y }) => heights[Math.round(y) * SIDE + Math.round(x)]).sort();
    const usual = atPages[atPages.length >> 1];
    // The other topics' pages lower the land, which leaves a strait between two neighbours.
    eachPlaceIn(box, k => { heights[k] -= all[k] - heights[k]; });
    return levels.map(level => outline(heights, SIDE, box, level * usual));
  });
}

function eachPlaceIn({ left, top, right, bottom }, visit) {
  for (let row = top; row <= bottom; row++) for (let column = left; column <= right; column++) visit(row * SIDE + column);
}

// Each with the places of its pages on the grid. Topics are numbered by size.
function largeTopics(sample) {
  const topics = Array.from({ length: MOST_TOPICS }, (_, k) => ({ topic: k + 1, points: [] }));
  const onGrid = place => (place + BEYOND) * CELLS_IN_A_UNIT;
  for (let k = 0; k < sample.count; k++) topics[sample.topic[k] - 1]?.points.push({ x: onGrid(sample.x[k]), y: onGrid(sample.y[k]) });
  return topics.filter(({ points }) => points.length >= Math.max(2, LEAST_SHARE * sample.count));
}

// The sum of a bell around each point, as wide as `blur`; and a box whose border lies beyond them all.
function hills(points, blur) {
  const heights = new Float32Array(SIDE * SIDE);
  const reach = Math.ceil(3 * blur);
  const bell = away => Math.exp(-away * away / (2 * blur * blur));
  const acrossBell = new Float32Array(SIDE);
  const box = { left: SIDE, top: SIDE, right: 0, bottom: 0 };
  for (const { x, y } of points) {
    const left = Math.max(1, Math.round(x) - reach), right = Math.min(SIDE - 2, Math.round(x) + reach);
    const top = Math.max(1, Math.round(y) - reach), bottom = Math.min(SIDE - 2, Math.round(y) + reach);
    box.left = Math.min(box.left, left - 1);
    box.top = Math.min(box.top, top - 1);
    box.right = Math.max(box.right, right + 1);
    box.bottom = Math.max(box.bottom, bottom + 1);
    for (let column = left; column <= right; column++) acrossBell[column] = bell(column - x);
    for (let row = top; row <= bottom; row++) {
      const downBell = bell(row - y);
      for (let column = left; column <= right; column++) heights[row * SIDE + column] += downBell * acrossBell[column];
    }
  }
  return { heights, box };
}
