// Numbers and failures, in words for a person at a browser.

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {{word_count: number, tokens: number}} size */
export function sizeInWords({ word_count, tokens }) {
  return `${counted(word_count, "word")} · about ${counted(tokens, "token")}`;
}

const SELECT_INSTEAD = "To copy it anyway, select the text first.";

/**
 * The host's advice is for a command line, where the last resort is this very button.
 * @param {import("./failure.js").Failure} failure
 */
export function adviceFor({ code, message, details }) {
  if (details.bot_check) {
    return `This is a bot check (${details.bot_check}), not the page. Try again once the page itself shows.`;
  }
  if (details.http_status && (code === "blocked" || code === "http_error")) {
    return `This is an error page (HTTP ${details.http_status}). ${SELECT_INSTEAD}`;
  }
  if (code === "empty") return "There is no text here yet. Wait for it to load, or select some.";
  return message;
}
