// The map's view. This module turns what a reader does into a new state, and shows the state that the address holds.
//
//   address   the state, which is kept in the address        server    all requests
//   camera    what is in sight, and flights                  gestures  mouse, touch and keyboard
//   scene     draws each frame, from these layers:           cards     what the panel says of a choice
//     ground    the land under each topic, with `contours`   key       the key to the colours
//     dots      the pages, from `tiles`, with `discs`        choices   loads a chosen page, topic or path
//     strokes   links and paths
//     labels    places the names and `titles` that `naming` offers
import { asFilter } from "../suggest.js";
import { Address } from "./address.js";
import { Camera } from "./camera.js";
import { cardsFor, problemCard } from "./cards.js";
import { loadChoice } from "./choices.js";
import { listenForGestures } from "./gestures.js";
import { showKey } from "./key.js";
import { Scene } from "./scene.js";
import { askFor, askForDots, isReachable } from "./server.js";

const NOTHING_CHOSEN = { title: null, topic: null, subtopic: null, from: null, to: null };

const atlas = document.querySelector(".atlas");
const stage = atlas.querySelector(".stage");
const canvas = stage.querySelector("canvas");
const cards = document.getElementById("chosen");
const colourMenu = document.getElementById("colour");
const trouble = stage.querySelector(".trouble");
const search = document.getElementById("q");
const wiki = {
  pages: Number(atlas.dataset.pages),
  pagesInLevel0: Number(atlas.dataset["pagesInLevel-0"]),
  language: atlas.dataset.language,
  litPages: Number(atlas.dataset.lit ?? 0),
  filters: atlas.dataset.filters ? new URLSearchParams(atlas.dataset.filters) : null,
};

const camera = new Camera(wiki.pages);
const address = new Address(camera, atlas.dataset.filterNames.split(" "));
const scene = new Scene(stage, camera, wiki, { onRest, onTrouble: showTrouble });
// An answer that arrives after a later question has been asked is dropped.
let latestChoice, latestColour;
let shownError;

function onRest() {
  address.keepPlace();
  if (shownError?.canPass && isReachable) showTrouble(null);
}

function showTrouble(error) {
  shownError = error;
  trouble.hidden = !error;
  trouble.textContent = error?.message ?? "";
}

async function showColour() {
  const column = address.get("colour") ?? "topic";
  if (latestColour?.column === column) return;
  const asked = latestColour = { column };
  try {
    const [key, lit] = await Promise.all([
      askFor("map_key", { colour: column }),
      wiki.filters && askForDots("map_lit", [["colour", column], ...wiki.filters]),
    ]);
    if (asked !== latestColour) return;
    colourMenu.value = key.column;
    showKey(stage.querySelector(".key"), key);
    scene.colourBy(key, lit);
  } catch (error) {
    if (asked !== latestColour) return;
    if (column !== "topic") {
      address.replace({ colour: null });
      await showColour();
    }
    showTrouble(error);
  }
}

// Gives the choice, unless it failed or another has been made since.
async function showChoice() {
  const asked = latestChoice = {};
  let choice = null, shown;
  try {
    choice = await loadChoice(address);
    shown = cardsFor(choice, wiki.language);
  } catch (error) {
    shown = [problemCard(error)];
  }
  if (asked !== latestChoice) return null;
  const hadFocus = cards.contains(document.activeElement);
  cards.replaceChildren(...shown);
  if (shown.length) cards.parentElement.scrollTop = 0;
  if (hadFocus) (cards.querySelector("h2") ?? canvas).focus();
  scene.show(choice ?? {});
  return choice;
}

// Flies to what has been chosen.
function frame(choice, how) {
  if (choice?.path) camera.frame(choice.path.pages, how);
  else if (choice?.page) camera.approach(choice.page, how);
  else if (choice?.topic) camera.frameCircle(choice.topic, how);
  else return false;
  return true;
}

const choose = (changes, { flies = true } = {}) => scene.waitFor(async () => {
  address.push({ ...NOTHING_CHOSEN, ...changes });
  const choice = await showChoice();
  if (flies) frame(choice);
});

// Once a path has a start, the next page that is chosen is its end.
function choosePage(title, { flies = true } = {}) {
  const from = address.get("from");
  if (from !== null && address.get("to") === null) choose({ from, to: title });
  else choose({ title }, { flies });
}

const showAddress = how => scene.waitFor(async () => {
  const place = address.place;
  if (place) camera.flyTo(place, how);
  const [choice] = await Promise.all([showChoice(), showColour(), scene.ready]);
  if (place || frame(choice, how)) return;
  if (scene.litBounds) camera.frame(scene.litBounds, how);
  else camera.showAll(how);
});

function letGo() {
  if (Object.keys(NOTHING_CHOSEN).some(name => address.get(name) !== null)) choose({});
}

function takeWhatIsAt(x, y, reach) {
  const found = scene.find(x, y, reach);
  if (!found) letGo();
  else if ("row" in found) scene.waitFor(async () => choosePage(await scene.titles.of(found.row), { flies: false }));
  else choose({ topic: found.topic, subtopic: found.subtopic || null });
}

listenForGestures(stage, camera, {
  onTap: takeWhatIsAt,
  onHover: point => scene.hover(point),
  onEscape: letGo,
});

colourMenu.addEventListener("change", () => {
  showTrouble(null);
  address.push({ colour: colourMenu.value === "topic" ? null : colourMenu.value });
  scene.waitFor(showColour);
});

// The panel's links are real ones, which also work in a new tab. A plain click stays on this map.
atlas.addEventListener("click", event => {
  const link = event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (link.matches(".clear")) link.href = address.withFilters({}, { keepsPlace: true });
  else if (link.dataset.topic || link.dataset.choice) {
    event.preventDefault();
    choose(link.dataset.topic ? { topic: link.dataset.topic } : JSON.parse(link.dataset.choice));
  }
});

// The form of filters loads the view anew, and must not lose the rest of the state.
document.getElementById("filters").addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of address.withoutFilters()) formData.set(name, value);
});

function takeSuggestion({ kind, name }) {
  if (kind === "category") location.href = address.withFilters({ category: asFilter(name) });
  else if (kind === "missing") location.href = address.withFilters({ links_to: asFilter(name) });
  else {
    search.value = "";
    canvas.focus({ preventScroll: true });
    choosePage(name);
  }
}

async function bestMatch(text) {
  const { rows: [page], guessed } = await askFor("search", { q: text, limit: 1 });
  if (page && !guessed) return { kind: "page", name: page.title };
  const { rows: [category] } = await askFor("search_categories", { q: text, limit: 1 });
  if (category) return { kind: "category", name: category.name };
  // Without a match, the card for the typed text says why, and offers near ones.
  return { kind: "page", name: page?.title ?? text };
}

search.addEventListener("suggestion", event => {
  event.preventDefault();
  takeSuggestion(event.detail);
});
search.form.addEventListener("submit", event => {
  event.preventDefault();
  scene.waitFor(async () => takeSuggestion(await bestMatch(search.value)));
});
search.placeholder = "Find a page";

const grip = atlas.querySelector(".grip");
grip.addEventListener("click", () => { grip.ariaExpanded = String(grip.ariaExpanded !== "true"); });
// A button of the form leads to one of its fields, which must then be in sight.
document.getElementById(location.hash.slice(1))?.closest("details")?.setAttribute("open", "");

addEventListener("popstate", () => showAddress());
showAddress({ atOnce: true });
