// Places labels so that none touches another, a control, or the edge. They are HTML, so any script is set well.
//
// An offer is { key, text, kind, x, y }, with the place on the map. A page's offer has the `radius` of its dot, and its
// label lies beside that. A topic's label lies on its place, or within `slack` pixels of it. `target` is what a tap takes.
import { element } from "../suggest.js";

// A label needs this much room to appear, and less to stay. So a small move does not make it flicker.
const ROOM_TO_APPEAR = 7, ROOM_TO_STAY = 2;
// These kinds matter so much that they appear wherever they fit, and move aside for each other's dots.
const OF_A_CHOICE = ["chosen", "stop"];
const EDGE = 3;
const LARGE_DOT = 3.5, MOST_SPARED = 150;
const MOST_KEPT = 1500;
const BESIDE = [[1, 0], [-1, 0], [0, -1], [0, 1]];
const AROUND = [[0, 0], [0, -0.5], [0, 0.5], [-0.5, 0], [0.5, 0], [0, -1], [0, 1], [-1, 0], [1, 0], [-0.7, -0.7], [0.7, 0.7], [0.7, -0.7], [-0.7, 0.7]];

const overlap = (a, b, room) => a.left < b.right + room && b.left < a.right + room && a.top < b.bottom + room && b.top < a.bottom + room;

export class Labels {
  #layer;
  #language;
  // Each label that has been measured, by its kind and key: its element, its size, and the side that it was last on.
  #made = new Map();
  #shown = new Map();

  constructor(layer, language) {
    this.#layer = layer;
    this.#language = language;
  }

  // The offers come in the order of their claims to room. At most `mostTitles` of the kind "title" are shown.
  place(allOffers, view, obstacles, mostTitles) {
    const offers = allOffers.filter(offer => view.shows(offer));
    this.#measureNew(offers);
    const taken = [...obstacles], shown = new Map();
    const dotOf = offer => boxAround(view.screenX(offer.x), view.screenY(offer.y), offer.radius, offer.radius);
    const largeDots = offers.filter(offer => offer.radius >= LARGE_DOT && offer.kind !== "hover").slice(0, MOST_SPARED).map(dotOf);
    const chosenDots = offers.filter(offer => OF_A_CHOICE.includes(offer.kind)).map(dotOf);
    let titles = 0;
    for (const offer of offers) {
      if (shown.has(offer.key) || offer.kind === "title" && titles >= mostTitles) continue;
      const label = this.#made.get(idOf(offer));
      const found = this.#freeBox(label, offer, view, taken, OF_A_CHOICE.includes(offer.kind) ? chosenDots : largeDots);
      if (!found) continue;
      const { box } = found;
      label.side = found.side;
      if (offer.kind === "title") titles++;
      shown.set(offer.key, { label, offer, box });
      taken.push(box);
      if (offer.radius) taken.push(dotOf(offer));
    }
    this.#show(shown);
  }

  // The offer whose label is at this pixel.
  at(x, y) {
    return [...this.#shown.values()].find(({ box }) => overlap(box, boxAround(x, y, 0, 0), 0))?.offer;
  }

  // Gives whether that label is shown.
  highlight(key) {
    for (const [each, { label }] of this.#shown) label.element.classList.toggle("pointed-at", each === key);
    return this.#shown.has(key);
  }

  // Whether the label is shown, and is of another kind than this.
  isShownBesides(key, kind) {
    return this.#shown.has(key) && this.#shown.get(key).offer.kind !== kind;
  }

  // After a change of the window, the sizes may be others.
  forget() {
    this.#layer.replaceChildren();
    this.#made.clear();
    this.#shown.clear();
  }

  // All are added before any is measured, so the browser lays the page out once.
  #measureNew(offers) {
    if (this.#made.size > MOST_KEPT + offers.length) {
      this.#made = new Map([...this.#shown.values()].map(({ label, offer }) => [idOf(offer), label]));
    }
    const fresh = [];
    for (const offer of offers) {
      if (this.#made.has(idOf(offer))) continue;
      const label = { element: element("span", { className: `label ${offer.kind}`, dir: "auto", lang: this.#language }, offer.text) };
      this.#made.set(idOf(offer), label);
      fresh.push(label);
    }
    this.#layer.append(...fresh.map(label => label.element));
    for (const label of fresh) {
      const { width, height } = label.element.getBoundingClientRect();
      Object.assign(label, { halfWidth: width / 2, halfHeight: height / 2, side: 0 });
    }
    for (const label of fresh) label.element.remove();
  }

  // A label stays on its side if it can. Otherwise it takes one that covers none of the `spared`, or else any.
  #freeBox(label, offer, view, taken, spared) {
    const x = view.screenX(offer.x), y = view.screenY(offer.y);
    const stays = this.#shown.has(offer.key);
    const sides = offer.radius ? BESIDE : AROUND;
    const reachX = offer.radius ? offer.radius + 2 + label.halfWidth : offer.slack;
    const reachY = offer.radius ? offer.radius + 1 + label.halfHeight : offer.slack;
    let fallback = null;
    for (const side of stays ? [label.side, ...sides.keys()] : sides.keys()) {
      const box = boxAround(x + sides[side][0] * reachX, y + sides[side][1] * reachY, label.halfWidth, label.halfHeight);
      if (!offer.radius) keepWithin(box, view, label.halfWidth);
      const fits = box.left >= EDGE && box.top >= EDGE && box.right <= view.width - EDGE && box.bottom <= view.height - EDGE;
      const isAsBefore = stays && side === label.side, isOfChoice = OF_A_CHOICE.includes(offer.kind);
      const room = isAsBefore || isOfChoice || offer.kind === "hover" ? ROOM_TO_STAY : ROOM_TO_APPEAR;
      if (!fits || taken.some(other => overlap(box, other, room))) continue;
      const isBest = isAsBefore && !isOfChoice || !spared.some(dot => overlap(box, dot, 0));
      if (isBest) return { box, side };
      fallback ??= { box, side };
    }
    return fallback;
  }

  #show(shown) {
    for (const [key, { label }] of this.#shown) if (shown.get(key)?.label !== label) label.element.remove();
    const onPixel = length => Math.round(length * devicePixelRatio) / devicePixelRatio;
    for (const { label: { element }, offer, box } of shown.values()) {
      element.style.translate = `${onPixel(box.left)}px ${onPixel(box.top)}px`;
      if (offer.colour) element.style.setProperty("--own", offer.colour);
      if (element.isConnected) continue;
      // A label that only changes its style does not fade in again.
      element.classList.toggle("new", !this.#shown.has(offer.key));
      this.#layer.append(element);
    }
    this.#shown = shown;
  }
}

const idOf = offer => `${offer.kind} ${offer.key}`;

function boxAround(x, y, halfWidth, halfHeight) {
  return { left: x - halfWidth, top: y - halfHeight, right: x + halfWidth, bottom: y + halfHeight };
}

// A region's name slides inwards at the edge of the screen, by at most `most` pixels.
function keepWithin(box, view, most) {
  const shift = Math.max(0, EDGE + 1 - box.left) - Math.max(0, box.right - view.width + EDGE + 1);
  if (Math.abs(shift) > most) return;
  box.left += shift;
  box.right += shift;
}
