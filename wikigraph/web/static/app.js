// What the explorer's pages gain from a script: suggestions as one types, and a sign that the next page is coming.
import "./ring.js";
import { element, suggest } from "./suggest.js";

document.querySelectorAll("[data-suggest]").forEach(suggest);

// With `maxlength`, a browser would cut a pasted list in silence.
for (const list of document.querySelectorAll("[data-most-bytes]")) {
  const most = Number(list.dataset.mostBytes);
  const advice = `A list can have at most ${most.toLocaleString("en")} bytes here. The command “wikigraph pages --in FILE” takes any length.`;
  list.addEventListener("input", () => {
    const asSent = new TextEncoder().encode(list.value.replaceAll("\n", "\r\n"));
    list.setCustomValidity(asSent.length > most ? advice : "");
  });
}

// A browser offers its clipboard only to this machine's own addresses, and to HTTPS.
for (const text of navigator.clipboard ? document.querySelectorAll("[data-copy]") : []) {
  const button = element("button", { type: "button", ariaLive: "polite" }, "Copy");
  button.onclick = () => navigator.clipboard.writeText(text.textContent).then(
    () => { button.textContent = "Copied"; },
    () => { getSelection().selectAllChildren(text); },
  );
  text.after(button);
}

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
const rows = document.getElementById("found") ?? document.getElementById("rows");
const isNewVisit = performance.getEntriesByType("navigation")[0]?.type === "navigate";
const isAnAnswer = location.search && !location.hash && document.querySelector("form.card");
if (rows && isAnAnswer && isNewVisit && rows.getBoundingClientRect().top > 0.6 * innerHeight) rows.scrollIntoView();

// The address may point at a filter far below the message on what is wrong.
if (isNewVisit) addEventListener("load", () => document.querySelector("[role=alert]")?.scrollIntoView({ block: "nearest" }));

// After Back, a form must say what the page shows, and not what was typed into it later.
addEventListener("pageshow", event => {
  if (event.persisted) for (const form of document.forms) form.reset();
});
addEventListener("keydown", event => {
  if (event.key === "Escape") rest();
  if (event.key === "/" && !event.target.closest("input, textarea, select") && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    const search = document.getElementById("q");
    search.focus();
    search.select();
  }
});
