// Which part of the map is in sight. The map is the unit square, and at zoom 1 all of it fits.

const LEAST_ZOOM = 0.8;
// At the deepest zoom, neighbouring pages lie about so many pixels apart.
const WIDEST_SPACING = 260;
// A flight to a page ends where they lie so far apart, which leaves room for many titles.
const SPACING_NEAR_A_PAGE = 20;
const STEP_MS = 180;
const GLIDE_MS = 220;

export const clamp = (value, least, most) => Math.min(most, Math.max(least, value));
const easeInOut = t => (1 - Math.cos(Math.PI * t)) / 2;
const easeOut = t => 1 - (1 - t) ** 3;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

// A still picture of the camera: the pixel at which the map's corner lies, and the length of its side in pixels.
export class View {
  constructor(left, top, size, width, height) {
    Object.assign(this, { left, top, size, width, height });
  }

  screenX(x) { return this.left + x * this.size; }
  screenY(y) { return this.top + y * this.size; }
  mapX(x) { return (x - this.left) / this.size; }
  mapY(y) { return (y - this.top) / this.size; }

  // Whether a place of the map is on the screen.
  shows({ x, y }) {
    return x >= this.mapX(0) && x <= this.mapX(this.width) && y >= this.mapY(0) && y <= this.mapY(this.height);
  }

  equals(other) {
    return Object.keys(this).every(name => this[name] === other?.[name]);
  }
}

export class Camera {
  x = 0.5;
  y = 0.5;
  zoom = 1;
  width = 1;
  height = 1;
  // The share of the map that the pages fill. Until it is known, it is so small as to allow any zoom.
  filledArea = 0.02;
  onChange = () => {};
  #pages;
  #motion = null;
  // The part of a zoom in steps that is still to come.
  #factorLeft = 1;

  constructor(pages) {
    this.#pages = Math.max(1, pages);
  }

  get view() {
    const size = this.#fit * this.zoom;
    return new View(this.width / 2 - this.x * size, this.height / 2 - this.y * size, size, this.width, this.height);
  }

  get isMoving() {
    return this.#motion !== null;
  }

  // Takes the current motion on to this moment.
  advance(now) {
    if (!this.#motion) return;
    const { start, duration, step } = this.#motion;
    const done = clamp((now - start) / duration, 0, 1);
    step(done);
    if (done === 1) this.stop();
  }

  stop() {
    this.#motion = null;
    this.#factorLeft = 1;
  }

  // Moves the picture by so many pixels.
  pan(right, down) {
    const size = this.#fit * this.zoom;
    this.#place(this.x - right / size, this.y - down / size, this.zoom);
  }

  // The point of the map at the pixel stays where it is.
  zoomAt(factor, pixelX = this.width / 2, pixelY = this.height / 2) {
    const view = this.view;
    const zoom = this.#allowed(this.zoom * factor);
    const kept = this.zoom / zoom;
    const [x, y] = [view.mapX(pixelX), view.mapY(pixelY)];
    this.#place(x + (this.x - x) * kept, y + (this.y - y) * kept, zoom);
  }

  // As zoomAt, but eased. Steps that come quickly add up.
  zoomSmoothly(factor, pixelX, pixelY) {
    const whole = factor * this.#factorLeft;
    this.#factorLeft = whole;
    this.#move(STEP_MS, done => {
      const left = whole ** (1 - easeOut(done));
      this.zoomAt(this.#factorLeft / left, pixelX, pixelY);
      this.#factorLeft = left;
    });
  }

  // After a drag, the map slides on and slows down. The speeds are in pixels a millisecond.
  glide(speedX, speedY) {
    if (reducedMotion.matches) return;
    let before = 0;
    this.#move(3 * GLIDE_MS, done => {
      const time = GLIDE_MS * easeOut(done);
      this.pan(speedX * (time - before), speedY * (time - before));
      before = time;
    });
  }

  // A flight rises on its way, so that its start and its end can be seen together.
  flyTo({ x, y, zoom }, { atOnce = false } = {}) {
    this.stop();
    const from = { x: this.x, y: this.y, span: 1 / this.zoom };
    const span = 1 / this.#allowed(zoom);
    const distance = Math.hypot(x - from.x, y - from.y);
    const rise = Math.log(Math.max(1, distance / Math.max(from.span, span)));
    const climb = Math.log(span / from.span);
    const spanAt = t => from.span * Math.exp(climb * t + (rise + Math.abs(climb) / 2 * Math.min(1, rise)) * Math.sin(Math.PI * t));
    // The ground passes at an even pace on the screen, so most of the way is made where the camera is high.
    const wayUntil = t => Array.from({ length: 32 }, (_, k) => spanAt(t * (k + 0.5) / 32)).reduce((a, b) => a + b) * t;
    const duration = atOnce ? 0 : clamp(450 + 170 * (Math.abs(climb) + 2 * rise), 450, 1800);
    this.#move(duration, done => {
      const t = easeInOut(done);
      const share = wayUntil(t) / wayUntil(1);
      this.#place(from.x + (x - from.x) * share, from.y + (y - from.y) * share, 1 / spanAt(t));
    });
  }

  showAll(how) {
    this.flyTo({ x: 0.5, y: 0.5, zoom: 1 }, how);
  }

  approach({ x, y }, how) {
    const zoom = this.#zoomForSpacing(SPACING_NEAR_A_PAGE);
    this.flyTo({ x, y, zoom: Math.max(this.zoom, zoom, 1.5) }, how);
  }

  // Brings all the points into sight, with room for their labels.
  frame(points, how) {
    const bounds = name => points.reduce(([least, most], point) => [Math.min(least, point[name]), Math.max(most, point[name])], [1, 0]);
    const [left, right] = bounds("x"), [top, bottom] = bounds("y");
    const size = 0.72 * Math.min(this.width / (right - left), this.height / (bottom - top));
    const zoom = Math.min(size / this.#fit, Math.max(2, this.#zoomForSpacing(2 * SPACING_NEAR_A_PAGE)));
    if (zoom <= 1) this.showAll(how);
    else this.flyTo({ x: (left + right) / 2, y: (top + bottom) / 2, zoom }, how);
  }

  frameCircle({ x, y, radius }, how) {
    this.frame([{ x: x - radius, y: y - radius }, { x: x + radius, y: y + radius }], how);
  }

  get #fit() {
    // The fewer the pages, the farther the land reaches beyond them.
    const filled = Math.max(0.8, 0.98 - 0.8 / Math.sqrt(this.#pages));
    return filled * Math.min(this.width, this.height);
  }

  #zoomForSpacing(pixels) {
    return pixels * Math.sqrt(this.#pages / this.filledArea) / this.#fit;
  }

  #allowed(zoom) {
    return clamp(zoom, LEAST_ZOOM, Math.max(8, this.#zoomForSpacing(WIDEST_SPACING)));
  }

  #place(x, y, zoom) {
    this.x = clamp(x, 0, 1);
    this.y = clamp(y, 0, 1);
    this.zoom = this.#allowed(zoom);
    this.onChange();
  }

  #move(duration, step) {
    if (duration && !reducedMotion.matches) this.#motion = { start: performance.now(), duration, step };
    else {
      step(1);
      this.stop();
    }
    this.onChange();
  }
}
