// Paints many small discs with smooth edges, straight into pixels. A canvas's own arcs take many times as long.

// A colour such as "#1d5fb8", as the number that a pixel's first three bytes make.
export const pixelOf = hex => parseInt(hex.slice(5, 7) + hex.slice(3, 5) + hex.slice(1, 3), 16);

export class Discs {
  canvas = document.createElement("canvas");
  #image;
  #pixels;

  // Starts an empty picture of so many pixels of the device.
  clear(width, height) {
    if (this.#image?.width === width && this.#image.height === height) return this.#pixels.fill(0);
    Object.assign(this.canvas, { width, height });
    this.#image = new ImageData(width, height);
    this.#pixels = new Int32Array(this.#image.data.buffer);
  }

  add(x, y, radius, colour, opacity) {
    const pixels = this.#pixels, { width, height } = this.#image;
    // A pixel is covered by as much as its middle lies within `reach`, up to one pixel's width.
    const reach = radius + 0.5, solid = Math.max(0, radius - 0.5) ** 2;
    const left = Math.max(0, Math.round(x - reach)), right = Math.min(width, Math.round(x + reach));
    const top = Math.max(0, Math.round(y - reach)), bottom = Math.min(height, Math.round(y + reach));
    for (let row = top; row < bottom; row++) {
      const down = row + 0.5 - y;
      for (let column = left; column < right; column++) {
        const across = column + 0.5 - x;
        const squared = across * across + down * down;
        const cover = squared <= solid ? 1 : reach - Math.sqrt(squared);
        const alpha = (255 * opacity * cover) | 0;
        if (alpha <= 0) continue;
        const place = row * width + column;
        pixels[place] = alpha === 255 || pixels[place] === 0 ? alpha << 24 | colour : over(colour, alpha, pixels[place]);
      }
    }
  }

  finish() {
    this.canvas.getContext("2d").putImageData(this.#image, 0, 0);
  }
}

// The pixel that a colour makes when it is laid over another pixel.
function over(colour, alpha, beneath) {
  const total = alpha + ((beneath >>> 24) * (255 - alpha) / 255 | 0);
  const share = (alpha << 8) / total | 0, rest = 256 - share;
  // Red and blue lie far enough apart to be mixed in one product.
  const redAndBlue = (Math.imul(colour & 0xff00ff, share) + Math.imul(beneath & 0xff00ff, rest)) >>> 8 & 0xff00ff;
  const green = ((colour & 0xff00) * share + (beneath & 0xff00) * rest) >>> 8 & 0xff00;
  return total << 24 | redAndBlue | green;
}
