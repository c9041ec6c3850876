// Loads the tiles that are in sight, and keeps the latest. wikigraph/query/map_tiles.py says what a tile is.
import { clamp } from "./camera.js";

const AT_ONCE = 4;
const MOST_KEPT = 400;
const RETRY_MS = 2000;

export class Tiles {
  // The order of a Map is that of insertion, so the first tile is the one that was seen longest ago.
  #loaded = new Map();
  #loading = new Set();
  #failedAt = -Infinity;
  #load;
  #waitFor;

  // `load` gives the content of a tile { z, x, y }. `waitFor` runs a request, and has the map drawn again after it.
  constructor(load, waitFor) {
    this.#load = load;
    this.#waitFor = waitFor;
  }

  // The contents of the loaded tiles in sight, from level 0 to `deepest`. The first few that are missing are asked for.
  // There is no queue, so a tile that a flight has passed is never loaded.
  inSight(view, deepest) {
    const found = [];
    for (let level = 0; level <= deepest; level++) {
      for (const tile of tilesInSight(view, level)) {
        const key = `${tile.z}/${tile.x}/${tile.y}`;
        const content = this.#loaded.get(key);
        if (content) {
          this.#loaded.delete(key);
          this.#loaded.set(key, content);
          found.push(content);
        } else this.#askFor(tile, key);
      }
    }
    for (const key of this.#loaded.keys()) {
      if (this.#loaded.size <= MOST_KEPT + found.length) break;
      this.#loaded.delete(key);
    }
    return found;
  }

  #askFor(tile, key) {
    if (this.#loading.size >= AT_ONCE || this.#loading.has(key) || performance.now() - this.#failedAt < RETRY_MS) return;
    this.#loading.add(key);
    this.#waitFor(async () => {
      try {
        this.#loaded.set(key, await this.#load(tile));
      } catch (error) {
        this.#failedAt = performance.now();
        throw error;
      } finally {
        this.#loading.delete(key);
      }
    });
  }
}

// Those in the middle of the screen come first.
function tilesInSight(view, level) {
  const across = 2 ** level;
  const strip = place => clamp(Math.floor(place * across), 0, across - 1);
  const tiles = [];
  for (let y = strip(view.mapY(0)); y <= strip(view.mapY(view.height)); y++) {
    for (let x = strip(view.mapX(0)); x <= strip(view.mapX(view.width)); x++) tiles.push({ z: level, x, y });
  }
  const middleX = view.mapX(view.width / 2) * across - 0.5, middleY = view.mapY(view.height / 2) * across - 0.5;
  const away = tile => Math.hypot(tile.x - middleX, tile.y - middleY);
  return tiles.sort((a, b) => away(a) - away(b));
}
