// Filters and sorts the report's table.
for (const section of document.querySelectorAll("#top:has(table)")) {
  const body = section.querySelector("tbody"), rows = [...body.rows], headers = [...section.querySelectorAll("th")];
  const [input, scroller, count, beyond] = ["input", ".scroll", "output", "#beyond"].map(name => section.querySelector(name));
  const plain = { ς: "σ", ß: "ss", ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", æ: "ae", œ: "oe", þ: "th", "’": "'", _: " " };
  // The marks that readers overlook, as in store/spelling.py. Others, such as those of Japanese and Thai, make another word.
  const optional = new RegExp([
    /(?<=[\p{ASCII}\p{sc=Latin}\p{sc=Greek}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Samaritan}]\p{Mn}*)\p{Mn}/u,
    /(?<=[аеиоуыэюяієѣ]\p{Mn}*)[\u0300\u0301]|(?<=\u0435)\u0308/u,
    /(?<=\p{sc=Arabic}\p{Mn}*)(?![\u0654\u0655])\p{Mn}|(?<=\u0627\p{Mn}*)\p{Mn}/u,
    /\p{Cf}/u,
  ].map(pattern => pattern.source).join("|"), "gu");
  const folded = text => text.normalize("NFKD").toLowerCase().replace(optional, "").replace(/./gu, letter => plain[letter] ?? letter).normalize("NFC");
  const titles = rows.map(row => folded(row.cells[1].textContent));
  const filter = () => {
    const typed = input.value.trim(), key = folded(typed), live = beyond.querySelector("a");
    rows.forEach((row, k) => { row.hidden = !titles[k].includes(key); });
    count.value = typed ? `${rows.filter(row => !row.hidden).length} found for “${typed}”` : "";
    beyond.hidden = !typed;
    if (live) live.href = live.dataset.search + encodeURIComponent(typed.toWellFormed?.() ?? typed);
  };
  input.addEventListener("input", () => { filter(); scroller.scrollTop = 0; });
  // After Back, the browser puts the typed text back without an event.
  addEventListener("pageshow", () => setTimeout(filter));
  headers.forEach((header, column) => header.addEventListener("click", () => {
    const before = header.getAttribute("aria-sort"), descending = before ? before === "ascending" : column > 1;
    const text = row => row.cells[column].textContent, place = new Map(rows.map((row, k) => [row, k]));
    const number = row => column === 2 ? -place.get(row) : Number(text(row).replaceAll(",", ""));
    const compare = column === 1 ? (a, b) => text(a).localeCompare(text(b)) : (a, b) => number(a) - number(b);
    for (const other of headers) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", descending ? "descending" : "ascending");
    body.append(...[...rows].sort((a, b) => descending ? compare(b, a) : compare(a, b)));
    scroller.scrollTop = 0;
  }));
}
