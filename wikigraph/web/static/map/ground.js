// The land under each large topic. It has a coast where the topic's pages thin out, and rises where they crowd.
import { clamp } from "./camera.js";
import { outline } from "./contours.js";

// Heights are worked out on a grid that reaches a little beyond the map.
const SIDE = 256, BEYOND = 0.08;
const CELLS_IN_A_UNIT = SIDE / (1 + 2 * BEYOND);
const MOST_TOPICS = 60;
const LEAST_SHARE = 0.002;
// The coast and the lines within it, as shares of the height at a usual page of the topic.
const LEVELS = [0.2, 0.62, 1.15];

export class Ground {
  #lands = [];

  // `sample` has some dots that are spread evenly over all pages.
  constructor(sample) {
    const blur = CELLS_IN_A_UNIT * clamp(0.8 / Math.sqrt(sample.count), 0.0075, 0.05);
    const topics = largeTopics(sample).map(({ topic, points }) => ({ topic, points, heights: hills(points, blur) }));
    const all = new Float32Array(SIDE * SIDE);
    for (const { heights } of topics) for (let k = 0; k < all.length; k++) all[k] += heights[k];
    for (const { topic, points, heights } of topics) {
      const atPages = points.map(({ x, y }) => heights[Math.round(y) * SIDE + Math.round(x)]).sort((a, b) => a - b);
      const usual = atPages[atPages.length >> 1];
      // The other topics' pages lower the land, which leaves a strait between two neighbours.
      for (let k = 0; k < all.length; k++) heights[k] -= all[k] - heights[k];
      this.#lands.push({ topic, outlines: LEVELS.map(level => outline(heights, SIDE, level * usual)) });
    }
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
    for (const { topic, outlines: [coast, ...slopes] } of this.#lands) {
      const strength = strengthOf(topic);
      context.fillStyle = context.strokeStyle = tintOf(topic);
      context.globalAlpha = strength * (0.06 + 0.04 * sharpness);
      context.fill(coast);
      if (!sharpness) continue;
      context.globalAlpha = strength * sharpness * 0.4;
      context.stroke(coast);
      context.globalAlpha = strength * sharpness * 0.06;
      for (const slope of slopes) context.fill(slope);
    }
    context.restore();
  }
}

// Each with the places of its pages on the grid. Topics are numbered by size.
function largeTopics(sample) {
  const topics = Array.from({ length: MOST_TOPICS }, (_, k) => ({ topic: k + 1, points: [] }));
  const onGrid = place => (place + BEYOND) * CELLS_IN_A_UNIT;
  for (let k = 0; k < sample.count; k++) topics[sample.topic[k] - 1]?.points.push({ x: onGrid(sample.x[k]), y: onGrid(sample.y[k]) });
  return topics.filter(({ points }) => points.length >= Math.max(2, LEAST_SHARE * sample.count));
}

// The sum of a bell around each point, as wide as `blur`.
function hills(points, blur) {
  const heights = new Float32Array(SIDE * SIDE);
  const reach = Math.ceil(3 * blur);
  const bell = away => Math.exp(-away * away / (2 * blur * blur));
  const acrossBell = new Float32Array(SIDE);
  for (const { x, y } of points) {
    const left = Math.max(0, Math.round(x) - reach), right = Math.min(SIDE - 1, Math.round(x) + reach);
    const top = Math.max(0, Math.round(y) - reach), bottom = Math.min(SIDE - 1, Math.round(y) + reach);
    for (let column = left; column <= right; column++) acrossBell[column] = bell(column - x);
    for (let row = top; row <= bottom; row++) {
      const downBell = bell(row - y);
      for (let column = left; column <= right; column++) heights[row * SIDE + column] += downBell * acrossBell[column];
    }
  }
  return heights;
}
