// What the panel says of a choice. Titles and names go in only as text.
import { address, asFilter, counted, element } from "../suggest.js";

const LINKS_LISTED = 8;
const grouped = count => count.toLocaleString("en");
// As the other views write a rank: three digits, or its whole part.
const rankText = rank => rank >= 99.95 ? grouped(Math.round(rank)) : rank.toPrecision(3);

const note = (...children) => element("p", { className: "note" }, ...children);
const link = (href, ...children) => element("a", { href }, ...children);
const button = (href, text, kind = "") => element("a", { href, className: `button ${kind}` }, text);
const actions = (...buttons) => element("div", { className: "actions" }, ...buttons);
const list = (name, className, items) => element(name, { className }, ...items.map(item => element("li", {}, ...[item].flat())));

// A link that main.js follows without leaving the map.
function choosing(choice, ...children) {
  const made = link(address("/map", choice), ...children);
  made.dataset.choice = JSON.stringify(choice);
  return made;
}

function card(kind, heading, ...children) {
  const close = Object.assign(choosing({}, "×"), { className: "close", ariaLabel: "Close" });
  const kicker = element("p", { className: "kicker" }, kind);
  return element("section", { className: "sheet" }, kicker, element("h2", { tabIndex: -1 }, ...heading), close, ...children);
}

export function cardsFor({ page, isStart, path, topic, subtopics }, language) {
  const text = words => element("bdi", { lang: language }, words);
  const pageLink = title => choosing({ title }, text(title));
  const notesOf = answer => (answer.notes ?? []).map(sentence => element("p", { className: "followed note" }, sentence));

  function linksOf(heading, side, { total, rows }, filter) {
    const all = link(address("/pages", { [filter]: asFilter(page.title) }), "List all");
    const isCut = total > rows.length;
    return [
      element("h3", { className: side }, `${counted(total, "link", "links")} ${heading}`),
      list("ul", "run", rows.slice(0, LINKS_LISTED).map(each => pageLink(each.title))),
      ...total > LINKS_LISTED ? [note(isCut ? `The highest ${rows.length} are drawn. ` : "", all)] : [],
    ];
  }

  function pageCard() {
    const [topicOfPage, subtopic] = page.topics;
    const where = !topicOfPage ? ["It is in no topic."] : [
      "In ", choosing({ topic: topicOfPage.topic }, text(topicOfPage.name)),
      " › ", choosing({ topic: subtopic.topic, subtopic: subtopic.subtopic }, text(subtopic.name)),
    ];
    return card(
      "Page", [text(page.title)], ...notesOf(page),
      actions(
        button(address("/page", { title: page.title }), "Open its view", "primary"),
        Object.assign(choosing({ from: page.title }, "A path from here"), { className: "button" }),
      ),
      note(page.rank === null ? "It has no rank." : `Rank ${rankText(page.rank)}, place ${grouped(page.place)}.`),
      note(...where),
      ...linksOf("in", "in", page.links_in, "links_to"),
      ...linksOf("out", "out", page.links_out, "links_from"),
    );
  }

  function pathCard() {
    const heading = [text(path.from), " → ", text(path.to)];
    const whole = link(address("/path", { from: path.from, to: path.to }), "See the list");
    const back = choosing({ from: path.to, to: path.from }, "The other way");
    if (!path.total) {
      const causes = path.causes.length ? `: ${path.causes.join(", and ")}` : "";
      return card("Path", heading, ...notesOf(path), note(`No chain of links leads there${causes}. `, back));
    }
    // A count of chains can be too large for a number.
    const chains = Number.isSafeInteger(path.total) ? counted(path.total, "shortest chain", "shortest chains") : "Countless shortest chains";
    const drawn = path.total > path.rows.length ? ` The first ${path.rows.length} are drawn.` : "";
    return card(
      "Path", heading, ...notesOf(path),
      note(path.links ? `${chains} of ${counted(path.links, "link", "links")}.${drawn}` : "These are the same page."),
      list("ol", "stops", path.rows[0].map(pageLink)),
      note(whole, " · ", back),
    );
  }

  function topicCard() {
    const where = topic.subtopic ? `subtopic=${topic.subtopic}` : `topic=${topic.topic}`;
    const within = topic.subtopic ? [" in ", choosing({ topic: topic.topic }, text(topic.topic_name))] : [];
    const subtopicLink = ({ subtopic, name, pages }) =>
      choosing({ topic: topic.topic, subtopic }, text(name), " ", element("span", { className: "note" }, grouped(pages)));
    return card(
      topic.subtopic ? "Subtopic" : "Topic", [text(topic.name)],
      note(link(address("/pages", { where }), counted(topic.pages, "page", "pages")), ...within, ". The highest are:"),
      list("ul", "run", topic.top_pages.map(pageLink)),
      ...!subtopics ? [] : [
        element("h3", {}, counted(subtopics.total, "subtopic", "subtopics")),
        list("ol", "places", subtopics.rows.map(subtopicLink)),
        note(link(address("/topics", { topic: topic.topic }), "List all")),
      ],
    );
  }

  if (path) return [pathCard()];
  if (isStart) return [card("Path", ["From ", text(page.title), " to…"], note("Now choose its end, on the map or by a search."))];
  if (page) return [pageCard()];
  return topic ? [topicCard()] : [];
}

export function problemCard({ message, near = [] }) {
  const choices = list("ul", "run", near.map(title => choosing({ title }, element("bdi", {}, title))));
  return card("Trouble", ["That cannot be shown"], element("p", { role: "alert" }, message), choices);
}
