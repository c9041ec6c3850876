// What the explorer's pages gain from a script: suggestions as one types, and a sign that the next page is coming.
import "./ring.js";

const element = (name, properties, ...children) => {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
};

// What one should know before taking a suggestion.
function remarksOn(answer) {
  if (answer.error) return [answer.error];
  const remarks = [];
  if (answer.missing) remarks.push(`\u2068${answer.missing.title}\u2069 is a missing page.`);
  else if (!answer.rows.length) remarks.push("No title has that. Press Enter for near matches.");
  if (answer.guessed) remarks.push("These are spelled nearly so.");
  if (answer.more) remarks.push(`The first ${answer.rows.length}; there are more.`);
  return remarks;
}

function suggest(input) {
  const list = element("ul", { id: `${input.id}-list`, role: "listbox", ariaLabel: "Pages", hidden: true, tabIndex: -1 });
  const said = element("span", { className: "unseen", role: "status" });
  let titles = [], chosen = -1, request;
  Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false" });
  input.setAttribute("aria-controls", list.id);
  input.after(list, said);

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
  const close = () => { request?.abort(); titles = []; open(false); };
  const take = title => {
    close();
    if (input.dataset.suggest === "go") location.href = `/page?${new URLSearchParams({ title })}`;
    else input.value = title;
  };
  const show = (hits, remarks) => {
    titles = hits.map(hit => hit.title);
    list.replaceChildren(...hits.map((hit, k) => {
      const note = element("span", { className: "note" }, `place ${hit.place.toLocaleString("en")}`);
      if (hit.redirect) note.append(" · by way of ", element("bdi", {}, hit.redirect));
      return element("li", { id: `${list.id}-${k}`, role: "option", onclick: () => take(hit.title) }, element("bdi", {}, hit.title), note);
    }));
    // A list box must have an option, so without hits a remark stands as one.
    const kind = hits.length ? { role: "presentation" } : { role: "option", ariaDisabled: "true" };
    list.prepend(...remarks.map(remark => element("li", { ...kind, className: "note" }, remark)));
    said.textContent = [...remarks, hits.length ? `${hits.length} suggested` : ""].join(" ");
    open(true);
  };

  input.addEventListener("input", async () => {
    request?.abort();
    mark(-1);
    if (!input.value.trim()) return close();
    const { signal } = request = new AbortController();
    try {
      const answer = await (await fetch(`/api/search?${new URLSearchParams({ q: input.value })}`, { signal })).json();
      show(answer.rows ?? [], remarksOn(answer));
    } catch {
      if (!signal.aborted) show([], ["The server does not answer. Start “wikigraph explore” again."]);
    }
  });
  input.addEventListener("keydown", event => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (event.key === "Tab" && chosen >= 0) input.value = titles[chosen];
    if (step && titles.length) {
      const before = list.hidden ? -1 : chosen;
      open(true);
      mark(before < 0 && step < 0 ? titles.length - 1 : (before + step + titles.length) % titles.length);
    } else if (event.key === "Enter" && chosen >= 0) take(titles[chosen]);
    else if (event.key === "Escape" && !list.hidden) close();
    else return;
    event.preventDefault();
  });
  input.addEventListener("blur", close);
  list.addEventListener("mousedown", event => event.preventDefault()); // Else the field would lose its focus first.
}

document.querySelectorAll("[data-suggest]").forEach(suggest);

const loading = document.querySelector(".loading");
let timer;
const rest = () => { clearTimeout(timer); loading.textContent = ""; };
// A form or link that leads to the address already shown loads nothing, so only this event tells that a page is coming.
addEventListener("beforeunload", () => {
  rest();
  timer = setTimeout(() => { loading.textContent = "Working on it… Press Esc to stop."; }, 400);
});
addEventListener("pagehide", rest);

// On a small screen a form fills the view, and would hide the answer below it. After Back, the view stays as it was.
const rows = document.getElementById("rows");
const isNewVisit = performance.getEntriesByType("navigation")[0]?.type === "navigate";
if (rows && location.search && isNewVisit && rows.getBoundingClientRect().top > 0.6 * innerHeight) rows.scrollIntoView();

// After Back, a form must say what the page shows, and not what was typed into it later.
addEventListener("pageshow", event => {
  if (event.persisted) for (const form of document.forms) form.reset();
});
addEventListener("keydown", event => {
  if (event.key === "Escape") rest();
  if (event.key === "/" && !event.target.closest("input") && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    const search = document.getElementById("q");
    search.focus();
    search.select();
  }
});
