// Shows one page's links in the ring, both ways, while it is pointed at or once it is chosen.
for (const picture of document.querySelectorAll("#picture")) {
  const buttons = [...picture.querySelectorAll("button")], links = [...picture.querySelectorAll(".link")];
  const said = picture.querySelector("[aria-live]");
  let chosen = -1;
  const show = page => {
    const ends = (near, far) => links.filter(link => link.dataset[near] == page).map(link => Number(link.dataset[far]));
    const named = pages => pages.map(other => `\u2068${buttons[other].querySelector("bdi").textContent}\u2069`).join(", ") || "none of these";
    picture.classList.toggle("chosen", page >= 0);
    for (const link of links) {
      link.classList.toggle("out", link.dataset.from == page);
      link.classList.toggle("in", link.dataset.to == page);
    }
    said.textContent = page < 0 ? "" : `${named([page])} links to (solid): ${named(ends("from", "to"))}. Linked from (dashed): ${named(ends("to", "from"))}.`;
  };
  const choose = page => {
    show(chosen = page);
    buttons.forEach((button, other) => button.setAttribute("aria-pressed", other === page));
  };
  for (const controls of [buttons, picture.querySelectorAll(".node")]) controls.forEach((control, page) => {
    for (const kind of ["focus", "click"]) control.addEventListener(kind, () => choose(page));
    control.addEventListener("pointerenter", () => show(page));
    control.addEventListener("pointerleave", () => show(chosen));
  });
  picture.addEventListener("keydown", event => {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") choose(-1);
    if (!step || event.altKey) return;
    event.preventDefault();
    buttons.at((buttons.indexOf(event.target) + step) % buttons.length).focus();
  });
}
