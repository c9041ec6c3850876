// Suggestions as one types. A field's `data-suggest` names their sources: `pages`; `targets`, which are pages or a
// missing page; and `categories`. With `data-opens`, taking one opens its view. Otherwise it fills the field, or with
// `data-alternatives` the part after the last bar. A view can take it instead, by cancelling the event "suggestion".

export const element = (name, properties, ...children) => {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
};

const CATEGORIES_BESIDE_PAGES = 4;
export const counted = (count, one, several) => `${count.toLocaleString("en")} ${count === 1 ? one : several}`;
// In a filter, a bare bar means "or".
export const asFilter = name => name.replaceAll("|", "\\|");
export const address = (path, parameters) => `${path}?${new URLSearchParams(parameters)}`;

// A source gives `hits`, each with its `kind`, its `name`, the `details` to show under that, and the address of its
// `view`; and `remarks`, which one should know before taking a hit.
async function askForPages(text, signal, offersMissing) {
  const answer = await (await fetch(address("/api/search", { q: text }), { signal })).json();
  if (answer.error) return { hits: [], remarks: [answer.error] };
  const hits = answer.rows.map(({ title, place, redirect }) => ({
    kind: "page",
    name: title,
    details: [`place ${place.toLocaleString("en")}`, ...redirect ? [" · by way of ", element("bdi", {}, redirect)] : []],
    view: address("/page", { title }),
  }));
  const remarks = [];
  if (answer.missing && offersMissing) {
    const { title, links_in: links } = answer.missing;
    const details = [`is a missing page · ${counted(links, "page links", "pages link")} to it`];
    hits.unshift({ kind: "missing", name: title, details, view: address("/missing", { title }), className: "red" });
  } else if (answer.missing) remarks.push(`\u2068${answer.missing.title}\u2069 is a missing page.`);
  if (answer.guessed) remarks.push("These are spelled nearly so.");
  if (answer.more) remarks.push(`The first ${answer.rows.length}; there are more.`);
  return { hits, remarks };
}

async function askForCategories(text, signal, areAlone) {
  const limit = areAlone ? 10 : CATEGORIES_BESIDE_PAGES;
  const answer = await (await fetch(address("/api/search_categories", { q: text, limit }), { signal })).json();
  if (answer.error) return { hits: [], remarks: areAlone ? [answer.error] : [] };
  const hits = answer.rows.map(({ name, pages, subcategories }) => ({
    kind: "category",
    name,
    details: [
      `category · ${counted(pages, "page", "pages")}`,
      subcategories ? ` · ${counted(subcategories, "subcategory", "subcategories")}` : "",
    ],
    view: address("/category", { name }),
  }));
  const isCut = areAlone && answer.total > hits.length;
  return { hits, remarks: isCut ? [`The first ${hits.length} of ${answer.total.toLocaleString("en")}.`] : [] };
}

export function suggest(input) {
  const sources = input.dataset.suggest.split(" ");
  const isOfCategories = sources[0] === "categories";
  const list = element("ul", { id: `${input.id}-list`, role: "listbox", ariaLabel: "Suggestions", hidden: true, tabIndex: -1 });
  const said = element("span", { className: "unseen", role: "status" });
  let hits = [], chosen = -1, request;
  Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false" });
  input.setAttribute("aria-controls", list.id);
  input.after(list, said);

  // The alternatives that are finished, with their bars, and the one that is being typed.
  const parts = () => {
    const finished = "alternatives" in input.dataset ? input.value.match(/^.*(?<!\\)\|/)?.[0] ?? "" : "";
    return [finished, input.value.slice(finished.length)];
  };
  const fill = hit => {
    const name = "alternatives" in input.dataset ? asFilter(hit.name) : hit.name;
    input.value = parts()[0] + name;
  };
  const mark = place => {
    chosen = place;
    const options = list.querySelectorAll("li[id]");
    options.forEach((option, k) => { option.ariaSelected = String(k === place); });
    input.setAttribute("aria-activedescendant", options[place]?.id ?? "");
    options[place]?.scrollIntoView({ block: "nearest" });
  };
  const open = isOpen => {
    list.hidden = !isOpen;
    input.ariaExpanded = String(isOpen);
    mark(-1);
  };
  const close = () => { request?.abort(); hits = []; open(false); };
  const take = hit => {
    close();
    if (!input.dispatchEvent(new CustomEvent("suggestion", { detail: hit, cancelable: true }))) return;
    if ("opens" in input.dataset) location.href = hit.view;
    else fill(hit);
  };
  const show = (found, remarks) => {
    const marked = hits[chosen];
    hits = found;
    list.replaceChildren(...hits.map((hit, k) => element(
      "li",
      { id: `${list.id}-${k}`, role: "option", onclick: () => take(hit) },
      element("bdi", { className: hit.className ?? "" }, hit.name),
      " ",
      element("span", { className: "note" }, ...hit.details),
    )));
    // A list box must have an option, so without hits a remark stands as one.
    const kind = hits.length ? { role: "presentation" } : { role: "option", ariaDisabled: "true" };
    list.prepend(...remarks.map(remark => element("li", { ...kind, className: "note" }, remark)));
    said.textContent = [...remarks, hits.length ? `${hits.length} suggested` : ""].join(" ");
    open(true);
    mark(hits.indexOf(marked));
  };

  input.addEventListener("input", async () => {
    request?.abort();
    mark(-1);
    const text = parts()[1].replaceAll("\\|", "|");
    if (!text.trim()) return close();
    const { signal } = request = new AbortController();
    const ask = source => source === "categories"
      ? askForCategories(text, signal, isOfCategories)
      : askForPages(text, signal, source === "targets");
    const found = [], remarks = [];
    try {
      // Each source is shown as it answers, so that pages need not wait for a scan of many categories.
      for (const source of sources) {
        const answer = await ask(source);
        found.push(...answer.hits);
        remarks.push(...answer.remarks);
        if (found.length || remarks.length) show([...found], remarks);
      }
      const nothing = isOfCategories ? "No category has those words." : "No title has that. Press Enter for near matches.";
      if (!found.length && !remarks.length) show([], [nothing]);
    } catch {
      if (!signal.aborted) show([], ["The server does not answer. Start “wikigraph explore” again."]);
    }
  });
  input.addEventListener("keydown", event => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (event.key === "Tab" && chosen >= 0) fill(hits[chosen]);
    if (step && hits.length) {
      const before = list.hidden ? -1 : chosen;
      open(true);
      mark(before < 0 && step < 0 ? hits.length - 1 : (before + step + hits.length) % hits.length);
    } else if (event.key === "Enter" && chosen >= 0) take(hits[chosen]);
    else if (event.key === "Escape" && !list.hidden) close();
    else return;
    event.preventDefault();
  });
  input.addEventListener("blur", close);
  list.addEventListener("mousedown", event => event.preventDefault()); // Else the field would lose its focus first.
}
