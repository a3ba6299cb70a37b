// Writing the clipboard from a document of our own, where no page can listen or interfere.

import { Failure } from "../shared/failure.js";

/** @type {Promise<void> | null} */
let writer = null;

/** A service worker has no clipboard, so Chromium needs a hidden document. It is kept open. */
export function prepareClipboard() {
  if (chrome.offscreen) writer ??= openWriter();
  return writer;
}

/** @param {string} text */
export async function writeClipboard(text) {
  if (!chrome.offscreen) return navigator.clipboard.writeText(text);
  if (await sendToWriter(text)) return;
  writer = null; // the browser may have closed the document
  if (await sendToWriter(text)) return;
  throw new Failure("clipboard", "The browser refused the clipboard. Save as a file instead.");
}

/** @param {string} text @returns {Promise<boolean>} */
async function sendToWriter(text) {
  await prepareClipboard();
  return chrome.runtime.sendMessage({ clipboard: text }).catch(() => false);
}

async function openWriter() {
  if (await chrome.offscreen.hasDocument()) return;
  await chrome.offscreen.createDocument({
    url: "background/clipboard-writer.html",
    reasons: ["CLIPBOARD"],
    justification: "Puts the Markdown on the clipboard.",
  });
}
