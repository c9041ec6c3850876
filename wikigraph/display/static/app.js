// What the explorer's pages gain from a script: suggestions as one types, and a sign that the next page is coming.
import "./ring.js";

const element = (name, properties, ...children) => {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
};

function suggest(input) {
  const list = element("ul", { id: `${input.id}-list`, role: "listbox", ariaLabel: "Pages", hidden: true, tabIndex: -1 });
  const said = element("span", { className: "unseen", role: "status" });
  let titles = [], chosen = -1, request;
  Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false" });
  input.setAttribute("aria-controls", list.id);
  input.after(list, said);

  const mark = place => {
    chosen = place;
    titles.forEach((_, k) => { list.children[k].ariaSelected = String(k === place); });
    input.setAttribute("aria-activedescendant", list.children[place]?.id ?? "");
    list.children[place]?.scrollIntoView({ block: "nearest" });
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
  const show = (hits, otherwise) => {
    titles = hits.map(hit => hit.title);
    list.replaceChildren(...hits.map((hit, k) => {
      const note = element("span", { className: "note" }, `place ${hit.place.toLocaleString("en")}`);
      if (hit.redirect) note.append(" · by way of ", element("bdi", {}, hit.redirect));
      return element("li", { id: `${list.id}-${k}`, role: "option", onclick: () => take(hit.title) }, element("bdi", {}, hit.title), note);
    }));
    if (!hits.length) list.append(element("li", { role: "option", ariaDisabled: "true", className: "note" }, otherwise));
    said.textContent = hits.length ? `${hits.length} suggested` : otherwise;
    open(true);
  };

  input.addEventListener("input", async () => {
    request?.abort();
    mark(-1);
    if (!input.value.trim()) return close();
    const { signal } = request = new AbortController();
    try {
      const answer = await (await fetch(`/api/search?${new URLSearchParams({ q: input.value })}`, { signal })).json();
      show(answer.rows ?? [], answer.error ?? "No title starts like that. Press Enter for near matches.");
    } catch {
      if (!signal.aborted) show([], "The server does not answer. Start “wikigraph explore” again.");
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
const wait = () => { timer = setTimeout(() => { loading.textContent = "Working on it… Press Esc to stop."; }, 400); };
const rest = () => { clearTimeout(timer); loading.textContent = ""; };
addEventListener("submit", wait);
addEventListener("click", event => {
  if (event.target.closest("a[href^='/']:not([download])") && !(event.ctrlKey || event.metaKey || event.shiftKey)) wait();
});
addEventListener("pagehide", rest);
// After Back, a form must say what the page shows, and not what was typed into it later.
addEventListener("pageshow", event => {
  if (event.persisted) for (const form of document.forms) form.reset();
});
addEventListener("keydown", event => {
  if (event.key === "Escape") rest();
  if (event.key === "/" && !event.target.closest("input") && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    document.getElementById("q").focus();
  }
});
