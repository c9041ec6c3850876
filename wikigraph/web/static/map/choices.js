// Loads what the address has chosen: a `path`, the `start` of one, a `page`, a `topic`, or nothing.
import { askFor } from "./server.js";

const SUBTOPICS_LISTED = 30;

export async function loadChoice(address) {
  const [title, topic, subtopic, from, to] = ["title", "topic", "subtopic", "from", "to"].map(name => address.get(name));
  if (from && to) return { path: withPages(await askFor("map_path", { from, to })) };
  if (title || from || to) return { page: await askFor("map_page", { title: title ?? from ?? to }), isStart: Boolean(from) };
  if (subtopic) return { topic: await askFor("map_topic", topic ? { topic, subtopic } : { subtopic }) };
  if (!topic) return {};
  const [whole, subtopics] = await Promise.all([askFor("map_topic", { topic }), askFor("topics", { topic, limit: SUBTOPICS_LISTED })]);
  return { topic: whole, subtopics };
}

// The answer has each chain as titles, and the places of their pages apart.
function withPages(path) {
  const byTitle = new Map(path.pages.map(page => [page.title, page]));
  const pageOf = title => byTitle.get(title);
  return { ...path, chains: path.rows.map(chain => chain.map(pageOf)), ends: [path.from, path.to].map(pageOf) };
}
