// What is drawn over the dots: a page's links, the chains of a path, and rings around single pages.

// How far a link bows to its left, as a share of its length. So links both ways do not hide each other.
const BOW = 0.14;

export class Strokes {
  #context;
  #view;
  #theme;
  #radiusOf;

  // `radiusOf` gives the radius of the dot for a rank.
  constructor(context, view, theme, radiusOf) {
    this.#context = context;
    this.#view = view;
    this.#theme = theme;
    this.#radiusOf = radiusOf;
  }

  links(page) {
    const context = this.#context, { linkIn, linkOut, ink } = this.#theme;
    const sides = [[page.links_in.rows, linkIn, false], [page.links_out.rows, linkOut, true]];
    const count = page.links_in.rows.length + page.links_out.rows.length;
    context.lineWidth = count > 60 ? 1 : 1.4;
    context.globalAlpha = Math.max(0.24, Math.min(0.75, 4 / Math.sqrt(count)));
    for (const [others, colour, leadsOut] of sides) {
      context.strokeStyle = colour;
      for (const other of others) {
        if (leadsOut) this.#curve(page, other);
        else this.#curve(other, page);
        context.stroke();
      }
    }
    context.globalAlpha = 1;
    for (const [others, colour] of sides) for (const other of others) this.#dot(other, colour, 2);
    // A page that is linked both ways is half of each colour.
    const sources = new Set(page.links_in.rows.map(other => other.row));
    for (const other of page.links_out.rows) if (sources.has(other.row)) this.#dot(other, linkIn, 2, 0.5);
    this.#dot(page, ink, 4);
    this.ring(page, 4);
  }

  // The first chain is bold and has arrows. The others are thin.
  path({ chains: [first = [], ...others], ends }) {
    const context = this.#context, { linkOut, paper, ink } = this.#theme;
    const steps = chain => chain.slice(1).map((to, k) => [chain[k], to]);
    const draw = (chain, colour, width) => {
      Object.assign(context, { strokeStyle: colour, lineWidth: width });
      for (const [from, to] of steps(chain)) {
        this.#curve(from, to);
        context.stroke();
      }
    };
    context.globalAlpha = 0.45;
    for (const chain of others) draw(chain, linkOut, 1);
    context.globalAlpha = 1;
    for (const page of others.flat()) this.#dot(page, linkOut, 2.5);
    draw(first, paper, 6);
    draw(first, linkOut, 2.5);
    for (const [from, to] of steps(first)) this.#arrow(from, to, linkOut);
    for (const page of first) this.#dot(page, linkOut, 4);
    for (const page of ends) {
      this.#dot(page, ink, 4);
      this.ring(page, 4);
    }
  }

  ring(page, leastRadius = 0) {
    this.#circle(page, Math.max(leastRadius, this.#radiusOf(page.rank)) + 3.5);
    Object.assign(this.#context, { strokeStyle: this.#theme.ink, lineWidth: 1.5 });
    this.#context.stroke();
  }

  #dot(page, colour, leastRadius, turns = 1) {
    const context = this.#context;
    this.#circle(page, Math.max(leastRadius, this.#radiusOf(page.rank)), turns);
    Object.assign(context, { fillStyle: colour, strokeStyle: this.#theme.paper, lineWidth: 2 });
    if (turns === 1) context.stroke();
    context.fill();
  }

  #circle({ x, y }, radius, turns = 1) {
    this.#context.beginPath();
    this.#context.arc(this.#view.screenX(x), this.#view.screenY(y), radius, Math.PI / 2, Math.PI * (0.5 + 2 * turns));
  }

  // The start of a link on the screen, and the way from there to its end.
  #span(from, to) {
    const view = this.#view;
    return { x: view.screenX(from.x), y: view.screenY(from.y), right: (to.x - from.x) * view.size, down: (to.y - from.y) * view.size };
  }

  #curve(from, to) {
    const { x, y, right, down } = this.#span(from, to);
    this.#context.beginPath();
    this.#context.moveTo(x, y);
    this.#context.quadraticCurveTo(x + right / 2 + BOW * down, y + down / 2 - BOW * right, x + right, y + down);
  }

  // At its middle, a curve runs as the straight line does, and has bowed half as far as its handle.
  #arrow(from, to, colour) {
    const context = this.#context, { x, y, right, down } = this.#span(from, to);
    if (Math.hypot(right, down) < 36) return;
    context.save();
    context.translate(x + (right + BOW * down) / 2, y + (down - BOW * right) / 2);
    context.rotate(Math.atan2(down, right));
    context.fillStyle = colour;
    context.fill(new Path2D("M8 0L-6 6.5L-3 0L-6-6.5Z"));
    context.restore();
  }
}
