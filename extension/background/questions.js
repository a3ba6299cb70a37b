// Asking the person something, in a small window of our own that no page can reach.

const WIDTH = 480;
const HEIGHT = 430;

/** @typedef {{kind: "agent", url: string} | {kind: "pictures" | "link", origins: string[]}} Question */

/** @type {Map<string, {question: Question, resolve: (answer: string) => void, windowId?: number}>} */
const open = new Map();

chrome.windows.onRemoved.addListener((windowId) => {
  for (const entry of open.values()) if (entry.windowId === windowId) entry.resolve("no");
});

/** @param {Question} question @returns {Promise<string>} "no" if the window is closed */
export async function ask(question) {
  const id = crypto.randomUUID();
  const { promise, resolve } = Promise.withResolvers();
  /** @type {{question: Question, resolve: typeof resolve, windowId?: number}} */
  const entry = { question, resolve };
  open.set(id, entry);
  try {
    const url = `/ui/ask.html#${id}`;
    const window = await chrome.windows.create({
      url,
      type: "popup",
      width: WIDTH,
      height: HEIGHT,
    });
    entry.windowId = window?.id;
    return await promise;
  } finally {
    open.delete(id);
  }
}

/** What the question's window calls. */
export const questionMethods = {
  question: (/** @type {{id: string}} */ { id }) => open.get(id)?.question,
  answer: (/** @type {{id: string, answer: string}} */ { id, answer }) =>
    open.get(id)?.resolve(answer),
};
