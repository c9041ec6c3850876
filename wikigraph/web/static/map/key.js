// The key to the colours, which lies on the map. Topics need none, as the map names them.
import { element } from "../suggest.js";

export function showKey(box, { column, shades }) {
  // The shade for pages without a value is the first, and is listed last.
  const named = [...shades.slice(1), shades[0]].filter(shade => shade.label !== null);
  const items = named.map(({ label, light, dark }) => {
    const item = element("li", { title: label }, element("bdi", {}, label));
    item.style.setProperty("--on-light", light);
    item.style.setProperty("--on-dark", dark);
    return item;
  });
  box.replaceChildren(element("h2", {}, element("bdi", {}, column)), element("ul", {}, ...items));
  box.hidden = !items.length;
}
