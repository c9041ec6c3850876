// All requests of the map. wikigraph/web/map_answers.py answers them.

// The columns of a set of dots, in the order in which they are sent.
const DOT_COLUMNS = {
  row: Uint32Array, x: Float32Array, y: Float32Array, rank: Float32Array,
  topic: Uint32Array, subtopic: Uint32Array, shade: Uint8Array, isLit: Uint8Array,
};
const BYTES_OF_A_DOT = Object.values(DOT_COLUMNS).reduce((sum, type) => sum + type.BYTES_PER_ELEMENT, 0);

// Whether the server answered the last request.
export let isReachable = true;

// A failure is an Error with a sentence for the reader, and perhaps with `near` titles.
async function answerTo(name, parameters) {
  const response = await fetch(`/api/${name}?${new URLSearchParams(parameters)}`).catch(() => {
    isReachable = false;
    throw Object.assign(new Error("The server does not answer. Start “wikigraph explore” again."), { canPass: true });
  });
  isReachable = true;
  if (response.ok) return response;
  const { error, near } = await response.json().catch(() => ({ error: `the server failed with status ${response.status}` }));
  const sentence = error[0].toUpperCase() + error.slice(1) + (/[.?]$/.test(error) ? "" : ".");
  throw Object.assign(new Error(sentence), { near });
}

export async function askFor(name, parameters = {}) {
  return (await answerTo(name, parameters)).json();
}

// Gives an array for each column, and the `count` of the dots. They come highest first.
export async function askForDots(name, parameters = {}) {
  const bytes = await (await answerTo(name, parameters)).arrayBuffer();
  const dots = { count: bytes.byteLength / BYTES_OF_A_DOT };
  let start = 0;
  for (const [column, type] of Object.entries(DOT_COLUMNS)) {
    dots[column] = new type(bytes, start, dots.count);
    start += dots[column].byteLength;
  }
  return dots;
}
