// Shows one page's links in the ring, both ways, when its button or its dot is pointed at, focused or pressed.
for (const picture of document.querySelectorAll("#picture")) {
  const buttons = [...picture.querySelectorAll("button")], links = [...picture.querySelectorAll(".link")];
  const said = picture.querySelector("[aria-live]");
  const show = page => {
    const ends = (near, far) => links.filter(link => link.dataset[near] == page).map(link => Number(link.dataset[far]));
    const named = pages => pages.map(other => `\u2068${buttons[other].querySelector("bdi").textContent}\u2069`).join(", ") || "none of these";
    picture.classList.add("chosen");
    for (const link of links) {
      link.classList.toggle("out", link.dataset.from == page);
      link.classList.toggle("in", link.dataset.to == page);
    }
    buttons.forEach((button, other) => button.setAttribute("aria-pressed", other === page));
    said.textContent = `${named([page])} links to (solid): ${named(ends("from", "to"))}. Linked from (dashed): ${named(ends("to", "from"))}.`;
  };
  buttons.forEach((button, page) => ["focus", "click", "pointerenter"].forEach(kind => button.addEventListener(kind, () => show(page))));
  picture.querySelectorAll(".node").forEach((node, page) => node.addEventListener("pointerenter", () => show(page)));
}
