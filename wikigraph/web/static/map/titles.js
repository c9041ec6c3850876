// Dots come without titles. Those are fetched only for the few that get a label.
import { askFor } from "./server.js";

const MOST_IN_A_REQUEST = 100;
const MOST_KEPT = 50_000;

export class Titles {
  #known = new Map();
  #isAsking = false;
  #waitFor;

  // `waitFor` runs a request, and has the map drawn again after it.
  constructor(waitFor) {
    this.#waitFor = waitFor;
  }

  get(row) {
    return this.#known.get(row);
  }

  async of(row) {
    if (!this.#known.has(row)) await this.#fetch([row]);
    return this.#known.get(row);
  }

  // Asks for the first of these that are unknown. The frame after the answer asks for the next.
  want(rows) {
    const unknown = rows.filter(row => !this.#known.has(row)).slice(0, MOST_IN_A_REQUEST);
    if (this.#isAsking || !unknown.length) return;
    this.#isAsking = true;
    this.#waitFor(async () => {
      try {
        await this.#fetch(unknown);
        this.#isAsking = false;
      } catch (error) {
        setTimeout(() => { this.#isAsking = false; }, 2000); // Else each frame would fail anew.
        throw error;
      }
    });
  }

  async #fetch(rows) {
    const { titles } = await askFor("map_titles", { rows: rows.join(",") });
    if (this.#known.size > MOST_KEPT) this.#known.clear();
    rows.forEach((row, k) => this.#known.set(row, titles[k]));
  }
}
