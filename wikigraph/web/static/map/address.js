// The state of the view is its address, so that it can be bookmarked, and Back works.

export class Address {
  #camera;
  #filterNames;

  constructor(camera, filterNames) {
    this.#camera = camera;
    this.#filterNames = filterNames;
  }

  get(name) {
    return new URLSearchParams(location.search).get(name) || null;
  }

  // Where the camera should be; null if the address does not say.
  get place() {
    const numbers = this.get("at")?.split(",").map(Number) ?? [];
    const [x, y, zoom] = numbers;
    return numbers.length === 3 && numbers.every(Number.isFinite) ? { x, y, zoom } : null;
  }

  // This address with some parameters changed. One that is null is left out.
  changed(changes) {
    const parameters = new URLSearchParams(location.search);
    for (const [name, value] of Object.entries(changes)) {
      if (value === null) parameters.delete(name);
      else parameters.set(name, value);
    }
    return written(parameters);
  }

  withoutFilters() {
    return [...new URLSearchParams(location.search)].filter(([name]) => !this.#filterNames.includes(name));
  }

  // The address of the map with other filters. Unless it keeps the place, it flies to their pages.
  withFilters(filters, { keepsPlace = false } = {}) {
    const kept = this.withoutFilters().filter(([name]) => keepsPlace || name === "colour");
    return written(new URLSearchParams([...kept, ...Object.entries(filters)]));
  }

  // A choice is a step that Back undoes.
  push(changes) {
    this.keepPlace();
    if (this.changed(changes) !== this.changed({})) history.pushState(null, "", this.changed(changes));
  }

  replace(changes) {
    if (this.changed(changes) !== this.changed({})) history.replaceState(null, "", this.changed(changes) + location.hash);
  }

  // A move is no such step.
  keepPlace() {
    const { x, y, zoom } = this.#camera;
    const digits = 4 + Math.max(0, Math.ceil(Math.log10(zoom)));
    const at = [x.toFixed(digits), y.toFixed(digits), zoom.toFixed(3)].map(Number).map(plain).join(",");
    const isBare = at === "0.5,0.5,1" && !location.search;
    if (!isBare) this.replace({ at });
  }
}

// A very small number would be written with an exponent.
const plain = number => Math.abs(number) < 1e-6 ? 0 : number;

function written(parameters) {
  const query = String(parameters).replaceAll("%2C", ",");
  return query ? `/map?${query}` : "/map";
}
