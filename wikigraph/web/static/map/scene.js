// Draws the map, layer over layer, and only when something has changed.
import { Dots } from "./dots.js";
import { filledArea, Ground } from "./ground.js";
import { Labels } from "./labels.js";
import { keyOf, Naming } from "./naming.js";
import { askFor, askForDots } from "./server.js";
import { Strokes } from "./strokes.js";
import { Titles } from "./titles.js";

// The map is at rest once nothing has been drawn for so long.
const REST_MS = 120;
// No eye tells more pixels apart, and each one costs time.
const MOST_PIXELS = 9e6;
const darkScheme = matchMedia("(prefers-color-scheme: dark)");

export class Scene {
  titles;
  // A promise that the camera knows how near to fly to a page.
  ready;
  // Two corners around the pages that the filters light, if they light any.
  litBounds = null;
  #stage;
  #canvas;
  #camera;
  #handlers;
  #dots;
  #labels;
  #naming;
  #ground = null;
  #key = null;
  #keyOfTopics = null;
  #theme = null;
  #choice = {};
  #pointer = null;
  #ratio = 1;
  #requests = 0;
  #frame = 0;
  #restTimer = 0;

  constructor(stage, camera, wiki, handlers) {
    const waitFor = work => this.waitFor(work);
    this.#stage = stage;
    this.#canvas = stage.querySelector("canvas");
    this.#camera = camera;
    this.#handlers = handlers;
    this.titles = new Titles(waitFor);
    this.#dots = new Dots(wiki, waitFor);
    this.#labels = new Labels(stage.querySelector(".labels"), wiki.language);
    this.#naming = new Naming(wiki, this.#dots, this.titles, waitFor);
    camera.onChange = () => this.#redraw();
    darkScheme.addEventListener("change", () => this.#restyle());
    this.#resize();
    new ResizeObserver(() => this.#resize()).observe(stage);
    this.#watchPixelRatio();
    this.ready = waitFor(async () => {
      const [sample, keyOfTopics] = await Promise.all([askForDots("map_sample"), askFor("map_key")]);
      camera.filledArea = filledArea(sample, wiki.pages);
      this.#dots.useSample(sample, camera.filledArea);
      this.#ground = new Ground(sample);
      this.#keyOfTopics = keyOfTopics;
      this.#restyle();
    });
  }

  // Runs some work that waits for the server. The map is busy meanwhile, and is drawn again after it.
  async waitFor(work) {
    this.#requests++;
    this.#stage.ariaBusy = "true";
    try {
      await work();
    } catch (error) {
      this.#handlers.onTrouble(error);
    } finally {
      this.#requests--;
      this.#redraw();
    }
  }

  colourBy(key, lit) {
    this.#key = key;
    this.#dots.colourBy(key.column, lit);
    const corner = extreme => ({ x: lit.x.reduce((a, b) => extreme(a, b)), y: lit.y.reduce((a, b) => extreme(a, b)) });
    this.litBounds = lit?.count ? [corner(Math.min), corner(Math.max)] : null;
    this.#restyle();
  }

  // `choice` is what choices.js loads.
  show(choice) {
    this.#choice = choice;
    this.#dots.stress(choice.topic ?? null);
    this.#redraw();
  }

  // `pointer` is { x, y, reach }, or null once it has left.
  hover(pointer) {
    if (!pointer && !this.#pointer) return;
    this.#pointer = pointer;
    this.#redraw();
  }

  // What is at a pixel: a page { row, x, y, rank }, a region { topic, subtopic }, or nothing. With no bound on the
  // reach, it is the nearest page.
  find(x, y, reach) {
    const view = this.#camera.view;
    const label = reach < Infinity ? this.#labels.at(x, y) : null;
    if (label && label.kind !== "hover") return label.target;
    // The ends of links are drawn even where they rank too low for the view.
    const { page, path } = this.#choice;
    const marked = path?.pages ?? (page ? [page, ...page.links_in.rows, ...page.links_out.rows] : []);
    const gapTo = each => Math.hypot(view.screenX(each.x) - x, view.screenY(each.y) - y) - this.#dots.radiusOf(each.rank);
    const [nearest] = marked.filter(each => gapTo(each) <= Math.min(reach / 2, 10)).sort((a, b) => gapTo(a) - gapTo(b));
    return nearest ?? this.#dots.nearest(view, x, y, reach);
  }

  #resize() {
    const { width, height } = this.#stage.getBoundingClientRect();
    Object.assign(this.#camera, { width: Math.max(8, width), height: Math.max(8, height) });
    this.#ratio = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / (this.#camera.width * this.#camera.height)));
    this.#canvas.width = Math.round(this.#camera.width * this.#ratio);
    this.#canvas.height = Math.round(this.#camera.height * this.#ratio);
    this.#labels.forget();
    this.#dots.invalidate();
    // A new size has wiped the canvas, which must not be seen empty.
    cancelAnimationFrame(this.#frame);
    this.#draw(performance.now());
  }

  // The ratio changes when the window is moved to another screen.
  #watchPixelRatio() {
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", () => {
      this.#resize();
      this.#watchPixelRatio();
    }, { once: true });
  }

  #restyle() {
    if (!this.#key || !this.#keyOfTopics) return;
    const style = getComputedStyle(this.#stage);
    const [paper, ink, faint, linkIn, linkOut] = ["--sea", "--ink", "--faint", "--data", "--mark"].map(name => style.getPropertyValue(name).trim());
    const coloursOf = key => key.shades.map(shade => darkScheme.matches ? shade.dark : shade.light);
    const ofTopics = coloursOf(this.#keyOfTopics).slice(1);
    // Under dots that are coloured by something else, the topics' own colours would mislead.
    const isByTopic = this.#key.column === "topic";
    const tintOf = topic => isByTopic ? ofTopics[(topic - 1) % ofTopics.length] : faint;
    this.#theme = { paper, ink, linkIn, linkOut, shades: coloursOf(this.#key), tintOf, groundStrength: isByTopic ? 1 : 0.45 };
    this.#dots.invalidate();
    this.#redraw();
  }

  #redraw() {
    this.#stage.ariaBusy = "true";
    clearTimeout(this.#restTimer);
    this.#frame ||= requestAnimationFrame(now => this.#draw(now));
  }

  #draw(now) {
    this.#camera.advance(now);
    this.#frame = 0;
    const isFinal = !this.#theme || this.#drawLayers(this.#camera.view);
    clearTimeout(this.#restTimer);
    if (this.#camera.isMoving || !isFinal) this.#redraw();
    else if (!this.#requests) this.#restTimer = setTimeout(() => this.#rest(), REST_MS);
  }

  #rest() {
    if (this.#requests) return;
    this.#handlers.onRest();
    this.#stage.ariaBusy = "false";
  }

  // Gives whether the picture is final.
  #drawLayers(view) {
    const context = this.#canvas.getContext("2d", { alpha: false }), theme = this.#theme;
    const { page, path, topic } = this.#choice;
    context.setTransform(this.#ratio, 0, 0, this.#ratio, 0, 0);
    context.fillStyle = theme.paper;
    context.fillRect(0, 0, view.width + 1, view.height + 1);

    const isBackdrop = each => page || path || this.litBounds || topic && topic.topic !== each;
    this.#ground.draw(context, view, theme.tintOf, each => theme.groundStrength * (isBackdrop(each) ? 0.55 : 1));
    context.globalAlpha = page || path ? 0.42 : 1;
    const isFinal = this.#dots.draw(context, view, this.#ratio, theme);
    context.globalAlpha = 1;

    const strokes = new Strokes(context, view, theme, rank => this.#dots.radiusOf(rank));
    if (path) strokes.path(path);
    else if (page) strokes.links(page);
    const pointedAt = this.#pointer && !this.#camera.isMoving ? this.find(this.#pointer.x, this.#pointer.y, this.#pointer.reach) : null;
    if (pointedAt && "row" in pointedAt) strokes.ring(pointedAt);
    this.#canvas.classList.toggle("pointing", Boolean(pointedAt));
    this.#placeLabels(view, pointedAt);
    return isFinal;
  }

  #placeLabels(view, pointedAt) {
    const key = pointedAt && keyOf(pointedAt);
    const hovered = [];
    // A page that has a label keeps it, so that the others need not make way.
    if (pointedAt && "row" in pointedAt && !this.#labels.isShownBesides(key, "hover")) {
      this.titles.want([pointedAt.row]);
      hovered.push(this.#naming.ofPage(pointedAt, "hover", 7));
    }
    const { offers, mostTitles } = this.#naming.offersFor(view, this.#choice, this.#theme.tintOf);
    this.#labels.place([...hovered.filter(offer => offer.text !== undefined), ...offers], view, this.#obstacles(), mostTitles);
    this.#labels.highlight(key);
  }

  // The boxes of the controls that lie on the map.
  #obstacles() {
    const { left, top } = this.#stage.getBoundingClientRect();
    return [...this.#stage.querySelectorAll(".floating:not([hidden])")].map(control => {
      const box = control.getBoundingClientRect();
      return { left: box.left - left, top: box.top - top, right: box.right - left, bottom: box.bottom - top };
    });
  }
}
